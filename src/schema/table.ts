// The index's own tables, in the schema `stored`. They mirror the records, and may change in any release.
import { z } from 'zod';
import { mapValues } from '../core/collections.js';
import type { Column, Columns, SqlType } from '../core/columns.js';
import type { View } from './view.js';

/** Reads other records and blobs, for the few rows that need more than their own record. */
export interface RecordReader {
  record(kind: 'set' | 'repo', id: string): unknown;
  blob(hash: string): Buffer;
}

export type WithId<S extends z.ZodType> = z.infer<S> & { id: string };

export interface StoredTable<Name extends string = string> {
  columns: Columns<Name>;
  /** Absent if the rows come from Parquet. */
  source?: { schema: z.ZodType; rowsOf(record: never, read: RecordReader): object[] };
}

/**
 * The source of a column. It is a field of the record, a column whose value the rows already have under the same name,
 * or a column with a function that computes its value.
 */
type ColumnSource<Row> = z.ZodType | Column | readonly [SqlType, string, (row: Row) => unknown];

/** A field becomes a column only if it holds one number, string or boolean. Its description is the column's comment. */
function columnOf(field: z.ZodType, comment = field.description): Column | undefined {
  if (field instanceof z.ZodOptional || field instanceof z.ZodNullable)
    return columnOf(field.unwrap() as z.ZodType, comment);
  if (field instanceof z.ZodNumber)
    return [(field.meta()?.sqlType as SqlType) ?? (field.isInt ? 'INTEGER' : 'DOUBLE'), comment];
  if (field instanceof z.ZodBoolean) return ['BOOLEAN', comment];
  return field instanceof z.ZodString || field instanceof z.ZodEnum ? ['VARCHAR', comment] : undefined;
}

/** A table that gets `rowsOf(record)` from each record of a kind. */
export function storedTable<S extends z.ZodType, Row extends object, Name extends string>(
  schema: S,
  rowsOf: (record: WithId<S>, read: RecordReader) => Row[],
  fields: Record<Name, ColumnSource<NoInfer<Row>>>,
): StoredTable<Name> {
  const entries = Object.entries<ColumnSource<Row>>(fields);
  const computed = entries.flatMap(([name, field]) => (2 in field ? [[name, field[2]] as const] : []));
  const columns = entries
    .map(([name, field]) => [name, field instanceof z.ZodType ? columnOf(field) : field.slice(0, 2)])
    .filter(([, column]) => column);
  const complete = (row: Row): object => {
    const whole = { ...row } as Record<string, unknown>;
    for (const [name, compute] of computed) whole[name] = (compute as (row: Row) => unknown)(row);
    return whole;
  };
  return {
    columns: Object.fromEntries(columns),
    source: {
      schema,
      rowsOf: (record, read) => (computed.length ? rowsOf(record, read).map(complete) : rowsOf(record, read)),
    },
  };
}

/** Tables whose rows are stored in Parquet blobs. The column `owner` holds the id of the record that names the blob. */
export const bulkTables = (owner: string, layout: Record<string, Columns>): Record<string, StoredTable> =>
  mapValues(layout, (columns) => ({ columns: { [owner]: ['VARCHAR'], ...columns } }));

/** Joins the items for a text column, one on each line. An empty list gives null. */
export const lines = (texts: string[] | undefined): string | null => texts?.join('\n') || null;

/**
 * Everything that the workspace stores about one topic. To add a subject, write its file and list it in subjects.ts.
 */
export interface Subject {
  records: Record<string, z.ZodType>;
  tables: Record<string, StoredTable>;
  /** Views in the schema `stored`. They define in one place which records are current. */
  internalViews?: Record<string, string>;
  views?: View[];
}
