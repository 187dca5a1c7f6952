// Quantile bins of a number, with about equally many problems in each bin. Tied values share a bin, so there can be
// fewer bins than the caller asked for.
import { groupBy, sum } from '../core/collections.js';
import { numbersOf } from '../db/read.js';
import type { Study } from './study.js';

export interface Bin {
  label: string;
  from: number;
  to: number;
  /** The median problem's value. */
  middle: number;
}

export interface Binning {
  /** SQL for the index of a row's bin in `bins`, or NULL. */
  sql: string;
  bins: Bin[];
  distinct: number;
}

/** Labels use three significant digits, or more if the ends of neighbouring bins would otherwise look the same. */
function labelled(bins: Omit<Bin, 'label'>[]): Bin[] {
  for (let digits = 3; ; digits++) {
    const shown = (value: number): string =>
      String(Number.isInteger(value) ? value : Number(value.toPrecision(digits)));
    if (digits < 17 && bins.some(({ from }, at) => at > 0 && shown(from) === shown(bins[at - 1]?.to ?? 0)))
      continue;
    return bins.map((bin) => ({
      ...bin,
      label: [...new Set([shown(bin.from), shown(bin.to)])].join(' to '),
    }));
  }
}

/**
 * SQL for the index of the first limit that the value is below, or else for the last bin. Each limit is cast from text
 * to DOUBLE, because DuckDB would read a plain literal as a DECIMAL.
 */
const caseOf = (value: string, test: string, limits: readonly number[]): string =>
  `CASE WHEN ${value} IS NULL THEN NULL ${limits.map((limit, at) => `WHEN ${value} ${test} '${limit}'::DOUBLE THEN ${at}`).join(' ')} ELSE ${limits.length} END`;

export async function quantileBins(study: Study, value: string, count: number): Promise<Binning> {
  const [values = [], problems = []] = await numbersOf(
    study.index,
    `SELECT v, count(*)::DOUBLE FROM (SELECT DISTINCT problem_id, ${value} AS v FROM study) WHERE v IS NOT NULL GROUP BY v ORDER BY v`,
  );
  const total = sum(problems);
  let below = 0;
  const ranked = Array.from(values, (v, at) => {
    const size = problems[at] as number;
    below += size;
    return { v, through: below, before: below - size, bin: Math.floor(((below - size / 2) * count) / total) };
  });
  const bins = [...groupBy(ranked, ({ bin }) => bin).values()].map((members) => {
    const [first, last] = [members[0], members.at(-1)] as [(typeof ranked)[number], (typeof ranked)[number]];
    const middle = members.find(({ through }) => 2 * through >= first.before + last.through) ?? last;
    return { from: first.v, to: last.v, middle: middle.v };
  });
  const limits = bins.slice(0, -1).map(({ to }) => to);
  return { sql: caseOf(value, '<=', limits), bins: labelled(bins), distinct: values.length };
}

/** Each edge belongs to the bin above it. */
export function binsAtEdges(
  value: string,
  edges: readonly number[],
): { sql: string; bins: { label: string }[] } {
  const labels = edges.map((edge, at) => (at === 0 ? `under ${edge}` : `${edges[at - 1]} to under ${edge}`));
  return {
    sql: caseOf(value, '<', edges),
    bins: [...labels, `${edges.at(-1)} or more`].map((label) => ({ label })),
  };
}
