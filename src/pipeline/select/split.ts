// Divides a selection into a training side and a test side that share no repository.
import { checkName } from '../../core/checks.js';
import { groupBy, sum } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { seededOrder } from '../../core/random.js';
import type { Notice } from '../../study/notices.js';
import type { Axis } from './bins.js';
import type { Limits } from './draw.js';
import { gridOf, type SamplingUnit, stratumOf } from './strata.js';

/** A set to make, with the rows that it draws from. */
export interface Side {
  name: string;
  pool: SamplingUnit[];
  limits: Limits;
}

interface RepoRows {
  name: string;
  /** The most rows that the repository can give. */
  size: number;
  /** Its number of rows in each cell, by the cell's position. */
  cells: [cell: number, rows: number][];
}

const TRIES = 300;
/** We take the first division that is this close, and not the closest, so that another seed can give another division. */
const CLOSE_ENOUGH = 0.02;

/** The limits of the two sides. Rounding errors are carried from cell to cell, so that they do not add up. */
function sharedOut({ perCell, total, perRepo }: Limits, share: number): [train: Limits, test: Limits] {
  const part = (limit: number, at = 0): number =>
    Number.isFinite(limit) ? Math.round((at + 1) * limit * share) - Math.round(at * limit * share) : limit;
  const rest = (limit: number, at = 0): number => (Number.isFinite(limit) ? limit - part(limit, at) : limit);
  return [
    { perCell: perCell.map(rest), total: rest(total), perRepo },
    { perCell: perCell.map(part), total: part(total), perRepo },
  ];
}

/** About how many rows a draw from these repositories gives. */
function sizeOf(repos: RepoRows[], { perCell, total }: Limits): number {
  const rows = perCell.map(() => 0);
  for (const { cells } of repos) for (const [cell, count] of cells) rows[cell] = (rows[cell] ?? 0) + count;
  return Math.min(
    total,
    sum(repos.map(({ size }) => size)),
    sum(rows.map((count, cell) => Math.min(count, perCell[cell] ?? 0))),
  );
}

/** Each repository in turn goes to the test side if that brings the side's size closer to `wanted`. */
function testSideOf(repos: RepoRows[], wanted: number): RepoRows[] {
  const test: RepoRows[] = [];
  let held = 0;
  for (const repo of repos) {
    if (test.length === repos.length - 1 || Math.abs(held + repo.size - wanted) >= Math.abs(held - wanted))
      continue;
    test.push(repo);
    held += repo.size;
  }
  return test.length ? test : repos.toSorted((a, b) => a.size - b.size).slice(0, 1);
}

export function sidesOf(
  { name, pool, limits }: Side,
  axes: Axis[],
  share: number,
  seed: number,
): [train: Side, test: Side] {
  const cellOf = new Map<unknown, number>(gridOf(axes).map(({ stratum }, at) => [stratum, at]));
  const repos = [...groupBy(pool, ({ repo }) => repo)].map(
    ([repo, own]): RepoRows => ({
      name: repo,
      size: Math.min(own.length, limits.perRepo),
      cells: [...groupBy(own, (unit) => cellOf.get(stratumOf(unit, axes)) ?? 0)].map(([cell, { length }]) => [
        cell,
        length,
      ]),
    }),
  );
  if (repos.length < 2) {
    throw new InputError(
      `--split needs rows from at least two repositories, and all are from ${repos[0]?.name}. Add another, or widen the query.`,
    );
  }
  const [trainLimits, testLimits] = sharedOut(limits, share);
  const [all, unsplit] = [sum(repos.map(({ size }) => size)), sizeOf(repos, limits)];
  let best = { names: new Set<string>(), miss: Number.POSITIVE_INFINITY };
  for (let turn = 0; turn < TRIES && best.miss > CLOSE_ENOUGH; turn++) {
    const order = seededOrder(repos, seed, (repo) => (turn ? `${turn}\n${repo.name}` : repo.name));
    // The smaller side may need more than its share of the pool to fill its cells.
    const test = testSideOf(order, all * (share + ((0.5 - share) * (turn % 3)) / 2));
    const names = new Set(test.map((repo) => repo.name));
    const tested = sizeOf(test, testLimits);
    const both =
      tested +
      sizeOf(
        repos.filter((repo) => !names.has(repo.name)),
        trainLimits,
      );
    const lost = 1 - both / unsplit;
    // A division that cannot give --count rows is refused later, so any other division is better.
    const miss =
      Math.abs(tested / (both || 1) - share) + (lost > 0 && Number.isFinite(limits.total) ? 1 : 0) + lost;
    if (miss < best.miss) best = { names, miss };
  }
  return [
    {
      name: checkName(`${name}-train`, 'set'),
      pool: pool.filter(({ repo }) => !best.names.has(repo)),
      limits: trainLimits,
    },
    { name: `${name}-test`, pool: pool.filter(({ repo }) => best.names.has(repo)), limits: testLimits },
  ];
}

/** Says why the test side did not get its share. `sizes` are the numbers of members of the sides. */
export function splitNotice(sides: Side[], sizes: number[], share: number | undefined): Notice[] {
  if (share === undefined) return [];
  const [tested = 0, all] = [sizes[1], sum(sizes)];
  if (sizes.includes(0))
    throw new InputError(
      `--split ${share} leaves ${sides[sizes.indexOf(0)]?.name} with no rows. Raise --per-bin or --count, or use fewer bins.`,
    );
  if (Math.abs(tested - share * all) <= Math.max(0.5, CLOSE_ENOUGH * all)) return [];
  const rowsOf = ({ pool }: Side): string => {
    const repos = [...groupBy(pool, ({ repo }) => repo)].sort(([, a], [, b]) => b.length - a.length);
    const named = repos.slice(0, 6).map(([repo, { length }]) => `${repo} (${length})`);
    return named.join(', ') + (repos.length > 6 ? ` and ${repos.length - 6} more` : '');
  };
  const [train, test] = sides.map(rowsOf);
  const message = `The test set has ${((100 * tested) / all).toFixed(1)}% of the members, and --split asked for ${Number((100 * share).toFixed(1))}%. Each repository goes whole to one side, and we found no division of these repositories that comes closer and keeps as many rows. The training side has the rows of ${train}, and the test side those of ${test}. To come closer, add repositories, or lower --max-per-repo, --per-bin or --count.`;
  return [{ kind: 'uneven', message }];
}
