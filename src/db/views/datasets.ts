// Views of sets and their problems. Metrics are those of the set's own snapshot, and scores are frozen.
import { SCORE_COLUMNS } from './difficulty.js';
import { functionColumns, passed, repoColumn, type View, type ViewColumn, type ViewColumns } from './view.js';

const setName = (alias: string): ViewColumn => [`${alias}.set_name`, "The set's name"];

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
    holds: ['s.holds', 'functions or problems, by what its query returned'],
    members: ['(SELECT count(*) FROM stored.members m WHERE m.set_name = s.name)', 'What was selected'],
    problems: [
      '(SELECT count(*) FROM stored.set_problems p WHERE p.set_name = s.name)',
      'Its confirmed problems',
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
  comment: 'One row per function that corrupt tried for a set, kept or not',
  columns: {
    set_name: setName('e'),
    repo: repoColumn(),
    function_id: ['e.function_id', 'The function'],
    method: ['e.method', 'How it was corrupted'],
    min_failing: ['e.min_failing', 'The least number of failing tests that was asked for'],
    is_kept: ['e.rejection IS NULL', 'It became a problem'],
    rejection: [
      'e.rejection',
      'Why not: too_few_failing, not_covered, unchanged, timeout, crashed, invalid or repo_failed',
    ],
    problem_id: ['e.problem_id', 'The problem that it became'],
  },
  from: 'stored.current_entries e JOIN stored.members m USING (set_name, function_id) JOIN stored.repos r ON r.id = m.repo_id',
};

export const problems: View = {
  name: 'problems',
  comment: "One row per problem in a set. The function's columns describe its first corruption",
  columns: {
    problem_id: ['m.problem_id', 'From the environment and the corruptions'],
    set_name: setName('m'),
    repo: repoColumn(),
    method: ['c.method', 'How it was corrupted'],
    n_corruptions: ['c.n_corruptions', 'Functions that are broken at once'],
    failing_tests: ['len(c.failing)::INT', 'Tests that pass at baseline and fail in the problem'],
    breaks_collection: [
      "c.outcome = 'broken_collection'",
      'Some of those fail because pytest cannot collect them',
    ],
    ...MEMBER_FEATURES,
  },
  from: `stored.set_problems m JOIN stored.repos r ON r.id = m.repo_id
    JOIN stored.candidates c ON c.id = m.problem_id
    JOIN stored.functions f ON f.analysis_id = m.analysis_id AND f.function_id = c.function_id`,
};

const problemFailures: View = {
  name: 'problem_failures',
  comment: 'One row per problem and test that it fails',
  columns: { problem_id: ['c.id', 'The problem'], test_id: ['t.test_id', 'The test'] },
  from: `(
      SELECT id, environment_id, unnest(failing) AS position FROM stored.candidates
      WHERE id IN (SELECT problem_id FROM stored.set_problems)
    ) c JOIN stored.tests t USING (environment_id, position)`,
};

export const DATASET_VIEWS: View[] = [sets, setMembers, candidates, problems, problemFailures];
