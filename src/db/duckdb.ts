// Loads DuckDB's client with `require`. An `import` would first scan about a hundred files for their exports, which
// takes longer than a query.
import { createRequire } from 'node:module';
import type * as Api from '@duckdb/node-api';

export const duckdb: typeof Api = createRequire(import.meta.url)('@duckdb/node-api');
