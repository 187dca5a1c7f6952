/** For source code. DuckDB would not compress it by itself, and each sync copies the whole index. */
export const LONG_TEXT = 'VARCHAR USING COMPRESSION zstd';

interface ValueTypes {
  VARCHAR: string;
  [LONG_TEXT]: string;
  INTEGER: number;
  BIGINT: number;
  DOUBLE: number;
  BOOLEAN: boolean;
  /** As YYYY-MM-DD. */
  DATE: string;
  'INTEGER[]': number[];
  'VARCHAR[]': string[];
}

export type SqlType = keyof ValueTypes;

/** A column of a table. Only a column with a comment can appear in a view. */
export type Column = readonly [type: SqlType, comment?: string | undefined];
export type Columns<Name extends string = string> = Readonly<Record<Name, Column>>;

/** The type of a row that has these columns. The columns must be declared `as const`. */
export type RowOf<C extends Columns> = { -readonly [Name in keyof C]: ValueTypes[C[Name][0]] };

export const columnDefinitions = (columns: Columns): string =>
  Object.entries(columns)
    .map(([name, [type]]) => `"${name}" ${type}`)
    .join(', ');
