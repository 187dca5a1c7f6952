// Turns raw features, which may be skewed, missing or text, into standardised columns for a linear model.
import { groupBy } from '../core/collections.js';
import { compareText } from '../core/hash.js';
import { ascending, deviation, isConstant, mean, quantile } from '../stats/moments.js';

/**
 * One input of a difficulty model: a feature's value, whether the value is missing, or whether it equals a given text.
 */
export interface Term {
  feature: string;
  kind: 'linear' | 'log' | 'missing' | 'level';
  level: string | null;
  /** A log term is ln(1 + value / unit). */
  unit: number;
  /** Values are clamped to this range, which is the range of the training data. */
  range: [number, number];
  mean: number;
  deviation: number;
  weight: number;
}

export type FeatureValue = number | string | null;
/** Columns by name, each with one value for each problem. */
export type Features = Record<string, readonly FeatureValue[]>;

/** A value (level) of a text feature gets its own term only if it occurs at least this often. */
const MIN_LEVEL_COUNT = 3;
const MAX_LEVELS = 60;

type Shape = Pick<Term, 'kind' | 'level' | 'unit' | 'range'>;

function encode({ kind, level, unit, range: [least, most] }: Shape, value: FeatureValue): number | null {
  if (kind === 'missing') return Number(value === null);
  if (kind === 'level') return Number(value === level);
  if (typeof value !== 'number') return null;
  const held = Math.min(most, Math.max(least, value));
  return kind === 'log' ? Math.log1p(held / unit) : held;
}

function shapesOf(values: readonly FeatureValue[]): Shape[] {
  const flag = (kind: 'missing' | 'level', level: string | null): Shape => ({
    kind,
    level,
    unit: 1,
    range: [0, 1],
  });
  const numbers = ascending(values.filter((value) => typeof value === 'number'));
  if (numbers.length === 0) {
    return [
      ...groupBy(
        values.filter((value) => typeof value === 'string'),
        String,
      ),
    ]
      .filter(([, same]) => same.length >= MIN_LEVEL_COUNT)
      .sort(([a, first], [b, second]) => second.length - first.length || compareText(a, b))
      .slice(0, MAX_LEVELS)
      .map(([level]) => flag('level', level));
  }
  const range: Shape['range'] = [numbers[0] as number, numbers.at(-1) as number];
  const [centre, spread] = [mean(numbers), deviation(numbers)];
  const isSkewed = range[0] >= 0 && mean(numbers.map((value) => ((value - centre) / spread) ** 3)) > 1;
  const unit = isSkewed ? Math.min(1, quantile(numbers.filter(Boolean), 0.5)) : 1;
  return [{ kind: isSkewed ? 'log' : 'linear', level: null, unit, range }, flag('missing', null)];
}

/** Returns the terms, all with weight 0. A feature that never varies gets no term. */
export function termsFor(features: Features): Term[] {
  return Object.entries(features).flatMap(([feature, values]) =>
    shapesOf(values).flatMap((shape) => {
      const encoded = values.map((value) => encode(shape, value)).filter((value) => value !== null);
      return isConstant(encoded)
        ? []
        : [{ feature, ...shape, mean: mean(encoded), deviation: deviation(encoded), weight: 0 }];
    }),
  );
}

/** The same term on the scale of these features, with a weight that has the same effect. Undefined if it never varies. */
export function rescaled(term: Term, features: Features): Term | undefined {
  const encoded = (features[term.feature] ?? [])
    .map((value) => encode(term, value))
    .filter((value) => value !== null);
  if (isConstant(encoded)) return undefined;
  const spread = deviation(encoded);
  return { ...term, mean: mean(encoded), deviation: spread, weight: (term.weight * spread) / term.deviation };
}

/** A missing value is replaced by the mean. */
export function columnOf(term: Term, features: Features): Float64Array {
  const values = features[term.feature] ?? [];
  const column = new Float64Array(values.length);
  values.forEach((value, row) => {
    column[row] = ((encode(term, value) ?? term.mean) - term.mean) / term.deviation;
  });
  return column;
}

export function featuresOfRows(features: Features, rows: readonly number[]): Features {
  return Object.fromEntries(
    Object.entries(features).map(([name, values]) => [name, rows.map((row) => values[row] ?? null)]),
  );
}
