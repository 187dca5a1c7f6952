// The bulk rows of imported problems: tasks that are only analysed, and Breakpoint's own account of its problems.
import { FUNCTION_IDENTITY, FUNCTION_METRICS, SCORE_NAMES } from './analysis-tables.js';
import type { Column, RowOf } from './columns.js';

/** What a fix and its failing tests say, with no source at hand. Comments and docstrings do not count. */
export const PATCH_FEATURES = [
  { name: 'files_changed', type: 'INTEGER', comment: 'Files that the fix changes' },
  { name: 'edits', type: 'INTEGER', comment: 'Separate runs of changed code' },
  { name: 'lines_added', type: 'INTEGER', comment: 'Lines of code that the fix adds' },
  { name: 'lines_removed', type: 'INTEGER', comment: 'Lines of code that it removes' },
  { name: 'tokens_added', type: 'INTEGER', comment: 'Tokens that it adds, beyond those that it only moves' },
  { name: 'tokens_removed', type: 'INTEGER', comment: 'Tokens that it removes, likewise' },
  { name: 'new_branches', type: 'INTEGER', comment: 'Added if, elif, for, while, except, and, or' },
  { name: 'new_calls', type: 'INTEGER', comment: 'Added calls' },
  { name: 'new_definitions', type: 'INTEGER', comment: 'Added def and class statements' },
  { name: 'new_imports', type: 'INTEGER', comment: 'Added import statements' },
  {
    name: 'new_text_words',
    type: 'INTEGER',
    comment: 'Words in added strings, which a test may want exactly',
  },
  {
    name: 'edit_spread',
    type: 'INTEGER',
    comment: 'Lines from the first edit of a file to its last, summed',
  },
  { name: 'failing_test_files', type: 'INTEGER', comment: 'Files or modules that hold the failing tests' },
  {
    name: 'test_name_overlap',
    type: 'DOUBLE',
    comment: "The share of the words in the changed files' names that the failing tests' ids have too",
  },
] as const satisfies readonly Column[];

/** What needs the code around the fix. */
export const PLACEMENT_FEATURES = [
  { name: 'functions_changed', type: 'INTEGER', comment: 'Existing functions that the fix changes' },
  { name: 'edits_outside_functions', type: 'INTEGER', comment: 'Edits to a module or a class body' },
  { name: 'callers', type: 'INTEGER', comment: 'Distinct callers of the changed functions' },
  { name: 'new_names', type: 'INTEGER', comment: 'Distinct added names that their file did not hold' },
  {
    name: 'new_phrases',
    type: 'INTEGER',
    comment: 'Added runs of three tokens that their file did not hold',
  },
] as const satisfies readonly Column[];

export const TASK_IDENTITY = [
  { name: 'problem_id', type: 'VARCHAR', comment: 'Its instance_id' },
  { name: 'repo', type: 'VARCHAR', comment: 'As the file names it' },
  {
    name: 'method',
    type: 'VARCHAR',
    comment: 'swe-bench, whose patch is the fix, or swe-smith, whose patch is the bug',
  },
  { name: 'base_commit', type: 'VARCHAR', comment: 'As the file gives it' },
  { name: 'source', type: 'VARCHAR', comment: 'The code that was analysed in its place, or at that commit' },
  {
    name: 'match',
    type: 'VARCHAR',
    comment: 'exact; approximate, where hunks were placed by their context in other code; partial; or none',
  },
  { name: 'reason', type: 'VARCHAR', comment: 'Why the match is partial or none' },
] as const satisfies readonly Column[];

const whole = (...names: string[]): Column[] => names.map((name) => ({ name, type: 'INTEGER', comment: '' }));

const MEASURED_FUNCTION: Column[] = [
  ...FUNCTION_IDENTITY,
  ...FUNCTION_METRICS,
  ...SCORE_NAMES.map((name): Column => ({ name, type: 'DOUBLE', comment: '' })),
];

export const TASK_TABLES = {
  tasks: [
    ...TASK_IDENTITY,
    ...whole('failing_tests', 'patch_lines', 'patch_bytes', 'corruption_distance'),
    ...PATCH_FEATURES,
    ...PLACEMENT_FEATURES,
    ...MEASURED_FUNCTION,
  ],
  task_functions: [TASK_IDENTITY[0], ...whole('changed_lines'), ...MEASURED_FUNCTION],
} satisfies Record<string, Column[]>;

export type PatchFeatures = RowOf<typeof PATCH_FEATURES>;
export type PlacementFeatures = RowOf<typeof PLACEMENT_FEATURES>;

/** Breakpoint's own figures, under the names of ours. */
export const BREAKPOINT_SIZES = [
  'line_count',
  'code_line_count',
  'cyclomatic',
  'halstead_volume',
  'halstead_difficulty',
] as const;
export const BREAKPOINT_CENTRALITIES = [
  'degree',
  'in_degree',
  'out_degree',
  'pagerank',
  'betweenness',
  'harmonic',
  'bidirectional_harmonic',
  'true_in_degree',
  'distance_discount',
] as const;
