// A horizon is the value of x at which the chance of success crosses a level, such as 50%.
import { groupBy } from '../core/collections.js';
import { type CurveData, fitCurve, tooLittleData } from './curve.js';
import { t95, twoSidedT } from './distributions.js';
import { ascending } from './moments.js';
import { isReason, type Reason } from './reason.js';
import { correctionFor } from './sandwich.js';
import { bracket, isSeparated } from './separation.js';

/** Every number lies within the observed range of x. */
export interface Crossing {
  /** Null if the data only bound the horizon. */
  value: number | null;
  /** The bounds that replace `value`. One alone means that the horizon is outside the observed range. */
  at_least: number | null;
  at_most: number | null;
  /** The 95% interval. An end is null if it lies outside the observed range. */
  low: number | null;
  high: number | null;
  reason: string | null;
}

/** The change in the log odds of success when x grows by 1. */
export interface Slope {
  estimate: number;
  low: number;
  high: number;
  p: number;
}

export interface Horizons {
  /** `bracket` is for data that have no logistic fit, and it treats problems as independent. */
  method: 'fieller' | 'bracket' | null;
  /** True if success clearly becomes more likely as x grows. */
  is_rising: boolean;
  slope: Slope | Reason;
  /** One for each level. */
  crossings: Crossing[];
}

const UNKNOWN = { value: null, at_least: null, at_most: null, low: null, high: null, reason: null };
const NOT_FALLING = 'the rate does not fall as the metric grows, and does not clearly rise';

const without = ({ reason }: Reason, levels: readonly number[]): Horizons => ({
  method: null,
  is_rising: false,
  slope: { reason },
  crossings: levels.map(() => ({ ...UNKNOWN, reason })),
});

/** The last point on the way from `from` to `to` at which `holds` is true. Null if it is false at the start. */
function lastWhere(holds: (x: number) => boolean, from: number, to: number): number | null {
  if (!holds(from)) return null;
  if (holds(to)) return to;
  let [inside, outside] = [from, to];
  for (let step = 0; step < 60; step++) {
    const middle = (inside + outside) / 2;
    if (holds(middle)) inside = middle;
    else outside = middle;
  }
  return inside;
}

/** Assumes that the rate does not rise with x. */
function falling(data: CurveData, levels: readonly number[]): Horizons {
  const fit = fitCurve(data);
  if (isReason(fit)) {
    if (!isSeparated(data)) return without({ reason: NOT_FALLING }, levels);
    const crossings = levels.map((level) => ({ ...UNKNOWN, ...bracket(data, level) }));
    return { method: 'bracket', is_rising: false, slope: fit, crossings };
  }
  const { centre, spread, intercept, slope } = fit;
  const sorted = ascending(data.x);
  const [least, most] = [sorted[0] as number, sorted.at(-1) as number];
  const standard = (x: number): number => (x - centre) / spread;
  const targets = levels.map((level) => Math.log(level / (1 - level)));
  const estimates = targets.map((target) =>
    Math.max(least, Math.min(most, centre + (spread * (target - intercept)) / slope || centre)),
  );
  const clusters = [...groupBy(data.cluster.keys(), (row) => data.cluster[row]).values()];
  const errors = correctionFor(clusters.length).errors(fit, clusters, [
    [1, 0],
    [0, 1],
    [1, 1],
    ...estimates.map((x) => [1, standard(x)]),
  ]);
  const failure = errors.find(isReason);
  const [ofIntercept, ofSlope, ofSum, ...atEstimates] = errors.flatMap((one) => (isReason(one) ? [] : one));
  const [v0 = 0, v1 = 0, both = 0] = [ofIntercept, ofSlope, ofSum].map((one) => (one?.se ?? 0) ** 2);
  const errorAt = (z: number): number => Math.sqrt(Math.max(0, v0 + z * (both - v0 - v1) + z * z * v1));

  const crossings = targets.map((target, at): Crossing => {
    const excess = (x: number): number => intercept + slope * standard(x) - target;
    const [startsAbove, endsAbove] = [excess(least) >= 0, excess(most) > 0];
    if (!startsAbove && endsAbove) return { ...UNKNOWN, reason: NOT_FALLING };
    const estimate = !startsAbove
      ? { at_most: least }
      : endsAbove
        ? { at_least: most }
        : { value: estimates[at] as number };
    if (failure) return { ...UNKNOWN, ...estimate, ...failure };
    // Fieller's interval holds every x at which the fitted rate does not differ significantly from the level.
    const t = t95(atEstimates[at]?.df ?? 1);
    const margin = (x: number): number => t * errorAt(standard(x));
    const low = lastWhere((x) => excess(x) > margin(x), least, most);
    const high = lastWhere((x) => excess(x) < -margin(x), most, least);
    return { ...UNKNOWN, ...estimate, low, high };
  });
  const { se = 0, df = 1 } = ofSlope ?? {};
  const [low, high] = [(slope - t95(df) * se) / spread, (slope + t95(df) * se) / spread];
  const found = failure ?? { estimate: slope / spread, low, high, p: twoSidedT(slope / se, df) };
  return { method: 'fieller', is_rising: false, slope: found, crossings };
}

const negated = (x: number | null): number | null => (x === null ? null : 0 - x);

export function horizonsOf(data: CurveData, levels: readonly number[]): Horizons {
  const tooLittle = tooLittleData(data);
  if (tooLittle) return without(tooLittle, levels);
  const usual = falling(data, levels);
  const mirrored = { ...data, x: Float64Array.from(data.x, (x) => -x) };
  const risesClearly = (): boolean => {
    if (!isReason(usual.slope)) return usual.slope.low > 0;
    if (usual.method !== null || !isSeparated(mirrored)) return false;
    const { low, high } = bracket(mirrored, 0.5);
    return low !== null && high !== null;
  };
  if (!risesClearly()) return usual;
  const { method, slope, crossings } = falling(mirrored, levels);
  return {
    method,
    is_rising: true,
    slope: isReason(slope) ? slope : usual.slope,
    crossings: crossings.map(({ value, at_least, at_most, low, high, reason }) => ({
      value: negated(value),
      at_least: negated(at_most),
      at_most: negated(at_least),
      low: negated(high),
      high: negated(low),
      reason,
    })),
  };
}
