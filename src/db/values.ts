import type { DuckDBValueConverter } from '@duckdb/node-api';
import type { Value } from '../core/table.js';
import { duckdb } from './duckdb.js';

/** Converts values like DuckDB's JSON converter, except that big integers and decimals stay numbers, not strings. */
export const toPlainValue: DuckDBValueConverter<Value> = (value, type, converter) => {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  if (value instanceof duckdb.DuckDBDecimalValue) return Number(value.toString());
  if (value instanceof duckdb.DuckDBIntervalValue) return value.toString();
  return (duckdb.JsonDuckDBValueConverter as DuckDBValueConverter<Value>)(value, type, converter);
};
