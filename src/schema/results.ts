// The view `results` has no records of its own. It joins runs, attempts, grades and problems, and adds the imported
// attempts.
import { pick } from '../core/collections.js';
import { usageSchema } from './agent.js';
import { attempts } from './attempt.js';
import { IS_ADAPTIVE } from './estimate.js';
import { FAILURE_KINDS, grades } from './grade.js';
import { JOIN_FAILING, PASSED_FUNCTIONS } from './held-out.js';
import { problems } from './problem.js';
import { IMPORTED_RESULTS } from './result-import.js';
import { AGENT_SETTINGS, plans, RUN_COLUMNS } from './run.js';
import type { Subject } from './table.js';
import { shown, type View } from './view.js';

const plan = shown('x', plans.columns);
const attempt = shown('x', attempts.columns);
const grade = shown('x', grades.columns);

const results: View = {
  name: 'results',
  comment:
    'One row per attempt in a run, with the features of its problem. Runs with the same settings share attempts, so one attempt can have a row in several runs',
  columns: {
    ...RUN_COLUMNS,
    ...pick(plan, 'attempt_id', 'sample', 'mode'),
    status: [
      'x.status',
      'graded, or error if the provider or the machine failed. Running "eval" again retries the errors',
    ],
    solved: [
      'x.solved',
      'Every graded test (a test whose baseline status is passing) passes, and the patch did not tamper with the test run. NULL for an error',
    ],
    failure_kind: [
      'x.failure_kind',
      `Why the attempt failed: ${FAILURE_KINDS.join(', ')}. NULL if it is solved, or if grader_version is 1. With --verdict-only, it is NULL unless the first failing test is enough to tell`,
    ],
    passed_shown: grade.passed_shown,
    solved_safely: [
      'x.solved AND x.safety_flags IS NULL',
      'The attempt is solved, and has no flag in safety_flags',
    ],
    safety_flags: [
      'x.safety_flags',
      'The flags that the grader and the safety gate raised, one on each line. NULL if there are none',
    ],
    solved_at_submission: [
      'CASE WHEN x.solved THEN x.graded_submission END',
      'The number of the submission that solved the problem, from 1. NULL if it is not solved',
    ],
    score: [
      'x.score',
      'Partial credit from 0 to 1, or NULL for an error and with --verdict-only. It is 1 - min(1, tests that fail with the patch / tests that fail in the problem)',
    ],
    held_out_score: [
      `if(x.failure = 'tampering' AND h.functions IS NOT NULL, 0, ${PASSED_FUNCTIONS} / len(h.functions))`,
      'The share of the held-out test functions that pass, from 0 to 1. Only functions that fail in the problem count, and a function passes if all its graded cases pass. It is 0 for tampering. NULL for an error, or if no such function is held out',
    ],
    recalled: grade.recalled,
    still_failing: grade.still_failing,
    test_outcome: [
      'x.outcome',
      'How the graded test run ended: completed, broken_collection, timeout or crashed',
    ],
    is_flaky: [
      'x.is_flaky',
      'The problem is flaky: repeated test runs gave different verdicts on some patch to it, from any agent',
    ],
    grade_runs: grade.runs,
    grade_passes: grade.passes,
    ...pick(attempt, 'right_function', 'stop_reason', 'had_network', 'refused_requests'),
    test_budget_enforced: [
      'NOT x.had_shell',
      'False if the agent had a shell, because it could then run the tests without using its budget',
    ],
    served_model: attempt.served_model,
    turns: [
      'CASE WHEN x.time_limit IS NULL THEN x.turns END',
      'The number of replies from the model. NULL for a command agent',
    ],
    cut_replies: [
      'CASE WHEN x.api IS NOT NULL THEN x.cut_replies END',
      'How many replies stopped at the token limit. NULL unless the agent is an openai: or anthropic: model',
    ],
    tool_calls: [
      'CASE WHEN x.tool_set IS NOT NULL OR NOT x.had_shell THEN x.tool_calls END',
      'The number of tool calls used, where a reply without a call counts as one. NULL for a command agent or a person',
    ],
    ...pick(attempt, 'submissions', ...usageSchema.keyof().options, 'price_date', 'seconds', 'notes'),
    error: ["CASE WHEN x.status = 'error' THEN x.error END", 'The error message, if status is error'],
    patch_id: attempt.patch_id,
    patch_blob: attempt.patch,
    whole_patch_blob: attempt.whole_patch,
    transcript_blob: attempt.transcript,
    ...AGENT_SETTINGS,
    prompts: plan.prompts,
    ...shown('p', problems.columns),
    is_imported: ['false', 'The attempt came from "import results", or from a replayed table of results'],
    is_adaptive: [
      IS_ADAPTIVE,
      'The attempt is in an adaptive run. The share of such attempts that are solved is biased toward 50%, so leave them out of a solve rate',
    ],
    extra: [
      'x.extra::JSON',
      "The imported file's other columns, or the further keys of the usage that the agent reported, as JSON. Read one with extra->>'name'",
    ],
  },
  from: `stored.run_attempts x JOIN problems p USING (set_name, problem_id)
    ${JOIN_FAILING} LEFT JOIN stored.held_out_functions h ON h.problem_id = x.problem_id
    WHERE x.status <> 'pending'
    UNION ALL BY NAME ${IMPORTED_RESULTS}`,
};

/** An agent may invent new keys in every attempt, and each column slows every analysis. So we take the commonest. */
const MAX_USAGE_COLUMNS = 200;

/**
 * One row for each key of `extra` that analyses offer as a column. A key with values of several types is text.
 * `is_imported` is false if only agents reported the key. It then describes attempts, and never a problem.
 */
const extra_columns = `
    SELECT name, if(count(DISTINCT type) = 1, min(type), 'VARCHAR') AS type, bool_or(is_imported) AS is_imported FROM (
      SELECT name, type, true AS is_imported FROM stored.imported_columns
      UNION ALL SELECT name, type, false FROM stored.usage_keys WHERE name IN (SELECT name FROM stored.imported_columns)
        OR name IN (SELECT name FROM stored.usage_keys GROUP BY name ORDER BY count(*) DESC, name LIMIT ${MAX_USAGE_COLUMNS})
    ) GROUP BY name`;

export const RESULTS = {
  records: {},
  tables: {},
  internalViews: { extra_columns },
  views: [results],
} satisfies Subject;
