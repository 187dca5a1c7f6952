import { someNames } from '../core/wording.js';
import { rowsOf } from '../db/read.js';
import type { Study } from '../study/study.js';
import type { Canvas } from './figure.js';

/**
 * A sentence for the caption that names the agents which the figure lacks. It is empty, or starts with a space.
 * `series` is the SQL that named the series in `drawn`.
 */
export async function leftOutAgents(
  study: Study,
  { styles }: Canvas,
  drawn: readonly { series: string }[],
  why: string,
  series = 'solver_series',
): Promise<string> {
  const all = await rowsOf<{ name: string; own: string[] }>(
    study.index,
    `SELECT solver_series AS name, list(DISTINCT ${series}) AS own FROM ${study.attempts({ per: ['solver_series', '"run"'], isListed: true })} GROUP BY 1 ORDER BY 1`,
  );
  const shown = new Set(drawn.map((one) => one.series));
  const names = all.flatMap(({ name, own }) =>
    own.some((one) => shown.has(one)) ? [] : styles.agents.nameOf(name),
  );
  return names.length ? ` Not shown, ${why}: ${someNames(names, 3)}.` : '';
}
