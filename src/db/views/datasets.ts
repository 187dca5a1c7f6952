// Views of sets and their problems. Metrics are those of the set's own snapshot, and scores are frozen.
import { FUNCTION_METRICS, SCORE_NAMES } from '../../core/analysis-tables.js';
import { SCORE_COLUMNS } from './difficulty.js';
import { TASK_MARKS, TASK_PROBLEMS } from './imports.js';
import { USAGE } from './traces.js';
import { functionColumns, passed, repoColumn, type View, type ViewColumn, type ViewColumns } from './view.js';

const setName = (alias: string): ViewColumn => [`${alias}.set_name`, "The set's name"];

const METHODS = 'How it was corrupted: remove, mutate, llm or written';
const RELATIONS = 'For several corruptions: related, or unrelated in the control';

const MEMBER_FEATURES: ViewColumns = {
  stratum: ['m.stratum', 'Its cell, where the set was stratified'],
  ...functionColumns('f'),
  ...passed('m', SCORE_COLUMNS, ', frozen with the set'),
};

const sets: View = {
  name: 'sets',
  comment: 'One row per set',
  columns: {
    set_name: ['s.name', "The set's name"],
    holds: ['s.holds', 'functions or problems, by what its query returned, or imported tasks'],
    members: ['(SELECT count(*) FROM stored.members m WHERE m.set_name = s.name)', 'What was selected'],
    problems: [
      `(SELECT count(*) FROM stored.set_problems p WHERE p.set_name = s.name)
        + (SELECT count(*) FROM stored.current_tasks t WHERE t.set_name = s.name)`,
      'Its confirmed problems, or its tasks',
    ],
    sql: ['s.sql', 'The query that made it'],
    seed: ['s.seed', 'The seed of its sampling'],
    selection: ['s.selection', "The query's parameters and the sampling flags, as JSON"],
    created_at: ['s.created_at', 'When it was frozen, in UTC'],
  },
  from: 'stored.sets s',
};

const setMembers: View = {
  name: 'set_members',
  comment: 'One row per function or problem that was selected into a set',
  columns: {
    set_name: setName('m'),
    repo: repoColumn(),
    problem_id: ['m.problem_id', 'The problem, in a set of problems'],
    ...MEMBER_FEATURES,
  },
  from: `stored.members m JOIN stored.repos r ON r.id = m.repo_id
    JOIN stored.functions f ON f.analysis_id = m.analysis_id AND f.function_id = m.function_id`,
};

const candidates: View = {
  name: 'candidates',
  comment: 'One row per function that corrupt tried for a set with one method and K, kept or not',
  columns: {
    set_name: setName('e'),
    repo: repoColumn(),
    function_id: ['e.function_id', 'The function'],
    stratum: ['e.stratum', 'Its cell, where the set was stratified'],
    is_refill: ['e.is_refill', 'It was tried in the place of one that was rejected'],
    method: ['e.method', METHODS],
    n_corruptions: ['e.n_corruptions', 'Functions that were to be broken at once'],
    relation: ['e.relation', RELATIONS],
    min_failing: ['e.min_failing', 'The least number of failing tests that was asked for'],
    settings: ['e.settings', 'The other flags of corrupt, as JSON'],
    is_kept: ['e.rejection IS NULL', 'It became a problem'],
    is_confirmed: ['e.is_confirmed', 'A fresh run of the whole suite decided it, not the fast path'],
    rejection: ['e.rejection', 'Why not, such as too_few_failing. docs/datasets.md lists the reasons'],
    problem_id: ['e.problem_id', 'The problem that it became'],
  },
  from: 'stored.current_entries e JOIN stored.repos r ON r.id = e.repo_id',
};

