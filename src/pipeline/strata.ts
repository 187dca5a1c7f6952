// Seeded, stratified sampling of a query's rows.
import { groupBy } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import { compareText } from '../core/ids.js';
import { seededOrder } from '../core/random.js';
import type { Value } from '../core/table.js';

export interface Unit {
  id: string;
  repo: string;
  /** One for each column to stratify on. */
  values: Value[];
}

export interface Sampling {
  stratify: string[];
  bins: number;
  perBin: number | undefined;
  maxPerRepo: number | undefined;
  seed: number;
}

export interface Cell {
  stratum: string | null;
  available: number;
  selected: number;
}

const shown = (value: number): string => String(Number(value.toPrecision(3)));

/** Quantile bins by mid-rank, so tied values share a bin and a bin can be empty. */
function quantileLabels(values: number[], bins: number): Map<Value, string> {
  const ties = [...groupBy(values, Number)].sort(([a], [b]) => a - b);
  let below = 0;
  const binned = ties.map(([value, same]) => {
    const bin = Math.floor(((below + same.length / 2) / values.length) * bins);
    below += same.length;
    return { value, bin };
  });
  return new Map(
    [...groupBy(binned, ({ bin }) => bin)].flatMap(([bin, members]) => {
      const range = `${shown(members[0]?.value ?? 0)} to ${shown(members.at(-1)?.value ?? 0)}`;
      const label = `${String(bin + 1).padStart(String(bins).length, '0')} (${range})`;
      return members.map(({ value }): [Value, string] => [value, label]);
    }),
  );
}

function labellerFor(column: string, values: Value[], bins: number): (value: Value) => string {
  const missing = values.filter((value) => value === null).length;
  if (missing)
    throw new InputError(
      `${column} is NULL in ${missing} of ${values.length} rows, so they have no bin. Add "WHERE ${column} IS NOT NULL" to the query.`,
    );
  if (!values.every((value) => typeof value === 'number')) return (value) => `${column} ${String(value)}`;
  const labels = quantileLabels(values, bins);
  return (value) => `${column} ${labels.get(value)}`;
}

/** Cells take turns, so that a cap on each repository thins them evenly. */
export function sample(
  units: Unit[],
  sampling: Sampling,
): { chosen: Map<string, string | null>; cells: Cell[] } {
  const { stratify, perBin = Number.POSITIVE_INFINITY, maxPerRepo = Number.POSITIVE_INFINITY } = sampling;
  const labellers = stratify.map((column, at) =>
    labellerFor(
      column,
      units.map((unit) => unit.values[at] ?? null),
      sampling.bins,
    ),
  );
  const stratumOf = (unit: Unit): string =>
    labellers.map((label, at) => label(unit.values[at] ?? null)).join(', ');
  const cells = [
    ...groupBy(
      seededOrder(units, sampling.seed, (unit) => unit.id),
      stratumOf,
    ),
  ]
    .sort(([a], [b]) => compareText(a, b))
    .map(([label, members]) => ({
      stratum: label || null,
      waiting: members.reverse(),
      available: members.length,
      selected: 0,
    }));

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
    cells: cells.map(({ stratum, available, selected }) => ({ stratum, available, selected })),
  };
}
