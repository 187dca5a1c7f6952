import { groupBy, sum } from '../core/collections.js';
import { counted } from '../core/wording.js';
import { mean } from '../stats/moments.js';
import {
  differenceIntervals,
  MIN_PAIRS,
  type PairedIntervals,
  pairsNeeded,
  signFlipTest,
} from '../stats/paired.js';
import { estimateRate, type Rate, sumsOf } from '../stats/rate.js';
import { contrastMetrics, type MetricContrast } from './gains.js';
import { metricsOf } from './metrics.js';
import { type Notice, type NoticeIf, noticesOf } from './notices.js';
import {
  differenceBounds,
  differenceOn,
  type Pair,
  pairUp,
  type SideCensus,
  sharedAttempts,
} from './pairs.js';
import { type Difference, differencesOf, settingsNotices } from './settings.js';
import { checkCountable, type Study, type StudyFilters } from './study.js';

export interface Comparison extends Omit<StudyFilters, 'pooled'> {
  /** The baseline: a run or an agent. */
  a: string;
  /** The candidate: the run or agent to compare with the baseline. */
  b: string;
  /** The metrics by which to compare the problems that each side solves. Default: the main metrics. */
  metrics?: readonly string[] | undefined;
}

/** One side's results on the shared problems. `errors` and `flaky` also count the problems that are not shared. */
export interface Side extends Rate {
  name: string;
  attempts: number;
  solved: number;
  /** The number of solved attempts that have a flag. Null for imported attempts. */
  flagged: number | null;
  errors: number;
  flaky: number;
  /** Problems that only this side tried. */
  unshared: number;
  /** US dollars. Null unless every paired attempt has a cost. */
  cost: number | null;
  cost_per_solve: number | null;
}

export interface CompareResult {
  a: Side;
  b: Side;
  /** Every setting in which the two differ. */
  settings: Difference[];
  /** Shared problems. */
  pairs: number;
  /**
   * The number of problems on which A did better, and on which B did better. With one sample, these are the discordant
   * pairs.
   */
  only_a: number;
  only_b: number;
  /** B's rate minus A's rate, with its 95% intervals. */
  difference: {
    estimate: number;
    /** The estimate if every error had favoured A, and if every error had favoured B. Null if there are no errors. */
    lowest: number | null;
    highest: number | null;
  } & PairedIntervals;
  test: 'exact McNemar' | 'exact sign-flip' | 'approximate sign-flip';
  p: number;
  verdict:
    | 'insufficient evidence'
    | 'no significant difference'
    | 'significant improvement'
    | 'significant regression';
  /** The shared problems needed to detect the observed difference with 80% power. Null if the difference is 0. */
  pairs_needed: number | null;
  /** B's output tokens divided by A's. Null if output tokens are not reported. */
  output_token_inflation: number | null;
  gains: MetricContrast[];
  notices: Notice[];
}

function sideOf(name: string, side: 'a' | 'b', pairs: Pair[], census: SideCensus): Side {
  const rateOn = (pair: Pair): number => pair[side].solved / pair.samples;
  const repos = [...groupBy(pairs, ({ repo }) => repo)].map(([repo, own]) => sumsOf(repo, own.map(rateOn)));
  const attempts = sum(pairs.map(({ samples }) => samples));
  const solved = sum(pairs.map((pair) => pair[side].solved));
  const flagged = pairs.flatMap((pair) => pair[side].flagged ?? []);
  const costs = pairs.map((pair) => pair[side].cost);
  const cost = costs.includes(null) ? null : sum(costs as number[]);
  return {
    name,
    attempts,
    solved,
    flagged: flagged.length ? sum(flagged) : null,
    errors: census.errors,
    flaky: census.flaky,
    unshared: census.problems - pairs.length,
    ...estimateRate(repos, attempts),
    cost,
    cost_per_solve: cost !== null && solved > 0 ? cost / solved : null,
  };
}

export const testName = (isSingle: boolean, isExact: boolean): CompareResult['test'] =>
  isSingle ? 'exact McNemar' : isExact ? 'exact sign-flip' : 'approximate sign-flip';

function verdictOf(pairs: number, p: number, difference: number): CompareResult['verdict'] {
  if (pairs < MIN_PAIRS) return 'insufficient evidence';
  if (p >= 0.05) return 'no significant difference';
  return difference > 0 ? 'significant improvement' : 'significant regression';
}

export async function compareIn(
  study: Study,
  options: Pick<Comparison, 'a' | 'b' | 'metrics'>,
): Promise<CompareResult> {
  checkCountable(study, 'A paired test');
  const metrics = await metricsOf(study, options.metrics, '--metrics');
  const { pairs, ...census } = await pairUp(study, [options.a, options.b], metrics);
  const [a, b] = [sideOf(options.a, 'a', pairs, census.a), sideOf(options.b, 'b', pairs, census.b)];
  const differences = pairs.map(differenceOn);
  const estimate = mean(differences);
  const { p, exact } = signFlipTest(differences);
  const intervals = differenceIntervals(differences, [
    ...groupBy([...pairs.keys()], (at) => pairs[at]?.repo ?? null),
  ]);
  const tokensOf = (side: 'a' | 'b'): number => sum(pairs.map((pair) => pair[side].output_tokens ?? 0));
  const verdict = verdictOf(pairs.length, p, estimate);
  const isSingle = pairs.every(({ samples }) => samples === 1);
  const settings = await differencesOf(study);
  const unused = (await sharedAttempts(study)) - a.attempts - b.attempts;
  const notices = noticesOf(
    [
      'samples',
      (!isSingle || unused > 0) &&
        `Repeated samples are averaged for each side and problem. On each problem, both sides use the same number of samples, starting from the first${unused ? `, which leaves out ${counted(unused, 'attempt')}` : ''}.`,
    ],
    ...[a, b].map(
      ({ name, unshared }): NoticeIf => [
        'left_out',
        unshared > 0 && `${counted(unshared, 'problem')} left out, because only ${name} has a grade there.`,
      ],
    ),
    [
      'weak_evidence',
      verdict.startsWith('significant') &&
        (intervals.clustered_low ?? 0) < 0 &&
        (intervals.clustered_high ?? 0) > 0 &&
        'The interval clustered by repository includes 0, so the difference may not hold for other repositories.',
    ],
  );
  return {
    a,
    b,
    settings,
    pairs: pairs.length,
    only_a: differences.filter((value) => value < 0).length,
    only_b: differences.filter((value) => value > 0).length,
    difference: {
      estimate,
      ...(await differenceBounds(study)),
      ...intervals,
    },
    test: testName(isSingle, exact),
    p,
    verdict,
    pairs_needed: pairsNeeded(differences),
    output_token_inflation: tokensOf('a') > 0 ? tokensOf('b') / tokensOf('a') : null,
    gains: contrastMetrics(pairs, metrics),
    notices: [...settingsNotices(settings), ...notices],
  };
}