const mutants: View = {
  name: 'mutants',
  comment: 'One row per mutant that the fast path tried, whether or not it became a problem',
  columns: {
    repo: repoColumn(),
    function_id: ['x.function_id', 'The function'],
    mutator: ['x.mutator', 'The mutator'],
    invariant: ['x.invariant', 'The invariant that this mutator tends to break'],
    line: ['x.line', 'The first line that changes'],
    old_text: ['x.before', 'The text that it takes out'],
    new_text: ['x.after', 'The text that it puts in'],
    outcome: ['x.outcome', 'completed, not_covered, broken_collection, timeout or crashed'],
    failing_tests: [
      "CASE WHEN x.outcome NOT IN ('timeout', 'crashed') THEN x.failing_tests END",
      'Passing tests that it fails, counted no further than 50 or --min-failing. NULL where the run did not finish',
    ],
    is_crash: ['x.is_crash', 'A test ends in an exception other than a failed assertion'],
    in_traceback: ['x.in_traceback', "A failing test's traceback passes through the function"],
  },
  from: `(FROM stored.mutants QUALIFY row_number() OVER (PARTITION BY environment_id, function_id, key ORDER BY id) = 1) x
    JOIN stored.repos r ON r.id = x.repo_id`,
};

const bugAttempts: View = {
  name: 'bug_attempts',
  comment: "One row per model's try at writing a bug, those that were cut short included",
  columns: {
    repo: repoColumn(),
    function_id: ['t.function_id', 'The function'],
    model: ['t.spec', 'The model, as given to --model'],
    problem_id: [
      'CASE WHEN t.rejection IS NULL THEN t.candidate_id END',
      'The bug that was accepted, with no test hidden',
    ],
    rejection: [
      't.rejection',
      'Why none was: the verdict on its last submission, no_submission or model_error',
    ],
    verdicts: ['t.verdicts', 'What became of each submission, in order'],
    stop_reason: [
      't.stop_reason',
      'solved once a bug is accepted, else max_iterations, test_budget, context_full, refused or blocked',
    ],
    tool_calls: ['t.tool_calls', 'Tool calls spent'],
    test_runs: ['t.test_runs', 'Test runs spent'],
    max_iterations: ['t.max_iterations', 'The budget of tool calls'],
    test_budget: ['t.test_budget', 'The budget of test runs'],
    ...USAGE,
    seconds: ['t.seconds', 'Its time, with its test runs'],
    error: ['t.error', 'What cut it short'],
    transcript_blob: ['t.transcript', 'The blob that holds its turns, as JSON'],
  },
  from: 'stored.bug_attempts t JOIN stored.repos r ON r.id = t.repo_id',
};

const bugColumns = (alias: string): ViewColumns => ({
  mutator: [`${alias}.mutator`, 'The mutator, for a mutant'],
  invariant: [
    `${alias}.invariant`,
    'The invariant that the mutator tends to break, or that a written bug declares',
  ],
  bug_name: [`${alias}.bug_name`, "A written bug's name"],
});

const clueColumns = (alias: string, ofSeveral: string): ViewColumns => ({
  test_distance: [
    `${alias}.test_distance`,
    `The fewest calls from a shown failing test to the function: 1 where the test calls it${ofSeveral}. A lower bound where a library makes a call. NULL where none was seen to run it`,
  ],
  ochiai_rank: [
    `${alias}.ochiai_rank`,
    `The function's mid-rank, from 1, by Ochiai suspiciousness over the shown tests${ofSeveral}`,
  ],
  in_traceback: [
    `${alias}.in_traceback`,
    'A corrupted function is in the traceback of one of the first ten shown failures',
  ],
});

/** These columns of one function, taken from `alias` where a problem has several. */
const largestOf = (alias: string, names: readonly string[]): ViewColumns =>
  Object.fromEntries(
    names.map((name) => {
      const [ofOne, comment] = MEMBER_FEATURES[name] as ViewColumn;
      return [name, [`if(c.n_corruptions > 1, ${alias}.${name}, ${ofOne})`, comment]];
    }),
  );

