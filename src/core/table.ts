/** A value in a query's result. Only an integer above 2^53 is a bigint. Dates, NaN and infinities are strings. */
export type Value = null | boolean | number | bigint | string | Value[] | { [key: string]: Value };

export interface Table {
  columns: string[];
  rows: Record<string, Value>[];
}

/** A table for people to read, with its numbers already rounded. */
export interface Sheet {
  title: string;
  columns: { head: string; isNumeric: boolean }[];
  rows: string[][];
  notes: string[];
}
