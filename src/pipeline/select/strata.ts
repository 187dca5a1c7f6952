// Seeded, stratified sampling of a query's rows.
import { groupBy } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { seededOrder } from '../../core/random.js';
import type { Value } from '../../core/table.js';
import type { Cell } from '../../schema/set.js';
import { type Axis, axisOf, type Binning } from './bins.js';
import { draw, type Limits, weightsOf } from './draw.js';

export interface SamplingUnit {
  id: string;
  repo: string;
  /** One for each column to stratify on. */
  values: Value[];
}

export interface Sampling {
  stratify: string[];
  /** One for each of those columns. */
  bins: Binning[];
  perBin: number | undefined;
  /** The most to take in all. */
  count?: number | undefined;
  maxPerRepo: number | undefined;
  seed: number;
}

/** Where a row is in the grid, and how many rows of the query it stands for if it is used. */
export interface Placement {
  stratum: string | null;
  weight: number;
}

export interface StratifiedSample {
  /** By id. */
  chosen: Map<string, Placement>;
  /** The rows that are in a cell but were not chosen, in seeded order. */
  passedOver: Map<string, Placement>;
  cells: Cell[];
}

const MOST_CELLS = 10_000;

export function axesOf(units: SamplingUnit[], { stratify, bins }: Sampling): Axis[] {
  const axes = stratify.map((column, at) =>
    axisOf(
      column,
      units.map((unit) => unit.values[at] ?? null),
      bins[at] as Binning,
    ),
  );
  const cells = axes.reduce((count, { labels }) => count * labels.length, 1);
  if (cells > MOST_CELLS)
    throw new InputError(
      `The grid would have ${cells} cells, and the limit is ${MOST_CELLS}. Use fewer bins or fewer columns.`,
    );
  return axes;
}

/** Undefined outside the grid. */
export function stratumOf(unit: SamplingUnit, axes: Axis[]): string | null | undefined {
  const bins = axes.map((axis, at) => axis.labelOf(unit.values[at] ?? null));
  return bins.includes(undefined) ? undefined : bins.join(', ') || null;
}

/** Every cell in order. The last column changes fastest. */
export const gridOf = (axes: Axis[]): Pick<Cell, 'stratum' | 'bins'>[] =>
  axes
    .reduce<string[][]>(
      (grid, { labels }) => grid.flatMap((bins) => labels.map((label) => [...bins, label])),
      [[]],
    )
    .map((bins) => ({ stratum: bins.join(', ') || null, bins }));

export const limitsOf = ({ perBin, count, maxPerRepo }: Sampling, axes: Axis[]): Limits => ({
  perCell: gridOf(axes).map(() => perBin ?? Number.POSITIVE_INFINITY),
  total: count ?? Number.POSITIVE_INFINITY,
  perRepo: maxPerRepo ?? Number.POSITIVE_INFINITY,
});

export function sample(
  units: SamplingUnit[],
  sampling: Sampling,
  axes = axesOf(units, sampling),
  limits = limitsOf(sampling, axes),
): StratifiedSample {
  const ordered = seededOrder(units, sampling.seed, (unit) => unit.id).flatMap((unit) => {
    const stratum = stratumOf(unit, axes);
    return stratum === undefined ? [] : [{ ...unit, stratum }];
  });
  const [grid, members] = [gridOf(axes), groupBy(ordered, (unit) => unit.stratum)];
  const rows = grid.map(({ stratum }) => members.get(stratum) ?? []);
  const taken = draw(rows, limits);
  const weights = weightsOf(rows, taken, limits);
  const cellOf = new Map(grid.map(({ stratum }, at) => [stratum, at]));
  const placed = (some: typeof ordered): Map<string, Placement> =>
    new Map(
      some.map(({ id, repo, stratum }) => [id, { stratum, weight: weights(cellOf.get(stratum) ?? 0, repo) }]),
    );
  const chosen = placed(taken.flat());
  const evenShare = Math.floor(limits.total / grid.length);
  return {
    chosen,
    passedOver: placed(ordered.filter(({ id }) => !chosen.has(id))),
    cells: grid.map((cell, at) => {
      const [selected, asked] = [taken[at]?.length ?? 0, Math.min(limits.perCell[at] ?? 0, evenShare)];
      const is_thin = selected === 0 || (Number.isFinite(asked) && selected < asked);
      return { ...cell, available: rows[at]?.length ?? 0, selected, is_thin };
    }),
  };
}
