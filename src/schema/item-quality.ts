// The view `item_quality` finds problems that say nothing about agents, or that may be broken. It has no records.

import { PRECISION } from '../difficulty/irt-system.js';
import { IS_CHECK } from './agent.js';
import { AGENT_SETTINGS } from './run.js';
import type { Subject } from './table.js';
import type { View } from './view.js';

const CONFIGURATION = ['mode', ...Object.keys(AGENT_SETTINGS), 'prompts'].map((name) => `r.${name}`);

/**
 * The graded attempts of real agents, each only once. `name` is the agent without `replay:`, and `solver` stands for that
 * name with its settings. A replayed result is left out if the workspace already has it.
 */
export const AGENT_ATTEMPTS = `
  FROM (
    SELECT DISTINCT ON (r.attempt_id) r.run, r.problem_id, r.sample, r.solved::INT AS y,
      regexp_replace(r.agent, '^replay:', '') AS name,
      hash(regexp_replace(r.agent, '^replay:', ''), ${CONFIGURATION.join(', ')}) AS solver,
      r.is_imported AND starts_with(r.agent, 'replay:') AS is_replayed
    FROM results r WHERE r.solved IS NOT NULL AND NOT ${IS_CHECK}
    ORDER BY r.attempt_id, r.grader_version DESC
  ) QUALIFY NOT is_replayed OR row_number() OVER (PARTITION BY solver, problem_id, sample ORDER BY is_replayed, run) = 1`;

const MIN_SOLVERS = 3;
const MIN_SOLVERS_INVERTED = 5;
/** A one-sided test at the 5% level. */
const INVERTED_Z = -1.645;
const STEPS = 40;
const PRIOR = PRECISION.location;

/** Each cell with its chance of a solve, from the rows of `fit` in `from`. */
const chances = (from: string): string => `
  SELECT c.*, a.step, a.value AS ability, d.value AS difficulty, 1 / (1 + exp(d.value - a.value)) AS p
  FROM cells c JOIN ${from} a ON a.who = c.who JOIN ${from} d ON d.item = c.item`;

// `fit` is a Rasch fit, whose steps improve the abilities and the difficulties in turn. A solver counts once at a problem,
// however many samples it has. `strength` is the ability after one more step without the cell, so that a problem does
// not vouch for itself.
const WITH = `RECURSIVE
  cells AS MATERIALIZED (
    SELECT problem_id, dense_rank() OVER (ORDER BY solver) AS who, dense_rank() OVER (ORDER BY problem_id) AS item,
      count(*) AS attempts, sum(y) AS solved, avg(y) AS share
    FROM (${AGENT_ATTEMPTS}) GROUP BY problem_id, solver
  ),
  fit AS (
    SELECT 0 AS step, who, item, 0::DOUBLE AS value FROM cells GROUP BY GROUPING SETS ((who), (item))
    UNION ALL
    SELECT step + 1, who, item, value + if((who IS NULL) = (step % 2 = 1), move / (1 + abs(move)), 0) FROM (
      SELECT min(step) AS step, who, item, if(who IS NULL, min(difficulty), min(ability)) AS value,
        (if(who IS NULL, -1, 1) * sum(share - p) - ${PRIOR} * value) / (sum(p * (1 - p)) + ${PRIOR}) AS move
      FROM (${chances('fit')}) WHERE step < ${STEPS} GROUP BY GROUPING SETS ((who), (item))
    )
  ),
  fitted AS MATERIALIZED (FROM fit WHERE step = ${STEPS}),
  strengths AS (
    SELECT *, CASE WHEN count(*) OVER own > 1 THEN round(ability +
      (sum(share - p) OVER own - (share - p) - ${PRIOR} * ability) / (sum(p * (1 - p)) OVER own - p * (1 - p) + ${PRIOR}), 3)
      END AS strength
    FROM (${chances('fitted')}) WINDOW own AS (PARTITION BY who)
  ),
  items AS (
    SELECT problem_id, count(*) AS solvers, sum(attempts)::BIGINT AS attempts, sum(solved)::BIGINT AS solved,
      count(strength) AS ranked,
      CASE WHEN count(strength) >= ${MIN_SOLVERS} AND min(strength) < max(strength) AND isfinite(corr(share, strength))
        THEN corr(share, strength) END AS discrimination
    FROM strengths GROUP BY problem_id
  )`;

const view: View = {
  name: 'item_quality',
  comment:
    'One row per problem that has a graded attempt. It leaves out oracle, noop and errors, and counts a shared attempt once',
  with: WITH,
  columns: {
    problem_id: ['i.problem_id', 'The problem'],
    solvers: ['i.solvers', 'The solvers that tried it. A solver is an agent with one choice of settings'],
    attempts: ['i.attempts', 'Their graded attempts'],
    solved: ['i.solved', 'The attempts that solved it'],
    solve_rate: ['i.solved / i.attempts', 'solved / attempts'],
    discrimination: [
      'i.discrimination',
      `The correlation between a solver's result here and its Rasch ability on the other problems, from -1 to 1. NULL with fewer than ${MIN_SOLVERS} solvers, or if their results or abilities are all the same`,
    ],
    flag: [
      `CASE WHEN i.solvers >= ${MIN_SOLVERS} AND i.solved = 0 THEN 'never_solved'
        WHEN i.solvers >= ${MIN_SOLVERS} AND i.solved = i.attempts THEN 'always_solved'
        WHEN i.ranked >= ${MIN_SOLVERS_INVERTED} AND i.discrimination * sqrt(greatest(i.ranked - 1, 0)) <= ${INVERTED_Z} THEN 'inverted' END`,
      `never_solved or always_solved, if at least ${MIN_SOLVERS} solvers tried it. inverted if at least ${MIN_SOLVERS_INVERTED} did, and weak solvers solve it more often than strong ones, in a one-sided test at the 5% level. Otherwise NULL`,
    ],
  },
  from: 'items i',
};

export const ITEM_QUALITY = { records: {}, tables: {}, views: [view] } satisfies Subject;
