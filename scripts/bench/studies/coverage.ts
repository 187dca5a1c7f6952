// How often each 95% interval holds the true value, over seeded simulations. The tests use this too.
import { groupBy } from '../../../src/core/collections.js';
import { fitRasch } from '../../../src/difficulty/irt.js';
import { clusteredMean } from '../../../src/stats/clustered-mean.js';
import { logisticCurve } from '../../../src/stats/curve.js';
import { logistic, normalTail, t95, Z_95 } from '../../../src/stats/distributions.js';
import { generator } from '../../../src/stats/generator.js';
import { horizonsOf } from '../../../src/stats/horizon.js';
import { emptyDesign, fitLogistic } from '../../../src/stats/logistic.js';
import { mean } from '../../../src/stats/moments.js';
import { differenceInterval } from '../../../src/stats/paired.js';
import { estimateRate, sumsOf } from '../../../src/stats/rate.js';
import { isReason } from '../../../src/stats/reason.js';
import { cr2 } from '../../../src/stats/sandwich.js';
import { normals } from './simulated.js';
import { weightedTrial } from './weighted.js';

interface Luck {
  uniform(): number;
  normal(): number;
}

/** One simulated study: whether its interval held the truth. Having no interval is a miss. */
type Trial = (luck: Luck) => boolean;

const EQUAL = Array.from({ length: 10 }, () => 30);
/** As lopsided as SWE-bench Verified, where one repository has nearly half of the tasks. */
const UNEQUAL = [138, 45, 27, 21, 18, 15, 12, 12, 6, 6];

const times = <T>(count: number, make: (at: number) => T): T[] =>
  Array.from({ length: count }, (_, at) => make(at));
const holds = (low: number | null, truth: number, high: number | null): boolean =>
  low !== null && high !== null && low <= truth && truth <= high;

/** The mean of logistic(centre + spread * Z), by quadrature. */
const marginal = (centre: number, spread: number): number =>
  times(121, (at) => (at - 60) / 10).reduce(
    (total, z) =>
      total + (logistic(centre + spread * z) * Math.exp((-z * z) / 2)) / 10 / Math.sqrt(2 * Math.PI),
    0,
  );

const wilsonTrial =
  (samples: number): Trial =>
  ({ uniform, normal }) => {
    const centre = 3 * uniform() - 2;
    const means = times(100, () => {
      const chance = logistic(centre + 1.5 * normal());
      return mean(times(samples, () => Number(uniform() < chance)));
    });
    const { low, high } = estimateRate([sumsOf(null, means)], 100 * samples);
    return holds(low, marginal(centre, 1.5), high);
  };

const repoTrial =
  (sizes: number[], spread: number, interval: 'wilson' | 'clustered'): Trial =>
  ({ uniform, normal }) => {
    const repos = sizes.map((size, repo) => {
      const chance = logistic(-0.5 + spread * normal());
      return sumsOf(
        String(repo),
        times(size, () => Number(uniform() < chance)),
      );
    });
    const rate = estimateRate(repos, 300);
    const truth = marginal(-0.5, spread);
    return interval === 'wilson'
      ? holds(rate.low, truth, rate.high)
      : holds(rate.clustered_low, truth, rate.clustered_high);
  };

const differences = ({ uniform, normal }: Luck, count: number, gain: number): number[] =>
  times(count, () => {
    const ease = 1.5 * normal();
    return Number(uniform() < logistic(ease + gain)) - Number(uniform() < logistic(ease));
  });

const differenceTrial: Trial = (luck) => {
  const { low, high } = differenceInterval(differences(luck, 100, 0.5));
  return holds(low, marginal(0.5, 1.5) - 0.5, high);
};

const clusteredDifferenceTrial: Trial = (luck) => {
  const error = clusteredMean(
    EQUAL.map((size) => ({ size, total: size * mean(differences(luck, size, 0.5 + 0.8 * luck.normal())) })),
  );
  return (
    !isReason(error) &&
    Math.abs(error.mean - (marginal(0.5, Math.hypot(1.5, 0.8)) - 0.5)) <= t95(error.df) * error.se
  );
};

/** Repositories differ in their feature and in their luck. A Gaussian copula keeps the margin exactly logistic. */
function clusteredOutcomes(
  { normal }: Luck,
  sizes: number[],
  slope = -0.7,
): Record<'x' | 'successes' | 'trials' | 'cluster' | 'problem', number[]> {
  const rows = sizes.flatMap((size, cluster) => {
    const [shift, luck] = [normal(), normal()];
    return times(size, () => {
      const x = 0.5 * shift + 0.87 * normal();
      return {
        x,
        cluster,
        solved: Number(normalTail(Math.sqrt(0.15) * luck + Math.sqrt(0.85) * normal()) < logistic(slope * x)),
      };
    });
  });
  return {
    x: rows.map(({ x }) => x),
    successes: rows.map(({ solved }) => solved),
    trials: rows.map(() => 1),
    problem: [...rows.keys()],
    cluster: rows.map(({ cluster }) => cluster),
  };
}

