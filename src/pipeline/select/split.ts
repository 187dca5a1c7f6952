// Divides rows into a training side and a test side that share no repository.
import { groupBy } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { seededOrder } from '../../core/random.js';

/** Visits repositories in seeded order. Each goes to the test side if that brings the side's size closer to `share`. */
export function testRepos(rows: { repo: string }[], share: number, seed: number): Set<string> {
  const repos = seededOrder([...groupBy(rows, (row) => row.repo)], seed, ([name]) => name).map(
    ([name, own]) => ({ name, size: own.length }),
  );
  if (repos.length < 2) {
    throw new InputError(
      `--split needs rows from at least two repositories, and all are from ${repos[0]?.name}. Add another, or widen the query.`,
    );
  }
  const wanted = share * rows.length;
  const test = new Set<string>();
  let held = 0;
  for (const { name, size } of repos) {
    if (test.size === repos.length - 1 || Math.abs(held + size - wanted) >= Math.abs(held - wanted)) continue;
    test.add(name);
    held += size;
  }
  return test.size
    ? test
    : new Set(
        repos
          .toSorted((a, b) => a.size - b.size)
          .slice(0, 1)
          .map(({ name }) => name),
      );
}
