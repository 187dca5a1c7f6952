// Seeded, stratified sampling of a query's rows.
import { groupBy } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { seededOrder } from '../../core/random.js';
import type { Value } from '../../core/table.js';
import { type Axis, axisOf, type Binning } from './bins.js';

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
  maxPerRepo: number | undefined;
  seed: number;
}

export interface Stratum {
  stratum: string | null;
  /** Its bin in each column. */
  bins: string[];
  available: number;
  selected: number;
  /** True if the cell is empty, or has fewer rows than --per-bin asked for. */
  is_thin: boolean;
}

export interface StratifiedSample {
  /** The stratum of each id. */
  chosen: Map<string, string | null>;
  /** The stratum of each id that is in a cell but was not chosen, in seeded order. */
  passedOver: Map<string, string | null>;
  cells: Stratum[];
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
      `The grid would have ${cells} cells, and the limit is ${MOST_CELLS}. Use fewer bins.`,
    );
  return axes;
}

/** Undefined outside the grid. */
export function stratumOf(unit: SamplingUnit, axes: Axis[]): string | null | undefined {
  const bins = axes.map((axis, at) => axis.labelOf(unit.values[at] ?? null));
  return bins.includes(undefined) ? undefined : bins.join(', ') || null;
}

/** The cells take one row each in turn, so that --max-per-repo reduces all cells evenly. */
export function sample(
  units: SamplingUnit[],
  sampling: Sampling,
  axes = axesOf(units, sampling),
): StratifiedSample {
  const { perBin = Number.POSITIVE_INFINITY, maxPerRepo = Number.POSITIVE_INFINITY } = sampling;
  const ordered = seededOrder(units, sampling.seed, (unit) => unit.id).flatMap((unit) => {
    const stratum = stratumOf(unit, axes);
    return stratum === undefined ? [] : [{ ...unit, stratum }];
  });
  const members = groupBy(ordered, (unit) => unit.stratum);
  const cells = axes
    .reduce<string[][]>(
      (grid, { labels }) => grid.flatMap((bins) => labels.map((label) => [...bins, label])),
      [[]],
    )
    .map((bins) => {
      const stratum = bins.join(', ') || null;
      const waiting = members.get(stratum)?.toReversed() ?? [];
      return { stratum, bins, waiting, available: waiting.length, selected: 0 };
    });

  const chosen = new Map<string, string | null>();
  const taken = new Map<string, number>();
  for (
    let open = cells;
    open.length > 0;
    open = open.filter((cell) => cell.waiting.length > 0 && cell.selected < perBin)
  ) {
    for (const cell of open) {
      let unit = cell.waiting.pop();
      while (unit && (taken.get(unit.repo) ?? 0) >= maxPerRepo) unit = cell.waiting.pop();
      if (!unit) continue;
      chosen.set(unit.id, cell.stratum);
      taken.set(unit.repo, (taken.get(unit.repo) ?? 0) + 1);
      cell.selected++;
    }
  }
  return {
    chosen,
    passedOver: new Map(ordered.filter(({ id }) => !chosen.has(id)).map(({ id, stratum }) => [id, stratum])),
    cells: cells.map(({ waiting: _, ...cell }) => ({
      ...cell,
      is_thin: cell.selected < (sampling.perBin ?? 1),
    })),
  };
}
