import {
  DuckDBDecimalValue,
  DuckDBIntervalValue,
  type DuckDBValueConverter,
  JsonDuckDBValueConverter,
} from '@duckdb/node-api';
import type { Value } from '../core/table.js';

/** DuckDB's JSON conversion, except that counts and decimals stay numbers. */
export const toPlainValue: DuckDBValueConverter<Value> = (value, type, converter) => {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  if (value instanceof DuckDBDecimalValue) return Number(value.toString());
  if (value instanceof DuckDBIntervalValue) return value.toString();
  return (JsonDuckDBValueConverter as DuckDBValueConverter<Value>)(value, type, converter);
};
