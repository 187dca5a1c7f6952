// What a problem keeps when it is selected into another set: its stratum, its split, and the flags that made it.
import { groupBy, omit } from '../../core/collections.js';
import { type Connection, sqlString } from '../../db/connection.js';
import { rowsOf } from '../../db/read.js';
import type { Params } from '../../db/user-query.js';
import type { SetMember } from '../../schema/set.js';
import type { SelectedRows } from './selection.js';

export type Inherited = Pick<SetMember, 'earlier_stratum' | 'split' | 'made_with'>;

const IN_EACH_SET = `
  SELECT problem_id, set_name, coalesce(stratum, earlier_stratum) AS earlier_stratum, split, made_with
  FROM stored.set_problems JOIN stored.problem_recipes USING (set_name, problem_id) JOIN stored.sets ON name = set_name
  WHERE problem_id IN (SELECT unnest(from_json($ids, '["VARCHAR"]'))) ORDER BY created_at, set_name`;

/**
 * A problem may be in several sets. We use the set that the query returns as `set_name`, or else a set that the query
 * names, or else the oldest set.
 */
export async function inheritedBy(
  index: Connection,
  rows: SelectedRows[],
  sql: string,
  params: Params = {},
): Promise<Map<string, Inherited>> {
  if (rows.length === 0) return new Map();
  const found = await rowsOf<Inherited & { problem_id: string; set_name: string }>(index, IN_EACH_SET, {
    ids: JSON.stringify(rows.map(({ id }) => id)),
  });
  const byProblem = groupBy(found, ({ problem_id }) => problem_id);
  const isNamed = (set: string): boolean =>
    sql.includes(sqlString(set)) || Object.values(params).includes(set);
  return new Map(
    rows.flatMap(({ id, returned }) => {
      const places = byProblem.get(id) ?? [];
      const source =
        places.find(({ set_name }) => returned.some((row) => row.set_name === set_name)) ??
        places.find(({ set_name }) => isNamed(set_name)) ??
        places[0];
      return source ? [[id, omit(source, 'problem_id', 'set_name')]] : [];
    }),
  );
}
