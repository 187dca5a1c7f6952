export type SqlType = 'VARCHAR' | 'INTEGER' | 'BIGINT' | 'DOUBLE' | 'BOOLEAN' | 'INTEGER[]';

/** A stored column. Its comment reaches DuckDB and the schema page. */
export interface Column {
  readonly name: string;
  readonly type: SqlType;
  readonly comment: string;
}

interface ValueTypes {
  VARCHAR: string;
  INTEGER: number;
  BIGINT: number;
  DOUBLE: number;
  BOOLEAN: boolean;
  'INTEGER[]': number[];
}

/** The row that a list of columns, declared `as const`, describes. */
export type RowOf<Columns extends readonly Column[]> = {
  [C in Columns[number] as C['name']]: ValueTypes[C['type']];
};
