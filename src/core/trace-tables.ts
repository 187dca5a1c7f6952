// The bulk rows of one trace of a test suite.
import { CENTRALITY_COLUMNS } from './analysis-tables.js';
import type { Column, RowOf } from './columns.js';

const FUNCTION_ID = { name: 'function_id', type: 'VARCHAR', comment: 'The function' } as const;

export const TRACE_TABLES = {
  /** One row for each function that ran. */
  coverage: [
    FUNCTION_ID,
    { name: 'tests', type: 'INTEGER[]', comment: 'Passing tests that run it' },
    { name: 'direct_tests', type: 'INTEGER[]', comment: 'Those in which test code calls it' },
    { name: 'at_import', type: 'BOOLEAN', comment: 'It runs outside any test: at import or collection' },
  ],
  observed_calls: [
    { name: 'caller_id', type: 'VARCHAR', comment: 'The function that called' },
    { name: 'callee_id', type: 'VARCHAR', comment: 'The function that was called' },
  ],
  combined_centralities: [FUNCTION_ID, ...CENTRALITY_COLUMNS],
} as const satisfies Record<string, readonly Column[]>;

export type TraceRows = { [T in keyof typeof TRACE_TABLES]: RowOf<(typeof TRACE_TABLES)[T]>[] };