export const problems: View = {
  name: 'problems',
  comment:
    "One row per problem in a set. With several corruptions, each metric and score is the largest among its functions, and the function's name and place are those of the first. An imported task has those of the function that it changes most",
  columns: {
    problem_id: ['m.problem_id', 'From the environment and the corruptions'],
    set_name: setName('m'),
    repo: repoColumn(),
    method: ['c.method', `${METHODS}. For an imported task, swe-bench or swe-smith`],
    n_corruptions: ['c.n_corruptions', 'Functions that are broken at once'],
    relation: ['c.relation', RELATIONS],
    corruption_distance: [
      'c.corruption_distance',
      'The most undirected call-graph hops between two corruptions. NULL for one, or where two are not connected',
    ],
    ...bugColumns('c'),
    failing_tests: ['len(c.failing)::INT', 'Tests that pass at baseline and fail in the problem'],
    shown_failing_tests: ['c.shown_failing_tests', 'Those of them that the agent sees'],
    held_out_tests: ['len(c.held_out)::INT', 'Graded tests that the agent does not see, failing or not'],
    breaks_collection: [
      "c.outcome = 'broken_collection'",
      'Some of those fail because pytest cannot collect them',
    ],
    ...clueColumns('c', '. The largest of several'),
    is_crash: ['c.is_crash', 'One of the first ten shown failures is not a failed assertion'],
    functions_run: [
      'c.functions_run',
      'Distinct functions that the shown failing tests run on the clean code',
    ],
    patch_lines: ['c.patch_lines', 'Lines that the corruptions remove, plus lines that they add'],
    patch_bytes: [
      'c.patch_bytes',
      'The same in bytes, without what each changed run of lines keeps at its ends',
    ],
    ...MEMBER_FEATURES,
    ...largestOf(
      'fs',
      FUNCTION_METRICS.map(({ name }) => name),
    ),
    ...largestOf('ms', SCORE_NAMES),
    ...TASK_MARKS,
  },
  from: `stored.set_problems m JOIN stored.repos r ON r.id = m.repo_id
    JOIN stored.candidates c ON c.id = m.problem_id
    JOIN stored.functions f ON f.analysis_id = m.analysis_id AND f.function_id = c.function_id
    LEFT JOIN stored.largest_metrics fs ON fs.problem_id = m.problem_id AND fs.analysis_id = m.analysis_id
    LEFT JOIN stored.largest_scores ms ON ms.problem_id = m.problem_id AND ms.set_name = m.set_name
    UNION ALL BY NAME ${TASK_PROBLEMS}`,
};

const problemParts: View = {
  name: 'problem_parts',
  comment: 'One row per problem and function that it corrupts',
  columns: {
    problem_id: ['p.problem_id', 'The problem'],
    part: ['p.part', 'Its place among the corruptions, from 1'],
    function_id: ['p.function_id', 'The function'],
    path: ['p.path', "The file, from the repository's root"],
    qualname: ['p.qualname', "The function's name"],
    line: ['p.line', 'The first line of the original that changes'],
    ...bugColumns('p'),
    ...clueColumns('p', ''),
  },
  from: 'stored.parts p WHERE p.problem_id IN (SELECT problem_id FROM stored.set_problems)',
};

const problemFailures: View = {
  name: 'problem_failures',
  comment: 'One row per problem and test that it fails',
  columns: {
    problem_id: ['c.id', 'The problem'],
    test_id: ['t.test_id', 'The test'],
    is_held_out: ['c.is_held_out', 'The agent does not see it'],
  },
  from: `(
      SELECT id, environment_id, position, list_contains(held_out, position) AS is_held_out
      FROM stored.candidates, unnest(failing) AS failed(position)
      WHERE id IN (SELECT problem_id FROM stored.set_problems)
    ) c JOIN stored.tests t USING (environment_id, position)`,
};

export const DATASET_VIEWS: View[] = [
  sets,
  setMembers,
  candidates,
  mutants,
  bugAttempts,
  problems,
  problemParts,
  problemFailures,
];
