// The sets that can be described, and the grid that each was drawn on.
import { type Connection, sqlString } from '../../db/connection.js';
import { rowsOf } from '../../db/read.js';

export interface NamedSet {
  name: string;
  /** The set itself. For the name that was given to `select --split`, the training set and then the test set. */
  sides: string[];
  stratify: string[];
  hasProblems: boolean;
}

/** From the oldest to the newest. A split comes after its two sides. */
export async function namedSets(index: Connection): Promise<NamedSet[]> {
  const rows = await rowsOf<{ set_name: string; selection: string; problems: number }>(
    index,
    'SELECT set_name, selection::VARCHAR AS selection, problems FROM sets ORDER BY created_at, set_name',
  );
  const sets = rows.map(({ set_name, selection, problems }) => {
    const { stratify, split } = JSON.parse(selection) as { stratify?: string[] | null; split?: number };
    const set = { name: set_name, sides: [set_name], stratify: stratify ?? [], hasProblems: problems > 0 };
    return { set, isSplit: typeof split === 'number' };
  });
  const named = (name: string) => sets.find(({ set }) => set.name === name);
  return sets.flatMap((one, at) => {
    const name = one.set.name.replace(/-(train|test)$/, '');
    const [train, test] = [named(`${name}-train`), named(`${name}-test`)];
    if (!train?.isSplit || !test?.isSplit || named(name)) return one.set;
    if (at < Math.max(sets.indexOf(train), sets.indexOf(test))) return one.set;
    const sides = [train.set.name, test.set.name];
    return [one.set, { ...one.set, name, sides, hasProblems: train.set.hasProblems && test.set.hasProblems }];
  });
}

export interface DesignCell {
  set_name: string;
  stratum: string | null;
  /** The cell's bin in each column that the set was stratified on. */
  bins: string[];
  /** The rows of the set's query that are in this cell. */
  available: number;
  selected: number;
  is_thin: boolean;
  /** Null until the set has problems. */
  problems: number | null;
}

/** Empty for a set that was imported, or that an earlier release selected. */
export const designOf = (index: Connection, { sides }: NamedSet): Promise<DesignCell[]> =>
  rowsOf<DesignCell>(
    index,
    `WITH made AS (SELECT set_name, stratum, count(*) AS problems FROM stored.set_problems GROUP BY ALL)
     SELECT c.set_name, c.stratum, bins, available, selected, is_thin,
       CASE WHEN c.set_name IN (SELECT set_name FROM made) THEN coalesce(m.problems, 0) END AS problems
     FROM set_cells c LEFT JOIN made m ON m.set_name = c.set_name AND m.stratum IS NOT DISTINCT FROM c.stratum
     WHERE c.set_name IN (${sides.map(sqlString).join(', ')})
     ORDER BY c.set_name <> ${sqlString(sides[0] ?? '')}, position`,
  );

/** A bin's label without its column, so "code_line_count 1 (3 to 5)" becomes "1 (3 to 5)". */
export const binText = (column: string, label: string): string => label.slice(column.length + 1) || label;
