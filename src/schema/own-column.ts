// A column that the user added: one measure or label for functions, problems or agents. src/db/own-columns.ts adds
// these columns to the views.
import { z } from 'zod';
import { bulkRows, count, idSchema } from './fields.js';
import { bulkTables, type Subject, storedTable } from './table.js';
import { shown } from './view.js';

export const ownColumnSchema = z.object({
  name: z.string(),
  type: z.enum(['BIGINT', 'DOUBLE', 'BOOLEAN', 'DATE', 'VARCHAR']),
});

export type OwnColumn = z.infer<typeof ownColumnSchema>;
export type OwnType = OwnColumn['type'];

/** Every column that we store has such a name. Another name could clash in SQL with one that differs only in case. */
export const isColumnName = (name: string): boolean =>
  name === name.toLowerCase() && /^[\p{L}\p{M}\p{N}_]+$/u.test(name);

export const isNumeric = (type: OwnType): boolean => type === 'BIGINT' || type === 'DOUBLE';

/** The type that can hold the values of both types, or undefined if they cannot share a column. */
export function commonType(one: OwnType, other: OwnType): OwnType | undefined {
  if (one === other) return one;
  return isNumeric(one) && isNumeric(other) ? 'DOUBLE' : undefined;
}

/** A value is stored as text, which DuckDB casts to the column's type. */
export const FEATURE_VALUES = {
  subject_id: ['VARCHAR'],
  value: ['VARCHAR'],
  // For a function, these two say which code was measured. The value does not apply to other code under the same id.
  source_id: ['VARCHAR'],
  code_hash: ['VARCHAR'],
} as const;

/** All the values of one column. An import stores a new revision, and the highest revision is current. */
const featureImport = z.object({
  ...ownColumnSchema.shape,
  subject: z.enum(['functions', 'problems', 'agents']),
  source: z.string(),
  revision: count,
  tables: bulkRows,
});

export type OwnSubject = z.infer<typeof featureImport>['subject'];

const listed = {
  name: ['VARCHAR', "The column's name"],
  subject: [
    'VARCHAR',
    'What the column describes: functions, problems or agents. A column that only a set stores describes problems',
  ],
  type: ['VARCHAR', "The column's SQL type"],
  source: ['VARCHAR', 'The file or query of the latest import, or the set that stored the column'],
} as const;

export const OWN_COLUMN = {
  records: { feature_import: featureImport },
  tables: {
    ...bulkTables('feature_import_id', { feature_values: FEATURE_VALUES }),
    feature_imports: storedTable(featureImport, (record) => [record], {
      id: idSchema,
      ...featureImport.shape,
    }),
    own_columns: { columns: listed },
  },
  internalViews: {
    current_features: `FROM stored.feature_imports
      QUALIFY row_number() OVER (PARTITION BY name ORDER BY revision DESC, id) = 1`,
  },
  views: [
    {
      name: 'own_columns',
      comment:
        'One row per column that you added to the views, with "import features" or by stratifying a set on a column of your query',
      columns: shown('o', listed),
      from: 'stored.own_columns o',
    },
  ],
} satisfies Subject;
