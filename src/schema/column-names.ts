// The names that a user's own column cannot have.
import { VIEWS } from './subjects.js';

/** The columns that a study adds to `results`, or joins to it. */
export const STUDY_COLUMNS = [
  'solver',
  'is_check',
  'y',
  'rasch_difficulty',
  'predicted_difficulty',
  'solver_series',
  'is_lost',
  'problem_number',
  'problem_repo',
  'solvers_level',
  'solvers_number',
  'metric_value',
];

export const columnsOf = (...views: string[]): string[] =>
  VIEWS.filter(({ name }) => views.includes(name)).flatMap(({ columns }) => Object.keys(columns));

/** The built-in columns that a set's members, problems or results have. */
export const SET_COLUMNS = new Set([...columnsOf('set_members', 'problems', 'results'), ...STUDY_COLUMNS]);

/** The built-in columns of every view that can get a user's own columns. */
export const BUILT_IN_COLUMNS = new Set([
  ...SET_COLUMNS,
  ...columnsOf('functions', 'runs'),
  'repo_id',
  'analysis_id',
]);
