// Takes rows from cells under limits, and works out how many rows each of them stands for.
import { groupBy, sum } from '../../core/collections.js';
import { generator } from '../../stats/generator.js';

/** Infinity means no limit. */
export interface Limits {
  perCell: number[];
  total: number;
  perRepo: number;
}

interface Row {
  repo: string;
}

/** The cells take one row each in turn, so that a limit on the total or on a repository reduces all cells evenly. */
export function draw<R extends Row>(cells: R[][], { perCell, total, perRepo }: Limits): R[][] {
  const states = cells.map((rows, at) => ({ rows, next: 0, taken: [] as R[], most: perCell[at] ?? 0 }));
  const ofRepo = new Map<string, number>();
  const isOpen = ({ rows, next, taken, most }: (typeof states)[number]): boolean =>
    next < rows.length && taken.length < most;
  let left = total;
  for (let open = states.filter(isOpen); open.length > 0 && left > 0; open = open.filter(isOpen)) {
    for (const cell of open) {
      let row = cell.rows[cell.next++];
      while (row && (ofRepo.get(row.repo) ?? 0) >= perRepo) row = cell.rows[cell.next++];
      if (!row) continue;
      cell.taken.push(row);
      ofRepo.set(row.repo, (ofRepo.get(row.repo) ?? 0) + 1);
      if (--left === 0) break;
    }
  }
  return states.map(({ taken }) => taken);
}

/** The draw is repeated until this many rows have been shuffled, but at least 50 and at most 400 times. */
const SHUFFLED_ROWS = 4_000_000;

/**
 * A limit on each repository lowers the chances of a large repository's rows. No formula gives these chances, so we
 * repeat the draw in other random orders. Returns each row's chance, by cell and repository.
 */
export function chancesOf(cells: Row[][], limits: Limits): Map<string, number>[] {
  const repeats = Math.min(
    400,
    Math.max(50, Math.round(SHUFFLED_ROWS / sum(cells.map((rows) => rows.length)))),
  );
  const [random, orders] = [generator(0), cells.map((rows) => [...rows])];
  const hits = cells.map(() => new Map<string, number>());
  for (let repeat = 0; repeat < repeats; repeat++) {
    for (const rows of orders) {
      for (let at = rows.length - 1; at > 0; at--) {
        const other = Math.floor(random() * (at + 1));
        [rows[at], rows[other]] = [rows[other] as Row, rows[at] as Row];
      }
    }
    for (const [cell, taken] of draw(orders, limits).entries())
      for (const { repo } of taken) hits[cell]?.set(repo, (hits[cell].get(repo) ?? 0) + 1);
  }
  // A repository that was never drawn counts as drawn once, so that its weight is finite.
  return cells.map(
    (rows, cell) =>
      new Map(
        [...groupBy(rows, ({ repo }) => repo)].map(([repo, own]) => [
          repo,
          (hits[cell]?.get(repo) ?? 1) / repeats / own.length,
        ]),
      ),
  );
}

/**
 * A row's weight is the inverse of its chance of being taken. The weights are scaled so that, in each cell, those of the
 * taken rows add up to the number of rows in the cell.
 */
export function weightsOf(
  cells: Row[][],
  taken: Row[][],
  limits: Limits,
): (cell: number, repo: string) => number {
  const canBind = [...groupBy(cells.flat(), ({ repo }) => repo).values()].some(
    ({ length }) => length > limits.perRepo,
  );
  const chances = canBind ? chancesOf(cells, limits) : [];
  const inverse = (cell: number, repo: string): number => 1 / (chances[cell]?.get(repo) ?? 1);
  const scales = taken.map((rows, cell) =>
    rows.length ? (cells[cell]?.length ?? 0) / sum(rows.map(({ repo }) => inverse(cell, repo))) : 0,
  );
  return (cell, repo) => inverse(cell, repo) * (scales[cell] ?? 0);
}
