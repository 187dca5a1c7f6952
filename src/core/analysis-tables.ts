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

export const FUNCTION_METRICS = [
  { name: 'code_line_count', type: 'INTEGER', comment: 'Lines from def on where a token of code starts' },
  { name: 'cyclomatic', type: 'INTEGER', comment: 'Cyclomatic complexity, as radon 6 counts it' },
  { name: 'harmonic', type: 'DOUBLE', comment: 'Sum of 1/d to the functions it reaches, over n - 1' },
] as const satisfies readonly Column[];

export const CALL_COLUMNS = [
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
export type AnalysisRows = { [T in AnalysisTable]: RowOf<(typeof ANALYSIS_TABLES)[T]>[] };
