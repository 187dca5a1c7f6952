// The settings in which the two sides of a comparison differ. A gain may come from any of them.
import { rowsOf } from '../db/read.js';
import { type Notice, noticesOf } from './notices.js';
import { CONFIGURATION } from './solvers.js';
import type { Study } from './study.js';

export interface Difference {
  /** A column of `results`. */
  setting: string;
  /** Null where that side has no such setting. Several values are joined by commas. */
  a: string | null;
  b: string | null;
}

export type Settings = Record<string, string | null>;

export const COMPARED = ['agent', ...CONFIGURATION, 'served_model'];

/** A comparison is usually between agents, so we do not warn about the agent or the settings that follow from it. */
const EXPECTED = ['agent', 'served_model', 'harness'];

const VALUES = COMPARED.map(
  (name) => `string_agg(DISTINCT ${name}::TEXT, ', ' ORDER BY ${name}::TEXT) AS ${name}`,
).join(', ');

/** Compares the settings on the problems that both sides share. Call `pairUp` first. */
export async function differencesOf({ index }: Study): Promise<Difference[]> {
  const valuesIn = async (own: string, other: string): Promise<Settings> => {
    const [row = {}] = await rowsOf<Settings>(
      index,
      `SELECT ${VALUES} FROM ${own} WHERE problem_id IN (SELECT problem_id FROM ${other})`,
    );
    return row;
  };
  const [a, b] = [await valuesIn('side_a', 'side_b'), await valuesIn('side_b', 'side_a')];
  return COMPARED.filter((name) => a[name] !== b[name]).map((setting) => ({
    setting,
    a: a[setting] ?? null,
    b: b[setting] ?? null,
  }));
}

/**
 * The settings that differ among the `count` entrants of a ranking, in the order of their names. Call `commonResults`
 * first.
 */
export async function entrantSettings(
  { index }: Study,
  count: number,
): Promise<{ values: Settings[]; notices: Notice[] }> {
  const rows = await rowsOf<Settings>(
    index,
    `SELECT ${VALUES} FROM entrants SEMI JOIN (FROM placed WHERE sharers = ${count}) USING (entrant, problem_id)
     GROUP BY entrant ORDER BY entrant`,
  );
  const differing = COMPARED.filter((name) => new Set(rows.map((row) => row[name])).size > 1);
  const listed = differing.filter((name) => !EXPECTED.includes(name)).join(', ');
  return {
    values: rows.map((row) => Object.fromEntries(differing.map((name) => [name, row[name] ?? null]))),
    notices: noticesOf([
      'settings',
      listed !== '' && `The agents differ in ${listed}. Any of these may cause a difference in rank.`,
    ]),
  };
}

export function settingsNotices(differences: Difference[]): Notice[] {
  const others = differences.filter(({ setting }) => !EXPECTED.includes(setting));
  const listed = others
    .map(({ setting, a, b }) => `${setting} (${a ?? 'not set'} against ${b ?? 'not set'})`)
    .join(', ');
  return noticesOf([
    'settings',
    listed !== '' && `The two sides differ in ${listed}. Any of these may cause the difference.`,
  ]);
}
