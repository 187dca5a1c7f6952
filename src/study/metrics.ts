// The metrics that an analysis uses when the user names none.
import { sqlName } from '../db/connection.js';
import { rowsOf } from '../db/read.js';
import { BUG_METRICS } from '../difficulty/features/families.js';
import { asNumber, type Expression, expressionsIn, kindOf, type Relation } from './expressions.js';
import type { Results, Study } from './study.js';

const MAIN_METRICS = [
  'code_line_count',
  'cyclomatic',
  'cognitive',
  'halstead_volume',
  'in_degree',
  'out_degree',
  'harmonic',
  'pagerank',
  'betweenness',
];

const usualMetrics = (results: Results): string[] =>
  [...MAIN_METRICS, ...BUG_METRICS, ...results.extras].filter(
    (name) => kindOf(results.columns.get(name) ?? '') === 'number',
  );

/** Returns the columns that have more than one distinct value. */
export async function varying(relation: Relation, names: readonly string[]): Promise<string[]> {
  const tests = names.map((name) => `min(${sqlName(name)}) < max(${sqlName(name)})`);
  const [row] = await rowsOf<{ varies: (boolean | null)[] }>(
    relation.index,
    `SELECT [${tests.join(', ')}] AS varies FROM ${relation.name}`,
  );
  return names.filter((_, at) => row?.varies[at]);
}

/** Returns the metrics in `preferred` that vary. If none varies, returns the first `count` usual metrics that vary. */
export async function metricsToShow(study: Study, preferred: string[], count: number): Promise<string[]> {
  const present = preferred.filter((name) => study.columns.has(name));
  const main = await varying(study, present);
  return main.length ? main : (await varying(study, usualMetrics(study))).slice(0, count);
}

export async function metricsOf(
  study: Study,
  given: readonly string[] | undefined,
  flag: string,
): Promise<Expression[]> {
  return expressionsIn(study, given?.length ? given : await varying(study, usualMetrics(study)), flag);
}

/**
 * SQL for a metric's mean over a problem's attempts. If all attempts have the same value, we use that value exactly, so
 * that rounding cannot break ties.
 */
export function perProblem(metric: Expression): string {
  const value = asNumber(metric);
  return `CASE WHEN min(${value}) = max(${value}) THEN min(${value}) ELSE avg(${value}) END`;
}

export const NO_METRICS = 'the problems have no metrics that vary';
