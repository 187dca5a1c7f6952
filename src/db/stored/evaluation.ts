import type { EVALUATION_RECORDS } from '../../core/records/evaluation.js';
import type { StoredPart } from './part.js';

const USAGE =
  'input_tokens BIGINT, output_tokens BIGINT, cached_tokens BIGINT, reasoning_tokens BIGINT, cost DOUBLE';

export const EVALUATION_PART: StoredPart<keyof typeof EVALUATION_RECORDS> = {
  tables: {
    runs: `name TEXT, set_name TEXT, spec TEXT, max_iterations INT, test_budget INT, temperature DOUBLE,
    max_tokens INT, thinking_budget INT`,
    plans: 'run TEXT, attempt_id TEXT, problem_id TEXT, sample INT, mode TEXT',
    attempts: `id TEXT, grade_id TEXT, patch TEXT, transcript TEXT, stop_reason TEXT, right_function BOOL,
    tool_calls INT, submissions INT, notes TEXT, seconds DOUBLE, ${USAGE}`,
    attempt_errors: `id TEXT, attempt_id TEXT, message TEXT, "at" TEXT, ${USAGE}`,
    grades: 'id TEXT, solved BOOL, score DOUBLE, outcome TEXT, still_failing INT',
  },
  rowsOf: {
    run: (run) => ({
      runs: [{ ...run, ...run.agent }],
      plans: run.plan.map((planned) => ({ ...planned, run: run.name })),
    }),
    attempt: (attempt) => ({
      attempts: [
        {
          ...attempt,
          ...attempt.usage,
          submissions: attempt.submissions.length,
          notes: attempt.notes.join('\n') || null,
        },
      ],
    }),
    attempt_error: (error) => ({ attempt_errors: [{ ...error, ...error.usage }] }),
    grade: (grade) => ({ grades: [{ ...grade, still_failing: grade.failing.length }] }),
  },
  views: {
    // An attempt is graded once its grade exists. Before that it is an error if a try has failed, else pending.
    run_attempts: `
    SELECT p.*, r.* EXCLUDE (name), a.grade_id, e.message AS error,
      CASE WHEN g.id IS NOT NULL THEN 'graded' WHEN e.attempt_id IS NOT NULL THEN 'error' ELSE 'pending' END AS status
    FROM (SELECT DISTINCT * FROM stored.plans) p
    JOIN (SELECT DISTINCT * FROM stored.runs) r ON r.name = p.run
    LEFT JOIN stored.attempts a ON a.id = p.attempt_id
    LEFT JOIN stored.grades g ON g.id = a.grade_id
    LEFT JOIN (SELECT attempt_id, arg_max(message, "at") AS message FROM stored.attempt_errors GROUP BY ALL) e
      ON e.attempt_id = p.attempt_id`,
  },
};
