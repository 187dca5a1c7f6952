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

export const COMPARED = ['agent', ...CONFIGURATION, 'served_model'];

/** Compares the settings on the problems that both sides share. Call `pairUp` first. */
export async function differencesOf({ index }: Study): Promise<Difference[]> {
  const valuesIn = async (own: string, other: string): Promise<Record<string, string | null>> => {
    const columns = COMPARED.map(
      (name) => `string_agg(DISTINCT ${name}::TEXT, ', ' ORDER BY ${name}::TEXT) AS ${name}`,
    );
    const [row = {}] = await rowsOf<Record<string, string | null>>(
      index,
      `SELECT ${columns.join(', ')} FROM ${own} WHERE problem_id IN (SELECT problem_id FROM ${other})`,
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
 * A comparison is usually between two agents, so we do not warn about the agent or the settings that follow from it.
 */
export function settingsNotices(differences: Difference[]): Notice[] {
  const others = differences.filter(({ setting }) => !['agent', 'served_model', 'harness'].includes(setting));
  const listed = others
    .map(({ setting, a, b }) => `${setting} (${a ?? 'not set'} against ${b ?? 'not set'})`)
    .join(', ');
  return noticesOf([
    'settings',
    listed !== '' && `The two sides differ in ${listed}. Any of these may cause the difference.`,
  ]);
}
