// The outcome of each test in each attempt, and what became of the tests that were chosen to be held out.
import { GRADE } from './grade.js';
import { candidate } from './problem.js';
import { RUN_COLUMNS } from './run.js';
import { type Subject, storedTable } from './table.js';
import type { View } from './view.js';

const tables = {
  unfair_tests: storedTable(
    candidate,
    ({ id, unfair = [] }) => unfair.map((test) => ({ ...test, problem_id: id })),
    {
      problem_id: ['VARCHAR'],
      position: ['INTEGER'],
      is_graded: ['BOOLEAN'],
      reason: ['VARCHAR'],
    },
  ),
  grade_failures: storedTable(
    GRADE.records.grade,
    (grade) => (grade.score === null ? [] : [{ grader_version: 1, answer_id: grade.patch_id, ...grade }]),
    { answer_id: ['VARCHAR'], grader_version: ['INTEGER'], round: ['INTEGER'], failing: ['INTEGER[]'] },
  ),
};

/** Gives each row `x` of `run_attempts` the tests that fail in its grade, as `g.failing`. */
export const JOIN_FAILING =
  'LEFT JOIN stored.grade_failures g ON g.answer_id = x.answer_id AND g.grader_version = x.grader_version AND g.round = x.round';

/** This is an expression and not a join, so that it costs nothing in a query that does not use it. */
export const PASSED_FUNCTIONS =
  'if(g.failing IS NULL, NULL, len([cases FOR cases IN h.functions IF NOT list_has_any(cases, g.failing)]))';

const FUNCTION = String.raw`regexp_replace(t.test_id, '(?s)(::[^[]*)\[.*$', '\1')`;

/** The share of the other held-out test functions that an attempt must pass to count as strong. */
const STRONG = 0.8;
const LEAST_STRONG_ATTEMPTS = 2;

const internalViews = {
  // As in the grader, the failing tests stay graded if all of them were set aside after the problem was made.
  restored_problems: `
    SELECT c.id FROM (SELECT id, environment_id, unnest(failing) AS position FROM stored.candidates
      WHERE environment_id IN (SELECT environment_id FROM stored.set_aside)) c
    LEFT JOIN stored.set_aside a USING (environment_id, position) GROUP BY c.id HAVING count(a.reason) = count(*)`,
  held_out_cases: `
    SELECT c.id AS problem_id, position, t.test_id, ${FUNCTION} AS test_function, c.fails
    FROM (
      SELECT id, environment_id, unnest(held_out) AS position, unnest([list_contains(failing, p) FOR p IN held_out]) AS fails
      FROM stored.candidates WHERE base_id IS NOT NULL
    ) c JOIN stored.tests t USING (environment_id, position)
    WHERE t.status = 'passing' OR (c.fails AND c.id IN (FROM stored.restored_problems))`,
  // A function that passes in the problem is not counted, so that doing nothing scores 0.
  held_out_functions: `
    SELECT problem_id, list(cases) AS functions FROM (
      SELECT problem_id, list(position) AS cases FROM stored.held_out_cases
      GROUP BY problem_id, test_function HAVING bool_or(fails)
    ) GROUP BY problem_id`,
};

const testResults: View = {
  name: 'test_results',
  comment:
    'One row for each graded test of each graded attempt in a run. It is large, so filter it by run or problem. Imported attempts, and attempts that were graded with --verdict-only, have no rows',
  columns: {
    run: RUN_COLUMNS.run as View['columns'][string],
    agent: RUN_COLUMNS.agent as View['columns'][string],
    attempt_id: ['x.attempt_id', 'The attempt'],
    problem_id: ['x.problem_id', 'The problem'],
    sample: ['x.sample', 'The number of the sample'],
    test_id: ['t.test_id', 'The test'],
    test_function: [FUNCTION, "The test's id without the parameters of its case"],
    is_held_out: ['list_contains(c.held_out, t.position)', 'The agent did not see the test'],
    fails_in_problem: ['list_contains(c.failing, t.position)', 'The test fails before any repair'],
    passed: [
      "NOT list_contains(g.failing, t.position) AND x.failure IS DISTINCT FROM 'tampering'",
      'The test passed in the run that gave the grade. False if it failed, was skipped or was missing, or if the patch tampered with the run',
    ],
  },
  from: `stored.run_attempts x ${JOIN_FAILING}
    JOIN stored.candidates c ON c.id = x.problem_id
    JOIN stored.tests t ON t.environment_id = c.environment_id
    ANTI JOIN (FROM stored.unfair_tests WHERE NOT is_graded) u ON u.problem_id = c.id AND u.position = t.position
    WHERE g.failing IS NOT NULL
      AND (t.status = 'passing' OR (list_contains(c.failing, t.position) AND c.id IN (FROM stored.restored_problems)))`,
};

