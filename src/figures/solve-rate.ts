// Solve rate against a difficulty percentile: one query, and one spec.
import type { TopLevelSpec } from 'vega-lite';
import type { Connection } from '../db/connection.js';
import { rowsOf } from '../db/read.js';
import { wilson } from '../stats/wilson.js';
import { seriesStyles } from './theme.js';

export const MEASURES = {
  difficulty: 'Difficulty (percentile)',
  local_difficulty: 'Local difficulty: size (percentile)',
  system_difficulty: 'System difficulty: centrality (percentile)',
} as const;

export type Measure = keyof typeof MEASURES;
export const BINS = 5;

export interface SolveRate {
  run: string;
  /** From 0. */
  bin: number;
  problems: number;
  rate: number;
  low: number;
  high: number;
}

/** Samples of one problem are not independent, so each problem counts once, with its mean. Errors are left out. */
export async function solveRates(index: Connection, set: string, measure: Measure): Promise<SolveRate[]> {
  const rows = await rowsOf<Omit<SolveRate, 'low' | 'high'>>(
    index,
    `SELECT run, bin, count(*) AS problems, avg(rate) AS rate
     FROM (
       SELECT run, problem_id, least(floor(${measure} * ${BINS}), ${BINS - 1}) AS bin, avg(solved::INT) AS rate
       FROM results WHERE set_name = $set AND status = 'graded' GROUP BY ALL
     ) GROUP BY ALL ORDER BY run, bin`,
    { set },
  );
  return rows.map((row) => ({ ...row, ...wilson(row.rate, row.problems) }));
}

export function solveRateSpec(
  rates: SolveRate[],
  measure: Measure,
  size: { width: number; height: number; legend: boolean },
): TopLevelSpec {
  const runs = [...new Set(rates.map(({ run }) => run))];
  const { colours, shapes } = seriesStyles(runs);
  // Runs stand side by side in each bin, so that their intervals do not hide one another.
  const step = Math.min(0.1, 0.7 / runs.length);
  const values = rates.map((row) => ({
    ...row,
    x: (row.bin + 0.5 + (runs.indexOf(row.run) - (runs.length - 1) / 2) * step) / BINS,
  }));
  const legend = size.legend ? { title: null } : null;
  const y = {
    type: 'quantitative',
    scale: { domain: [0, 1] as number[] },
    axis: { title: 'Solve rate', format: '.0%', tickCount: 5, offset: 6 },
  } as const;
  return {
    width: size.width,
    height: size.height,
    description: `Solve rate against ${MEASURES[measure]}`,
    data: { values },
    encoding: {
      x: {
        field: 'x',
        type: 'quantitative',
        scale: { domain: [0, 1] },
        axis: {
          title: MEASURES[measure],
          values: Array.from({ length: BINS + 1 }, (_, edge) => edge / BINS),
          format: '.1f',
          offset: 10,
        },
      },
      color: { field: 'run', type: 'nominal', scale: { domain: runs, range: colours }, legend },
    },
    layer: [
      {
        mark: { type: 'rule', strokeWidth: 1.5, opacity: 0.45 },
        encoding: { y: { field: 'low', ...y }, y2: { field: 'high' } },
      },
      { mark: { type: 'line', strokeWidth: 2 }, encoding: { y: { field: 'rate', ...y } } },
      {
        mark: { type: 'point', filled: true, size: 70, opacity: 1 },
        encoding: {
          y: { field: 'rate', ...y },
          shape: { field: 'run', type: 'nominal', scale: { domain: runs, range: shapes }, legend },
        },
      },
    ],
  };
}
