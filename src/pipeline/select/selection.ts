// Turns the ids that a user's query returns into stored functions or problems.
import { groupBy } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { toJson } from '../../core/json.js';
import type { Table, Value } from '../../core/table.js';
import { counted } from '../../core/wording.js';
import type { Connection } from '../../db/connection.js';
import { rowsOf } from '../../db/read.js';
import { type Params, runUserQuery } from '../../db/user-query.js';
import type { Stored } from '../../schema/subjects.js';

export type SetContents = Exclude<Stored<'set'>['holds'], 'tasks'>;

/**
 * One selected row of `functions` or `problems`, with its snapshot and the rows that the user's query returned for it.
 */
export interface SelectedRows {
  id: string;
  stored: Record<string, Value> & { repo: string; repo_id: string; analysis_id: string };
  /** Every row of the query that has this id. */
  returned: Record<string, Value>[];
}

/** A column's value from the query, or else from the view. */
export function valueIn({ id, returned, stored }: SelectedRows, column: string): Value {
  const rows = Object.hasOwn(returned[0] ?? {}, column) ? returned : [stored];
  const [value, ...others] = rows.map((row) =>
    Object.hasOwn(row, column) ? (row[column] ?? null) : undefined,
  );
  if (value === undefined) {
    throw new InputError(
      `There is no column "${column}" to stratify on. Return it from the query, or see "breakpoint sql schema".`,
    );
  }
  if (others.some((other) => toJson(other) !== toJson(value))) {
    throw new InputError(
      `The query returns ${id} with several values of ${column}, so it cannot be put in a single bin. Aggregate the values with GROUP BY.`,
    );
  }
  return value;
}

const WANTED = 'SELECT unnest(from_json($ids, \'["VARCHAR"]\'))';

const LOOKUPS: Record<SetContents, { column: string; sql: string }> = {
  functions: {
    column: 'function_id',
    sql: `SELECT f.*, r.id AS repo_id, r.analysis_id, NULL AS problem_id
      FROM functions f JOIN stored.current_repos r ON r.name = f.repo WHERE function_id IN (${WANTED})`,
  },
  // A problem's difficulty scores are fixed when it is first added to a set, so we read them from the oldest set.
  problems: {
    column: 'problem_id',
    sql: `SELECT p.*, m.repo_id, m.analysis_id
      FROM problems p JOIN stored.set_problems m USING (set_name, problem_id) JOIN sets s USING (set_name)
      WHERE problem_id IN (${WANTED})
      QUALIFY row_number() OVER (PARTITION BY problem_id ORDER BY s.created_at, set_name) = 1`,
  },
};

/** A filter on one of these columns returns no rows until the command that fills it has run. */
const FILLED_LATER: [RegExp, string][] = [
  [
    /\b(failing|covering)_tests\b/i,
    'failing_tests and covering_tests are NULL until "breakpoint screen" has run.',
  ],
  [
    /\b(changed|first_released)_on\b/i,
    'changed_on and first_released_on are NULL until "breakpoint analyze --history" has run.',
  ],
];

function kindOf({ columns }: Table, allowed: SetContents[]): SetContents {
  const holds = allowed.find((kind) =>
    columns.some((column) => column.toLowerCase() === LOOKUPS[kind].column),
  );
  if (holds) return holds;
  const wanted = allowed
    .map((kind) => LOOKUPS[kind].column)
    .reverse()
    .join(' or ');
  throw new InputError(
    `The query must return ${wanted}, and it returns ${columns.slice(0, 8).join(', ')}. Try: SELECT function_id FROM functions WHERE …`,
  );
}

/** The first of `allowed` whose id column the query returns decides what it selects. */
export async function resolveSelection(
  index: Connection,
  sql: string,
  params: Params,
  allowed: SetContents[],
): Promise<{ holds: SetContents; rows: SelectedRows[] }> {
  const table = await runUserQuery(index, sql, params);
  const holds = kindOf(table, allowed);
  const { column, sql: lookup } = LOOKUPS[holds];
  if (table.rows.length === 0) {
    const hint = FILLED_LATER.map(([columns, text]) => (columns.test(sql) ? ` ${text}` : '')).join('');
    throw new InputError(`The query returned no rows. Try it with "breakpoint sql", and widen it.${hint}`);
  }
  const lowered = table.rows.map((row) =>
    Object.fromEntries(Object.entries(row).map(([name, value]) => [name.toLowerCase(), value])),
  );
  const returned = groupBy(lowered, (row) => String(row[column]));
  const found = await rowsOf<SelectedRows['stored']>(index, lookup, {
    ids: JSON.stringify([...returned.keys()]),
  });
  const stored = new Map(found.map((row) => [String(row[column]), row]));
  const unknown = [...returned.keys()].filter((id) => !stored.has(id));
  if (unknown.length) {
    throw new InputError(
      `The query returned ${counted(unknown.length, 'id')} that cannot be selected, such as ${unknown[0]}. Take ${column} from the view ${holds}${holds === 'problems' ? ', without imported tasks, which are only for analysis' : ''}.`,
    );
  }
  return {
    holds,
    rows: [...stored].map(([id, row]) => ({ id, stored: row, returned: returned.get(id) ?? [] })),
  };
}