const heldOutTests: View = {
  name: 'held_out_tests',
  comment:
    'One row for each test that a problem holds out, and for each test that it does not hold out because the test is unfair',
  with: `attempts AS (
      SELECT x.problem_id, g.failing, x.passed_shown, len(h.functions) AS functions, ${PASSED_FUNCTIONS} AS passed
      FROM stored.run_attempts x ${JOIN_FAILING} JOIN stored.held_out_functions h ON h.problem_id = x.problem_id
      WHERE g.failing IS NOT NULL AND x.spec NOT IN ('oracle', 'noop') AND x.failure IS DISTINCT FROM 'tampering'
      QUALIFY row_number() OVER (PARTITION BY x.attempt_id ORDER BY x.grader_version DESC) = 1
    ), cases AS (
      SELECT *, list(position) OVER own AS siblings, bool_or(fails) OVER own AS is_scored
      FROM stored.held_out_cases WINDOW own AS (PARTITION BY problem_id, test_function)
    ), strong AS (
      SELECT k.problem_id, k.position, count(*) AS attempts, count(*) FILTER (list_contains(a.failing, k.position)) AS failures
      FROM cases k JOIN attempts a USING (problem_id) JOIN stored.candidates c ON c.id = k.problem_id
      WHERE a.passed_shown AND (a.functions > k.is_scored::INT OR c.shown_failing_tests > 0)
        AND a.passed - (k.is_scored AND NOT list_has_any(k.siblings, a.failing))::INT >= ${STRONG} * (a.functions - k.is_scored::INT)
      GROUP BY ALL
    ), chosen AS (
      SELECT problem_id, position, 'held_out' AS status, NULL AS reason FROM stored.held_out_cases
      UNION ALL SELECT problem_id, position, if(is_graded, 'shown_instead', 'left_out'), reason FROM stored.unfair_tests
    )`,
  columns: {
    problem_id: ['k.problem_id', 'The problem'],
    test_id: ['t.test_id', 'The test'],
    test_function: [FUNCTION, "The test's id without the parameters of its case"],
    status: [
      'k.status',
      'held_out (hidden and graded), shown_instead (unfair, so shown and graded) or left_out (unfair, so hidden and not graded)',
    ],
    reason: ['k.reason', 'Why the test is unfair. NULL if it is held out'],
    strong_attempts: [
      "if(k.status = 'held_out', coalesce(s.attempts, 0), NULL)",
      `The number of distinct attempts that pass every shown test and at least ${100 * STRONG}% of the other held-out test functions. Attempts by oracle and noop do not count`,
    ],
    strong_failures: [
      "if(k.status = 'held_out', coalesce(s.failures, 0), NULL)",
      'How many of those attempts fail this test',
    ],
    needs_review: [
      `coalesce(s.attempts >= ${LEAST_STRONG_ATTEMPTS} AND s.failures = s.attempts, false)`,
      `There are at least ${LEAST_STRONG_ATTEMPTS} strong attempts, and all of them fail this test. It may ask for something that a solver cannot know`,
    ],
  },
  from: `chosen k JOIN stored.candidates c ON c.id = k.problem_id
    JOIN stored.baseline_tests t ON t.environment_id = c.environment_id AND t.position = k.position
    LEFT JOIN strong s ON s.problem_id = k.problem_id AND s.position = k.position
    WHERE k.problem_id IN (SELECT problem_id FROM stored.set_problems)`,
};

export const HELD_OUT = {
  records: {},
  tables,
  internalViews,
  views: [testResults, heldOutTests],
} satisfies Subject;
