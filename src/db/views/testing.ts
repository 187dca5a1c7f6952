// Views of what the repositories' test suites showed.
import { repoColumn, type View, type ViewColumn } from './view.js';

const testsThatAre = (statuses: string, comment: string): ViewColumn => [
  `CASE WHEN b.id IS NOT NULL THEN (SELECT count(*) FROM stored.tests t WHERE t.environment_id = b.id AND t.status IN (${statuses})) END`,
  comment,
];

const baselines: View = {
  name: 'baselines',
  comment: 'One row per repository: its environment and how its untouched suite behaves',
  columns: {
    repo: repoColumn(),
    outcome: [
      "CASE WHEN b.id IS NOT NULL THEN 'usable' ELSE x.outcome END",
      'usable, or why not: install_failed, no_tests, no_passing_tests, wrong_import, broken_collection, timeout or crashed. NULL before a try',
    ],
    message: ['CASE WHEN b.id IS NULL THEN x.message END', 'The cause, where the baseline is not usable'],
    passing_tests: testsThatAre("'passing'", 'Tests that passed in every run. Only these are graded'),
    failing_tests: testsThatAre("'failing'", 'Tests that failed in every run'),
    flaky_tests: testsThatAre("'flaky', 'unstable_id'", 'Tests whose outcome or id changed between runs'),
    skipped_tests: testsThatAre("'skipped'", 'Tests that are skipped or expected to fail'),
    set_aside_tests: testsThatAre(
      "'set_aside'",
      'Tests that pass, but are not graded because a neutral edit upsets them',
    ),
    uncollectable_files: testsThatAre("'uncollectable'", 'Test files that pytest cannot collect'),
    runs: ['b.runs', 'How often the suite ran, each time with another hash seed'],
    seconds: ['b.seconds', 'The slowest of those runs'],
    command: ['b.command', 'The test command'],
    python_version: ['e.python_version', "The environment's Python"],
    frozen: ['e.frozen', 'The installed packages, one name==version a line'],
  },
  from: `stored.current_repos r
    LEFT JOIN stored.environments e ON e.id = r.environment_id
    LEFT JOIN stored.baselines b ON b.id = r.environment_id
    LEFT JOIN (
      FROM stored.setup_failures QUALIFY row_number() OVER (PARTITION BY environment_id ORDER BY "at" DESC) = 1
    ) x ON x.environment_id = r.environment_id`,
};

const tests: View = {
  name: 'tests',
  comment: "One row per test in a repository's baseline, and per test file that pytest cannot collect",
  columns: {
    repo: repoColumn(),
    test_id: ['t.test_id', "pytest's node id"],
    status: [
      't.status',
      'passing, failing, skipped, flaky, unstable_id, set_aside or uncollectable. Only passing tests are graded',
    ],
    seconds: ['t.seconds', 'Its slowest run, with set-up and teardown'],
    message: ['t.message', 'Why it failed or was set aside'],
  },
  from: 'stored.current_repos r JOIN stored.tests t USING (environment_id)',
};

const repoChecks: View = {
  name: 'repo_checks',
  comment: 'One row per repository and check of the test engine that it has run',
  columns: {
    repo: repoColumn(),
    check_name: ['c.check_name', 'plain_pytest, neutral_edit or fast_path'],
    passed: ['c.passed', 'Whether the check found nothing wrong'],
    detail: ['c.detail', 'What it found, and what was done about that'],
  },
  // The fast path is checked after each screening. A failure stands for them all, or else the widest check does.
  from: `stored.current_repos r JOIN (
      FROM stored.repo_checks
      QUALIFY row_number() OVER (PARTITION BY environment_id, check_name ORDER BY passed, len(screenings) DESC, id) = 1
    ) c USING (environment_id)`,
};

const coverage: View = {
  name: 'coverage',
  comment: 'One row per function and passing test that runs it',
  columns: {
    repo: repoColumn('v.name'),
    function_id: ['v.function_id', 'The function'],
    test_id: ['t.test_id', 'The test'],
  },
  from: `(
      SELECT r.name, r.environment_id, c.function_id, unnest(c.tests) AS position
      FROM stored.current_repos r JOIN stored.coverage c USING (trace_id)
    ) v JOIN stored.tests t USING (environment_id, position)`,
};

const screenings: View = {
  name: 'screenings',
  comment: 'One row per function whose removal was tried',
  columns: {
    repo: repoColumn(),
    function_id: ['x.function_id', 'The function'],
    outcome: [
      'x.outcome',
      'completed, not_covered, unchanged, broken_collection, timeout, crashed or invalid',
    ],
    failing_tests: [
      "CASE WHEN x.outcome NOT IN ('timeout', 'crashed', 'invalid') THEN len(x.failing)::INT END",
      'Passing tests that fail without its body. NULL where the run did not finish',
    ],
    is_confirmed: [
      "x.is_confirmed OR x.route = 'fresh'",
      'The row comes from a fresh run of the whole suite, not from the fast path',
    ],
    fast_path_agreed: [
      `CASE WHEN x.is_confirmed THEN replace(x.screened_outcome, 'not_covered', 'completed') = x.outcome
        AND (x.outcome = 'timeout' OR x.screened_failing = x.failing) END`,
      'The fast path gave the same outcome and tests as that run. NULL unless both ran',
    ],
    route: ['x.route', 'How the fast path ran it: none, swap, import or fresh'],
    seconds: ['x.seconds', "The fast path's time for it"],
  },
  from: 'stored.current_repos r JOIN stored.removals x USING (environment_id)',
};

const removalFailures: View = {
  name: 'removal_failures',
  comment: 'One row per function and test that fails once its body is removed',
  columns: {
    repo: repoColumn('x.name'),
    function_id: ['x.function_id', 'The function'],
    test_id: ['t.test_id', 'The test'],
  },
  from: `(
      SELECT r.name, environment_id, function_id, unnest(failing) AS position
      FROM stored.current_repos r JOIN stored.removals USING (environment_id)
      WHERE outcome IN ('completed', 'broken_collection')
    ) x JOIN stored.tests t USING (environment_id, position)`,
};

const staticRecall: View = {
  name: 'static_recall',
  comment:
    'One row per screened repository: how its static call graph compares with the calls that its tests made',
  with: `ran AS (
      SELECT function_id FROM stored.current_repos JOIN stored.coverage USING (trace_id)
    ), edges AS (
      SELECT *, caller_id IN (FROM ran) AS caller_ran FROM calls
    )`,
  columns: {
    repo: repoColumn(),
    is_partial: [
      'any_value(r.is_partial OR r.environment_id IN (FROM stored.fallen_back))',
      "Some tests' calls could not be followed, so observed calls and coverage are lower bounds",
    ],
    observed_calls: ['count(*) FILTER (is_observed)', 'Edges that the tests made'],
    static_calls: ['count(*) FILTER (is_static AND caller_ran)', 'Static edges whose caller ran'],
    recall: [
      'avg(is_static::INT) FILTER (is_observed)',
      'The share of observed edges that the static graph has, nested functions included',
    ],
    confirmed: [
      'avg(is_observed::INT) FILTER (is_static AND caller_ran)',
      'The share of static edges, among callers that ran, that were observed',
    ],
  },
  from: 'stored.current_repos r LEFT JOIN edges ON edges.repo = r.name WHERE r.trace_id IS NOT NULL GROUP BY r.name',
};

export const TESTING_VIEWS: View[] = [
  baselines,
  tests,
  repoChecks,
  coverage,
  screenings,
  removalFailures,
  staticRecall,
];
