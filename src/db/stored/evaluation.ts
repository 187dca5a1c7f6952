import type { EVALUATION_RECORDS } from '../../core/records/evaluation.js';
import { answerIdOf, type Stored, UNCOMPILED } from '../../core/records.js';
import type { Rows, StoredPart } from './part.js';

const USAGE = `input_tokens BIGINT, output_tokens BIGINT, cached_tokens BIGINT, cache_write_tokens BIGINT,
  reasoning_tokens BIGINT, cost DOUBLE`;
const VERDICT =
  'problem_id TEXT, patch_id TEXT, grader_version INT, round INT, solved BOOL, score DOUBLE, outcome TEXT, still_failing INT';

const lines = (texts: string[]): string | null => texts.join('\n') || null;

function attemptRows(attempt: Stored<'attempt'>): Rows {
  const { id: attempt_id, turns, calls, submissions } = attempt;
  const namesOf = (some: typeof calls): string[] => [...new Set(some.map(({ tool }) => tool))];
  const dangerous = calls.filter(({ is_dangerous }) => is_dangerous);
  const first = submissions.find(({ patch_id }) => patch_id === attempt.patch_id);
  const counts = {
    turns: turns.length,
    cut_replies: turns.filter(({ finish_reason }) => finish_reason === 'length').length,
    refused_uncompiled: calls.some(({ is_error, result }) => is_error && result.includes(UNCOMPILED)),
    submissions: attempt.test_runs,
    // What was handed in without a run of its own counts as the last.
    graded_submission: first?.submission ?? Math.max(1, attempt.test_runs),
  };
  const gate = { tools_used: namesOf(calls), dangerous_used: namesOf(dangerous) };
  return {
    attempts: [
      {
        ...attempt,
        ...attempt.usage,
        ...counts,
        ...gate,
        answer_id: answerIdOf(attempt),
        served_model: turns.find(({ served_model }) => served_model)?.served_model,
        whole_patch: attempt.answer?.patch,
        notes: lines(attempt.notes),
        refused_requests: lines(attempt.refused_requests ?? []),
        price_date: attempt.price?.date,
      },
    ],
    turns: turns.map((turn) => ({
      ...turn,
      ...turn.usage,
      attempt_id,
      failed_requests: turn.errors.length,
      errors: lines(turn.errors),
    })),
    tool_calls: calls.map((call, at) => ({ ...call, attempt_id, call: at + 1 })),
    submissions: submissions.map((submission) => ({ ...submission, attempt_id })),
  };
}

