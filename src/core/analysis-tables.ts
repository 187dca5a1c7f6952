// The bulk rows of one analysis. Parquet files, index tables and views are all laid out from these lists.
import type { Column, RowOf } from './columns.js';

export const FUNCTION_IDENTITY = [
  { name: 'function_id', type: 'VARCHAR', comment: 'From repo, path, qualname and ordinal. Survives edits' },
  { name: 'path', type: 'VARCHAR', comment: "The file, from the repository's root" },
  { name: 'qualname', type: 'VARCHAR', comment: 'f, Class.method or outer.inner, without the module' },
  { name: 'ordinal', type: 'INTEGER', comment: 'Earlier definitions of this qualname in the file' },
  { name: 'start_line', type: 'INTEGER', comment: 'The def line, from 1' },
  { name: 'end_line', type: 'INTEGER', comment: 'The last line of the body' },
] as const satisfies readonly Column[];

/** What a function's own text decides. */
export const LOCAL_METRICS = [
  { name: 'line_count', type: 'INTEGER', comment: 'Lines from def to the end' },
  { name: 'code_line_count', type: 'INTEGER', comment: 'Lines from def on where a token of code starts' },
  { name: 'docstring_lines', type: 'INTEGER', comment: 'Lines that the docstring spans, or 0' },
  { name: 'parameter_count', type: 'INTEGER', comment: 'Parameters, with self, *args and **kwargs' },
  { name: 'cyclomatic', type: 'INTEGER', comment: 'Cyclomatic complexity, as radon 6 counts it' },
  { name: 'cognitive', type: 'INTEGER', comment: 'Cognitive complexity, after SonarSource' },
  { name: 'max_nesting', type: 'INTEGER', comment: 'Deepest nesting of control statements' },
  { name: 'halstead_volume', type: 'DOUBLE', comment: 'Halstead volume, as radon 6 counts it' },
  { name: 'halstead_difficulty', type: 'DOUBLE', comment: 'Halstead difficulty, as radon 6 counts it' },
  { name: 'halstead_full_volume', type: 'DOUBLE', comment: 'Halstead volume over every token of the body' },
  { name: 'halstead_full_difficulty', type: 'DOUBLE', comment: 'Halstead difficulty over every token' },
] as const satisfies readonly Column[];

/** What a function's place in the call graph decides. */
export const CENTRALITY_COLUMNS = [
  { name: 'in_degree', type: 'INTEGER', comment: 'Distinct callers' },
  { name: 'out_degree', type: 'INTEGER', comment: 'Distinct callees' },
  { name: 'degree', type: 'INTEGER', comment: 'in_degree + out_degree' },
  { name: 'harmonic', type: 'DOUBLE', comment: 'Sum of 1/d to the functions it reaches, over n - 1' },
  { name: 'harmonic_in', type: 'DOUBLE', comment: 'Sum of 1/d from functions that reach it, over n - 1' },
  { name: 'bidirectional_harmonic', type: 'DOUBLE', comment: 'harmonic on the undirected graph' },
  { name: 'distance_discount', type: 'DOUBLE', comment: 'Sum of 0.8^d over the functions it reaches' },
  { name: 'true_in_degree', type: 'DOUBLE', comment: 'Sum of 0.8^(d-1) over callers within 3 hops' },
  { name: 'pagerank', type: 'DOUBLE', comment: 'PageRank with damping 0.85' },
  { name: 'betweenness', type: 'DOUBLE', comment: 'Directed, normalised betweenness' },
  { name: 'betweenness_sampled', type: 'BOOLEAN', comment: 'Whether betweenness is a seeded estimate' },
] as const satisfies readonly Column[];

export const FUNCTION_METRICS = [...LOCAL_METRICS, ...CENTRALITY_COLUMNS] as const;

export const SCORE_NAMES = [
  'difficulty',
  'local_difficulty',
  'system_difficulty',
  'local_difficulty_in_repo',
  'system_difficulty_in_repo',
] as const;

const CALL_COLUMNS = [
  { name: 'caller_id', type: 'VARCHAR', comment: 'The function that calls' },
  { name: 'callee_id', type: 'VARCHAR', comment: 'The function that is called' },
  { name: 'resolution', type: 'VARCHAR', comment: 'How the static edge was resolved' },
] as const satisfies readonly Column[];

export const UNRESOLVED_CALL_COLUMNS = [
  { name: 'caller_id', type: 'VARCHAR', comment: 'The function that holds the call' },
  { name: 'line', type: 'INTEGER', comment: 'The line of the call' },
  { name: 'callee', type: 'VARCHAR', comment: 'What is called, as written' },
  { name: 'reason', type: 'VARCHAR', comment: 'Why the call has no edge' },
] as const satisfies readonly Column[];

export const FILE_COLUMNS = [
  { name: 'path', type: 'VARCHAR', comment: "The file, from the repository's root" },
  { name: 'line_count', type: 'INTEGER', comment: 'Lines in the file' },
] as const satisfies readonly Column[];

export const FILE_PROBLEM_COLUMNS = [
  { name: 'path', type: 'VARCHAR', comment: "The file, from the repository's root" },
  { name: 'line', type: 'INTEGER', comment: 'The line of the fault, or 0 for the whole file' },
  { name: 'reason', type: 'VARCHAR', comment: 'What could not be read, and why' },
] as const satisfies readonly Column[];

export const ANALYSIS_TABLES = {
  functions: [...FUNCTION_IDENTITY, ...FUNCTION_METRICS],
  calls: CALL_COLUMNS,
  unresolved_calls: UNRESOLVED_CALL_COLUMNS,
  files: FILE_COLUMNS,
  file_problems: FILE_PROBLEM_COLUMNS,
} as const;

export type AnalysisTable = keyof typeof ANALYSIS_TABLES;
/** A function that did not parse whole has no metrics. */
export type AnalysisRows = {
  [T in Exclude<AnalysisTable, 'functions'>]: RowOf<(typeof ANALYSIS_TABLES)[T]>[];
} & {
  functions: (RowOf<typeof FUNCTION_IDENTITY> & Partial<RowOf<typeof FUNCTION_METRICS>>)[];
};
