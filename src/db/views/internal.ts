// What "current" means, stated once for the public views. These live in the schema `stored`.
import { SCORE_NAMES } from '../tables.js';

const memberColumns = ['set_name', 'repo_id', 'analysis_id', 'stratum', ...SCORE_NAMES]
  .map((name) => `m.${name}`)
  .join(', ');

export const INTERNAL_VIEWS: Record<string, string> = {
  current_repos: `
    SELECT r.*, a.id AS analysis_id, t.id AS trace_id
    FROM (FROM stored.repos QUALIFY row_number() OVER (PARTITION BY name ORDER BY revision DESC, id) = 1) r
    LEFT JOIN (
      FROM stored.analyses QUALIFY row_number() OVER (PARTITION BY source_id ORDER BY version DESC) = 1
    ) a USING (source_id)
    LEFT JOIN stored.traces t ON t.environment_id = r.environment_id AND t.analysis_id = a.id`,

  // Two commands at once may both screen a function. A fresh run of the whole suite outranks the fast path.
  removals: `
    SELECT environment_id, function_id, s.route, s.seconds,
      coalesce(c.outcome, s.outcome) AS outcome,
      coalesce(c.failing, s.failing) AS failing,
      s.outcome AS screened_outcome,
      s.failing AS screened_failing,
      c.id IS NOT NULL AS is_confirmed
    FROM (
      FROM stored.screenings QUALIFY row_number() OVER (PARTITION BY environment_id, function_id ORDER BY id) = 1
    ) s
    FULL JOIN (FROM stored.candidates WHERE method = 'remove' AND n_corruptions = 1) c
      USING (environment_id, function_id)`,

  current_entries: `
    SELECT d.set_name, d.method, d.min_failing, e.function_id, e.problem_id, e.rejection
    FROM (
      FROM stored.datasets QUALIFY row_number() OVER (PARTITION BY set_name, method ORDER BY revision DESC, id) = 1
    ) d
    JOIN stored.dataset_entries e ON e.dataset_id = d.id`,

  set_problems: `
    SELECT e.problem_id, ${memberColumns}
    FROM stored.current_entries e JOIN stored.members m USING (set_name, function_id)
    WHERE e.rejection IS NULL
    UNION ALL
    SELECT m.problem_id, ${memberColumns} FROM stored.members m WHERE m.problem_id IS NOT NULL`,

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
};
