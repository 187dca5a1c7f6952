// The view `set_attempts` says which attempts count for each set. It has no records. `results` has an attempt only under
// the set of its run, so that a query on all of `results` does not change when a new set is selected.
import { IMPORTED_ATTEMPT_ID } from './ids.js';
import type { Subject } from './table.js';
import type { View } from './view.js';

// A set that has results of its own takes others only from older sets, so that later work does not change its numbers.
// Benchmarks that share tasks are imported once each, so a set of tasks that has results takes no others.
// A run is left out if it would add nothing, or if its verdicts could not be pooled with the set's own.
const WITH = `made AS MATERIALIZED (
    SELECT set_name, run, attempt_id, problem_id, grader_version, attempt_id AS outcome_key FROM stored.run_attempts
    WHERE status <> 'pending'
    UNION ALL
    SELECT set_name, run, ${IMPORTED_ATTEMPT_ID}, problem_id, NULL, concat_ws(chr(10), agent, problem_id, mode, sample, solved)
    FROM stored.current_results x
  ), dates AS (
    SELECT set_name, coalesce(min(created_at), min(imported_at)) AS made_at FROM (
      SELECT name AS set_name, created_at FROM stored.sets UNION ALL BY NAME SELECT set_name, imported_at FROM stored.result_imports
    ) GROUP BY set_name
  ), own AS (
    SELECT set_name, max(grader_version) AS grader_version FROM made GROUP BY set_name
  ), others AS (
    SELECT p.set_name, m.run, m.attempt_id, m.problem_id, m.set_name AS run_set
    FROM (
      SELECT set_name, problem_id FROM stored.set_problems
      UNION ALL SELECT set_name, problem_id FROM stored.current_tasks WHERE set_name NOT IN (SELECT set_name FROM own)
    ) p
    JOIN made m ON m.problem_id = p.problem_id AND m.set_name <> p.set_name
    JOIN dates here ON here.set_name = p.set_name JOIN dates there ON there.set_name = m.set_name
    LEFT JOIN own o ON o.set_name = p.set_name
    LEFT JOIN (SELECT DISTINCT set_name, outcome_key FROM made) same ON same.set_name = p.set_name AND same.outcome_key = m.outcome_key
    WHERE o.set_name IS NULL OR (there.made_at <= here.made_at AND coalesce(m.grader_version = o.grader_version, true))
    QUALIFY bool_or(same.outcome_key IS NULL) OVER (PARTITION BY p.set_name, m.run)
  )`;

const view: View = {
  name: 'set_attempts',
  comment:
    'One row for each attempt that counts for a set, in each run that has the attempt. It includes attempts that were made on the same problems in another set. Join it to results on run and attempt_id, and always filter it by set_name',
  with: WITH,
  columns: {
    set_name: ['set_name', 'The set that the attempt counts for'],
    run: ['run', "The run's name"],
    attempt_id: ['attempt_id', 'The attempt'],
    problem_id: ['problem_id', 'The problem'],
    run_set: ['run_set', 'The set that the run was made on or imported into. This is set_name in results'],
  },
  from: '(SELECT set_name, run, attempt_id, problem_id, set_name AS run_set FROM made UNION ALL FROM others)',
};

export const SET_ATTEMPTS = { records: {}, tables: {}, views: [view] } satisfies Subject;