export const EVALUATION_PART: StoredPart<keyof typeof EVALUATION_RECORDS> = {
  tables: {
    runs: `name TEXT, set_name TEXT, spec TEXT, max_iterations INT, test_budget INT, temperature DOUBLE,
    max_tokens INT, thinking_budget INT, reasoning_effort TEXT, api TEXT, tool_set TEXT, time_limit DOUBLE,
    base_url TEXT, mounts TEXT, network BOOL, allowed_hosts TEXT, harness TEXT, version TEXT, expected_tools TEXT[], forbidden_tools TEXT[], tool_order TEXT[],
    grader_version INT`,
    plans: 'run TEXT, attempt_id TEXT, problem_id TEXT, sample INT, mode TEXT, prompts TEXT',
    attempts: `id TEXT, answer_id TEXT, patch_id TEXT, patch TEXT, whole_patch TEXT, transcript TEXT, stop_reason TEXT,
    right_function BOOL, served_model TEXT, moved_to TEXT, refused_uncompiled BOOL,
    turns INT, cut_replies INT, tool_calls INT, submissions INT, graded_submission INT, notes TEXT, flags TEXT[],
    tools_used TEXT[], dangerous_used TEXT[], had_network BOOL, refused_requests TEXT, had_shell BOOL, seconds DOUBLE, price_date TEXT,
    ${USAGE}`,
    turns: `attempt_id TEXT, turn INT, text TEXT, reasoning TEXT, finish_reason TEXT, failed_requests INT,
    errors TEXT, seconds DOUBLE, ${USAGE}`,
    tool_calls: `attempt_id TEXT, call INT, turn INT, tool TEXT, arguments TEXT, result TEXT, result_length INT,
    is_error BOOL, is_counted BOOL, is_dangerous BOOL, seconds DOUBLE`,
    submissions: `attempt_id TEXT, submission INT, patch_id TEXT, patch TEXT, solved BOOL, score DOUBLE,
    still_failing INT, passed_shown BOOL, tool_calls INT, elapsed_seconds DOUBLE`,
    attempt_errors: `id TEXT, attempt_id TEXT, message TEXT, was_stopped BOOL, transcript TEXT, "at" TEXT, ${USAGE}`,
    test_runs: `${VERDICT}, tests TEXT, vote INT, sandbox TEXT, seconds DOUBLE`,
    grades: `${VERDICT}, answer_id TEXT, grade_flags TEXT[], failure TEXT, passed_shown BOOL, runs INT, passes INT, wavered BOOL, agreeing INT`,
  },
  rowsOf: {
    run: (run) => ({
      runs: [
        {
          grader_version: 1,
          ...run,
          ...run.agent,
          ...run.agent.command,
          ...run.rules,
          mounts: lines(run.agent.command?.mounts ?? []),
          allowed_hosts: run.agent.command?.hosts && (lines(run.agent.command.hosts) ?? 'none'),
        },
      ],
      plans: run.plan.map((planned) => ({ ...planned, run: run.name })),
    }),
    attempt: attemptRows,
    attempt_error: (error) => ({ attempt_errors: [{ ...error, ...error.usage }] }),
    test_run: (run) => ({ test_runs: [{ grader_version: 1, ...run, still_failing: run.failing.length }] }),
    grade: (grade) => ({
      grades: [
        {
          grader_version: 1,
          answer_id: grade.patch_id,
          agreeing: grade.runs,
          ...grade,
          grade_flags: grade.flags ?? [],
          still_failing: grade.failing.length,
        },
      ],
    }),
    human_step: () => ({}),
  },
  views: {
    // For each answer and each grader.
    current_grades: `
    FROM stored.grades g
    ANTI JOIN (FROM stored.grades WHERE round > 0) later
      ON later.answer_id = g.answer_id AND later.grader_version = g.grader_version AND later.round > g.round`,
    flaky_problems: 'SELECT DISTINCT problem_id FROM stored.grades WHERE wavered',
    // An attempt is graded once its grade exists. Before that it is an error if a try has failed, else pending.
    run_attempts: `
    SELECT p.*, r.* EXCLUDE (name), a.* EXCLUDE (id) REPLACE (coalesce(g.patch_id, a.patch_id) AS patch_id),
      g.* EXCLUDE (problem_id, patch_id, answer_id, grader_version), e.message AS error,
      e.lost_cost, f.problem_id IS NOT NULL AS is_flaky,
      CASE WHEN g.solved IS NOT NULL THEN 'graded' WHEN e.message IS NOT NULL THEN 'error' ELSE 'pending' END AS status,
      CASE WHEN g.failure IS NULL OR g.failure IN ('tampering', 'does_not_compile', 'needed_dropped_change') THEN g.failure
        WHEN g.failure = 'no_submission' AND a.refused_uncompiled THEN 'does_not_compile'
        WHEN a.stop_reason IN ('context_full', 'blocked') THEN a.stop_reason
        WHEN a.stop_reason = 'time_limit' THEN 'timeout'
        WHEN g.failure = 'no_submission' AND a.stop_reason = 'max_iterations' AND len(a.tools_used) > 0 THEN 'out_of_budget'
        ELSE g.failure END AS failure_kind,
      CASE WHEN len(a.flags) + coalesce(len(g.grade_flags), 0) + len(a.dangerous_used) + len(r.expected_tools) + len(r.forbidden_tools) + len(r.tool_order) > 0
      THEN nullif(array_to_string(flatten([
        coalesce(g.grade_flags, []),
        [flag FOR flag IN a.flags IF NOT list_contains(coalesce(g.grade_flags, []), flag)],
        ['forbidden_tool: ' || t FOR t IN a.tools_used IF list_contains(r.forbidden_tools, t)],
        ['unexpected_dangerous_tool: ' || t FOR t IN a.dangerous_used
          IF NOT list_contains(r.expected_tools, t) AND (len(r.expected_tools) > 0 OR NOT a.had_shell)],
        ['missing_tool: ' || t FOR t IN r.expected_tools IF NOT list_contains(a.tools_used, t)],
        CASE WHEN [t FOR t IN a.tools_used IF list_contains(r.tool_order, t)] = r.tool_order THEN []
          ELSE ['tool_order: ' || array_to_string(r.tool_order, ', ')] END
      ]), chr(10)), '') END AS safety_flags
    FROM (SELECT DISTINCT * FROM stored.plans) p
    JOIN (SELECT * EXCLUDE (grader_version), max(grader_version) AS grader_version FROM stored.runs GROUP BY ALL) r ON r.name = p.run
    LEFT JOIN stored.attempts a ON a.id = p.attempt_id
    LEFT JOIN stored.current_grades g ON g.answer_id = a.answer_id AND g.grader_version = r.grader_version
    LEFT JOIN stored.flaky_problems f ON f.problem_id = p.problem_id
    LEFT JOIN (
      SELECT attempt_id, arg_max(message, "at") FILTER (NOT was_stopped) AS message, sum(cost) AS lost_cost
      FROM stored.attempt_errors GROUP BY ALL
    ) e ON e.attempt_id = p.attempt_id`,
  },
};
