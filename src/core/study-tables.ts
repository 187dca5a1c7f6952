// The bulk rows of imported results and of calibrations.
import { FUNCTION_METRICS } from './analysis-tables.js';
import type { Column, SqlType } from './columns.js';

const typed = (type: SqlType, ...names: string[]): Column[] =>
  names.map((name) => ({ name, type, comment: '' }));

/** Columns of the view `results` that a file may fill, beside who tried what and how it went. */
export const IMPORTED_DETAILS: Column[] = [
  ...typed('VARCHAR', 'repo', 'mode', 'method', 'path', 'qualname', 'stop_reason', 'error'),
  ...typed('BOOLEAN', 'is_flaky', 'right_function', 'had_network'),
  ...typed('DOUBLE', 'score', 'cost', 'seconds', 'temperature'),
  ...typed('BIGINT', 'input_tokens', 'output_tokens', 'cached_tokens', 'reasoning_tokens'),
  ...typed('INTEGER', 'tool_calls', 'submissions', 'solved_at_submission', 'n_corruptions', 'failing_tests'),
  ...typed('INTEGER', 'grade_runs', 'grade_passes'),
  ...typed('INTEGER', 'max_iterations', 'test_budget', 'max_tokens', 'thinking_budget'),
  ...FUNCTION_METRICS,
];

export const IMPORTED_COLUMNS: Column[] = [
  ...typed('VARCHAR', 'set_name', 'run', 'agent', 'problem_id', 'status', 'extra'),
  ...typed('INTEGER', 'sample'),
  // From 1, in a row that replaces an earlier one to give it more columns.
  ...typed('INTEGER', 'revision'),
  ...typed('BOOLEAN', 'solved'),
  ...IMPORTED_DETAILS,
];

const real = (name: string, comment: string): Column => ({ name, type: 'DOUBLE', comment });

export const CALIBRATION_TABLES = {
  abilities: [
    {
      name: 'solver',
      type: 'VARCHAR',
      comment: 'The agent, with the settings that tell its configurations apart',
    },
    { name: 'agent', type: 'VARCHAR', comment: 'The agent' },
    { name: 'problems', type: 'INTEGER', comment: 'Problems that it tried' },
    real('solve_rate', 'Its mean over those problems'),
    real('ability', 'Rasch ability, in logits'),
    real('ability_se', 'Its standard error'),
    real('ability_2pl', 'Ability in the two-parameter model. NULL where that was not fitted'),
    real('ability_2pl_se', 'Its standard error'),
  ],
  problem_difficulty: [
    { name: 'problem_id', type: 'VARCHAR', comment: 'The problem' },
    { name: 'repo', type: 'VARCHAR', comment: "The repository's name" },
    { name: 'attempts', type: 'INTEGER', comment: 'Attempts in the fit. 0 for a problem that nobody tried' },
    real('solve_rate', 'The share of them that solved it'),
    real('rasch_difficulty', 'Rasch difficulty, in logits. NULL for a problem that nobody tried'),
    real('rasch_se', 'Its standard error'),
    real('difficulty_2pl', 'Difficulty in the two-parameter model. NULL where that was not fitted'),
    real('difficulty_2pl_se', 'Its standard error'),
    real('discrimination', 'How sharply it tells weak agents from strong ones, in the two-parameter model'),
    real('discrimination_se', 'Its standard error'),
    real('predicted_difficulty', 'Rasch difficulty as its features predict it. NULL where there are none'),
    real('held_out_difficulty', 'The same, from a model that did not see this problem'),
  ],
  function_difficulty: [
    { name: 'function_id', type: 'VARCHAR', comment: 'The function' },
    { name: 'repo', type: 'VARCHAR', comment: "The repository's name" },
    real(
      'predicted_difficulty',
      "The Rasch difficulty of a problem made from it, as the function's metrics predict",
    ),
  ],
} satisfies Record<string, Column[]>;
