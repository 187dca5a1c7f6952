import { checkWhole, flagOf } from '../../core/checks.js';
import { mapValues } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import type { Connection } from '../../db/connection.js';
import { type AgentList, type AgentOptions, openChosen } from '../../study/agent-list.js';
import { NO_ATTEMPTS, orWithoutAttempts } from '../../study/corpus/corpus.js';
import type { Description, MetricCorrelations } from '../../study/corpus/description.js';
import type { CorrelationRow } from '../../study/correlate.js';
import type { Curve, Scale } from '../../study/curves.js';
import { expressionIn } from '../../study/expressions.js';
import type { HorizonTable } from '../../study/horizons.js';
import { metricsOf, NO_METRICS } from '../../study/metrics.js';
import { messagesOf, type Notice, noticesOf } from '../../study/notices.js';
import { openResults } from '../../study/open-study.js';
import {
  type GroupOptions,
  passRates,
  type RateTable,
  solveRates,
  submissionRates,
} from '../../study/rate-table.js';
import type { Regression, RegressionOptions } from '../../study/regress.js';
import type { Results, Study } from '../../study/study.js';
import { weighted } from '../../study/weights.js';
import { type StudyOptions, withStageIndex } from '../with-study.js';
import { describeIn, optionOfAttempts } from './describe.js';

/** At most one of `passAt`, `bySubmission`, `regress`, `correlate` and `curve`. An empty list takes the defaults. */
export interface StatsOptions
  extends StudyOptions,
    AgentOptions,
    GroupOptions,
    Omit<RegressionOptions, 'features'> {
  /** The values of k for pass@k. */
  passAt?: readonly number[] | undefined;
  /** Values of N for the table of problems that were solved within N submissions. */
  bySubmission?: readonly number[] | undefined;
  /** The features of a logistic regression. */
  regress?: readonly string[] | undefined;
  /** The metrics of the Pearson and Spearman matrices. */
  correlate?: readonly string[] | undefined;
  /** The metric of each solver's logistic curve, slope and horizons. */
  curve?: string | undefined;
  /** Estimates each rate on the whole pool that the set was drawn from, with the sampling weights. */
  weighted?: boolean | undefined;
  /** For the bootstrap. Default 0. */
  seed?: number | undefined;
}

export type StatsResult =
  | ({ kind: 'solve_rate' | 'pass_at_k' | 'by_submission' } & RateTable)
  | ({ kind: 'regression' } & Regression)
  | { kind: 'correlations'; rows: CorrelationRow[]; reason: string | null; notices: Notice[] }
  | ({ kind: 'curves'; metric: string; scale: Scale; curves: Curve[] } & HorizonTable)
  | Description
  | MetricCorrelations;

/** Refuses a flag that would have no effect, because the user would think that the flag had been applied. */
function checkFlags(options: StatsOptions): void {
  const given = (...names: (keyof StatsOptions)[]): string[] =>
    names.filter((name) => options[name] !== undefined).map(flagOf);
  const tables = given('passAt', 'bySubmission', 'regress', 'correlate', 'curve');
  if (tables.length > 1)
    throw new InputError(`${tables.join(' and ')} ask for different tables. Give one at a time.`);
  const [[model], [grouping], [tuning]] = [
    given('regress', 'correlate', 'curve'),
    given('by', 'bins', 'edges'),
    given('interactions', 'effects'),
  ];
  if (model && grouping)
    throw new InputError(`${grouping} does not apply to ${model}. Narrow the attempts with --where.`);
  if (model && options.weighted)
    throw new InputError(`--weighted applies to rates, and not to ${model}. Give only one of them.`);
  if (tuning && options.regress === undefined)
    throw new InputError(`${tuning} applies to a regression. Add --regress.`);
  if (options.seed !== undefined && options.curve === undefined)
    throw new InputError('--seed is for the bootstrap of --curve. Nothing else in stats is random.');
}

async function tableOf(study: Study, options: StatsOptions): Promise<StatsResult> {
  if (options.passAt) return { kind: 'pass_at_k', ...(await passRates(study, options, options.passAt)) };
  if (options.bySubmission)
    return { kind: 'by_submission', ...(await submissionRates(study, options, options.bySubmission)) };
  if (options.regress) {
    const { regress } = await import('../../study/regress.js');
    return { kind: 'regression', ...(await regress(study, { ...options, features: options.regress })) };
  }
  if (options.correlate) {
    const metrics = await metricsOf(study, options.correlate, '--correlate');
    if (metrics.length === 0) return { kind: 'correlations', rows: [], reason: NO_METRICS, notices: [] };
    return {
      kind: 'correlations',
      reason: null,
      ...(await (await import('../../study/correlate.js')).correlate(study, metrics)),
    };
  }
  if (options.curve === undefined) return { kind: 'solve_rate', ...(await solveRates(study, options)) };
  const metric = await expressionIn(study, options.curve, '--curve');
  const seed = checkWhole(options.seed, '--seed', 0) ?? 0;
  const { curvesOf, samplesAgainst } = await import('../../study/curves.js');
  const { horizonTable } = await import('../../study/horizons.js');
  const samples = await samplesAgainst(study, metric);
  const about = { metric: metric.name, scale: samples.scale };
  return { kind: 'curves', ...about, ...horizonTable(samples), curves: curvesOf(samples, seed) };
}

/** Puts the rows of every list in the user's order, and gives them the user's names for agents and solvers. */
function withAgentNames(result: StatsResult, agents: AgentList): StatsResult {
  if (agents.labels.size === 0 && agents.ordered.length === 0) return result;
  type Row = Record<string, unknown>;
  const renamed = (row: Row): Row =>
    mapValues(row, (value, key) =>
      /^(agent|solver)$/.test(key) && typeof value === 'string' ? agents.nameOf(value) : value,
    );
  const lists = mapValues(result as unknown as Record<string, Row[]>, (rows, key) =>
    /^(rows|curves|slopes|horizons)$/.test(key)
      ? agents.inOrder(rows, (row) => String(row.solver ?? row.agent ?? '')).map(renamed)
      : rows,
  );
  const key = agents.keyFor(messagesOf(result.notices).join(' '));
  return {
    ...(lists as unknown as StatsResult),
    notices: [...result.notices, ...noticesOf(['filter', key])],
  };
}

/** A caller that makes many tables on one connection passes `open`, to open the results once. */
export async function statsIn(
  index: Connection,
  options: StatsOptions,
  open: (index: Connection) => Promise<Results> = openResults,
): Promise<StatsResult> {
  checkFlags(options);
  const withAttempts = async (): Promise<StatsResult> => {
    const { study: plain, agents } = await openChosen(await open(index), options);
    const study = options.weighted ? await weighted(plain, options) : plain;
    const result = await tableOf(study, options);
    return withAgentNames({ ...result, notices: [...study.notices, ...result.notices] }, agents);
  };
  const without = async (): Promise<StatsResult> => {
    const result = await describeIn(index, options);
    return { ...result, notices: [NO_ATTEMPTS, ...result.notices] };
  };
  return orWithoutAttempts(index, options, withAttempts, optionOfAttempts(options) ? undefined : without);
}

/** Without attempts, plain `stats` and `correlate` describe the code. The result then has a `kind` of its own. */
export async function stats(options: StatsOptions): Promise<StatsResult> {
  checkFlags(options);
  return withStageIndex(options, (index) => statsIn(index, options));
}
