// Checks one table of features, and attaches its values to their subjects.
import { counted, someNames } from '../../core/wording.js';
import type { Connection } from '../../db/connection.js';
import { rowsOf } from '../../db/read.js';
import { BUILT_IN_COLUMNS } from '../../schema/column-names.js';
import type { OwnColumn, OwnSubject } from '../../schema/own-column.js';
import type { Notice } from '../../study/notices.js';
import { faultIn } from '../files/fault.js';
import { faultAt, isUnnamed } from '../tables/grid.js';
import type { DecimalMark } from '../tables/numbers.js';
import { checkDistinct, columnName, readColumns, type TypedGrid } from './columns.js';
import { type KnownSubject, keysOf, matchesOf } from './subjects.js';

export type FeatureValue = KnownSubject & { value: string | null };

/** A row that was left out. `line` is its line in a text file, and otherwise its number among the rows. */
export interface SkippedRow {
  line: number;
  key: string;
}

export interface FeatureTable {
  subject: OwnSubject;
  rows: number;
  columns: (OwnColumn & { values: FeatureValue[] })[];
  /** The rows that match nothing, and the rows that match several functions. */
  unmatched: SkippedRow[];
  ambiguous: SkippedRow[];
  notices: Notice[];
}

export const MOST_COLUMNS = 200;
export const MOST_VALUES = 5_000_000;
const NAMED_ROWS = 10;

const WHERE_KNOWN: Record<OwnSubject, string> = {
  functions: 'Take the keys from the view functions. A qualname has no module, as in Class.method.',
  problems: 'Take problem_id from the view problems or results.',
  agents: 'Take agent from the view results. An agent is known once it has a run.',
};

function listed(rows: SkippedRow[]): string {
  const named = rows.slice(0, NAMED_ROWS).map(({ line, key }) => `\n  line ${line}: ${key.slice(0, 200)}`);
  return named.join('') + (rows.length > NAMED_ROWS ? `\n  and ${rows.length - NAMED_ROWS} more` : '');
}

async function checkNames(index: Connection, grid: TypedGrid, columns: number[]): Promise<void> {
  if (columns.length === 0)
    throw faultIn(grid.file, 'it has only key columns. Add a column with your values.');
  if (columns.length > MOST_COLUMNS || columns.length * grid.rows.length > MOST_VALUES)
    throw faultIn(
      grid.file,
      `it is past the limit of ${MOST_COLUMNS} columns or ${counted(MOST_VALUES, 'value')}. Import fewer columns.`,
    );
  checkDistinct(grid, columns);
  const extras = (await rowsOf<{ name: string }>(index, 'SELECT name FROM stored.extra_columns')).map(
    ({ name }) => name,
  );
  const names = columns.map((at) => columnName(grid.header[at] as string));
  for (const [taken, owner] of [
    [names.filter((name) => BUILT_IN_COLUMNS.has(name)), 'a built-in column'],
    [names.filter((name) => extras.includes(name)), 'a column of your results (in results.extra)'],
  ] as const) {
    if (taken.length)
      throw faultIn(
        grid.file,
        `${taken.length > 1 ? 'each of ' : ''}${someNames(taken, MOST_COLUMNS)} is already the name of ${owner}. Give your column another name, such as my_${taken[0]}, or leave it out.`,
      );
  }
}

export async function featureTable(
  index: Connection,
  grid: TypedGrid,
  decimal?: DecimalMark,
): Promise<FeatureTable> {
  if (grid.rows.length === 0) throw faultIn(grid.file, 'it has no rows.');
  const keys = keysOf(grid);
  const { subject } = keys;
  const positions = [...grid.header.keys()].filter(
    (at) => ![...keys.at.values()].includes(at) && !isUnnamed(grid.header[at] as string),
  );
  await checkNames(index, grid, positions);
  const read = readColumns(grid, positions, decimal);
  const keyIn = (row: number): string =>
    keys.required.map((key) => grid.rows[row]?.[keys.at.get(key) as number]).join(', ');
  const [unmatched, ambiguous, kept]: [SkippedRow[], SkippedRow[], Map<KnownSubject, number>] = [
    [],
    [],
    new Map(),
  ];
  for (const [row, [found, other]] of (await matchesOf(index, grid, keys)).entries()) {
    if (!found || other) {
      (found ? ambiguous : unmatched).push({ line: grid.lines[row] as number, key: keyIn(row) });
      continue;
    }
    const first = kept.get(found) ?? row;
    const differing = read.find(({ values }) => values[first] !== values[row]);
    if (differing)
      throw faultAt(
        grid,
        row,
        `this row and line ${grid.lines[first]} give different values of ${differing.name} for ${keyIn(row)}. Keep one of them.`,
      );
    kept.set(found, first);
  }
  const noun = subject.slice(0, -1);
  const skipped = [
    unmatched.length > 0 &&
      `${counted(unmatched.length, 'row matches', 'rows match')} no ${noun} in this workspace. ${WHERE_KNOWN[subject]}${listed(unmatched)}`,
    ambiguous.length > 0 &&
      `${counted(ambiguous.length, 'row matches', 'rows match')} several functions. To say which one you mean, add function_id, or add repo, path and start_line.${listed(ambiguous)}`,
  ].filter((message) => message !== false);
  if (kept.size === 0) throw faultIn(grid.file, `none of its rows can be used. ${skipped.join('\n')}\n`);
  return {
    subject,
    rows: grid.rows.length,
    columns: read.map(({ name, type, values }) => ({
      name,
      type,
      values: [...kept].map(([{ subject_id, source_id, code_hash }, row]) => ({
        subject_id,
        source_id,
        code_hash,
        value: values[row] ?? null,
      })),
    })),
    unmatched,
    ambiguous,
    notices: [
      ...skipped.map((message): Notice => ({ kind: 'left_out', message: `${grid.file}: ${message}` })),
      ...read.flatMap(({ note }): Notice[] =>
        note ? [{ kind: 'settings', message: `${grid.file}: ${note}` }] : [],
      ),
    ],
  };
}