const slopeTrial =
  (sizes: number[]): Trial =>
  (luck) => {
    const { x, successes, trials, cluster } = clusteredOutcomes(luck, sizes);
    const design = emptyDesign(2, 2, trials, successes);
    design.columns.set(x.flatMap(() => [0, 1]));
    design.values.set(x.flatMap((value) => [1, value]));
    const fit = fitLogistic(design);
    if (fit.outcome !== 'fitted') return false;
    const [error] = cr2(
      { ...fit, design },
      [...groupBy(cluster.keys(), (row) => cluster[row]).values()],
      [1],
    );
    return (
      error !== undefined &&
      !isReason(error) &&
      Math.abs((fit.coefficients[1] as number) + 0.7) <= t95(error.df) * error.se
    );
  };

const bandTrial =
  (sizes: number[]): Trial =>
  (luck) => {
    const at = 2 * luck.uniform() - 1;
    const curve = logisticCurve(clusteredOutcomes(luck, sizes), [at], Math.floor(1e9 * luck.uniform()));
    return !isReason(curve) && holds(curve[0]?.low ?? null, logistic(-0.7 * at), curve[0]?.high ?? null);
  };

/** An open end holds every value on its side. */
const horizonTrial =
  (sizes: number[], level: number, slope: number): Trial =>
  (luck) => {
    const [crossing] = horizonsOf(clusteredOutcomes(luck, sizes, slope), [level]).crossings;
    const truth = Math.log(level / (1 - level)) / slope;
    return crossing?.reason === null && holds(crossing.low ?? -Infinity, truth, crossing.high ?? Infinity);
  };

const raschTrial: Trial = ({ uniform, normal }) => {
  const [ability, difficulty] = [times(20, () => 1.5 * normal()), times(30, () => 1.5 * normal())];
  const fit = fitRasch({
    solvers: 20,
    problems: 30,
    starts: Int32Array.from(times(31, (problem) => 20 * problem)),
    solver: Int32Array.from(times(600, (cell) => cell % 20)),
    trials: new Float64Array(600).fill(1),
    successes: Float64Array.from(
      difficulty.flatMap((b) => ability.map((theta) => Number(uniform() < logistic(theta - b)))),
    ),
  });
  return (
    Math.abs((fit.difficulty[0] as number) - (difficulty[0] as number)) <=
    Z_95 * (fit.errors().difficulty[0] as number)
  );
};

export const TRIALS: Record<string, Trial> = {
  'Wilson, 100 problems': wilsonTrial(1),
  'Wilson, 100 problems of 5 samples': wilsonTrial(5),
  'Clustered rate, 10 equal repositories': repoTrial(EQUAL, 0.7, 'clustered'),
  'Clustered rate, 10 lopsided repositories': repoTrial(UNEQUAL, 0.7, 'clustered'),
  'Clustered rate, 10 repositories that are alike': repoTrial(EQUAL, 0, 'clustered'),
  'Paired difference, 100 problems': differenceTrial,
  'Clustered difference, 10 equal repositories': clusteredDifferenceTrial,
  'Regression slope, 10 equal repositories': slopeTrial(EQUAL),
  'Regression slope, 10 lopsided repositories': slopeTrial(UNEQUAL),
  'Bootstrap band, 10 equal repositories': bandTrial(EQUAL),
  'Bootstrap band, 10 lopsided repositories': bandTrial(UNEQUAL),
  '50% horizon, 10 equal repositories': horizonTrial(EQUAL, 0.5, -1.2),
  '80% horizon, 10 lopsided repositories': horizonTrial(UNEQUAL, 0.8, -1.2),
  'Weighted rate, 4 cells of 25': weightedTrial({ perCell: 25 }),
  'Weighted rate, 4 cells of 10, with refills': weightedTrial({ perCell: 10, rejects: true }),
  'Weighted rate, 4 cells of 10, at most 6 from a repository': weightedTrial({ perCell: 10, perRepo: 6 }),
  'Weighted rate near 95%, 4 cells of 10': weightedTrial({ perCell: 10, ability: 3 }),
  'Rasch difficulty, 20 agents': raschTrial,
};

/** Most of these studies have no logistic fit, and the bracket that replaces it is cautious. */
export const SEPARATED: Trial = horizonTrial(
  times(40, () => 1),
  0.5,
  -30,
);

/** What the clustered interval is for, and the proof that the simulation can show a failure. */
export const IGNORING_REPOS: Trial = repoTrial(EQUAL, 0.7, 'wilson');

export function coverage(trial: Trial, repeats: number): number {
  const uniform = generator(1);
  const luck = { uniform, normal: normals(uniform) };
  return mean(times(repeats, () => Number(trial(luck))));
}
