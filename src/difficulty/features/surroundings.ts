// How much help the rest of the repository gives for writing a function's body, and how far away that help is.
import { groupBy } from '../../core/collections.js';
import { nearestShares } from '../measures/phrases.js';
import type { Family, OutlinedRepo } from './family.js';

const columns = {
  neighbour_similarity: [
    'DOUBLE',
    "The share of the body's phrases that the most similar other function of the repository has too. It is 1 if the body can be copied. A phrase is three tokens in a row. NULL for an empty body",
  ],
  callees_elsewhere: ['INTEGER', 'The number of distinct functions in other files that this function calls'],
  untold_distance: [
    'INTEGER',
    'How far away the furthest of the untold_names is defined, among those that name a function of the repository. It is 1 for another file in the same folder, and 1 more for each step up or down to another folder. It is 0 if there is no such name',
  ],
} as const;

/** A name that many files define is always near, so the search can stop early. */
const MOST_DEFINITIONS = 100;

function stepsBetween(from: string[], to: string[]): number {
  let shared = 0;
  while (shared < from.length && from[shared] === to[shared]) shared++;
  return 1 + from.length + to.length - 2 * shared;
}

const foldersOf = (path: string): string[] => path.split('/').slice(0, -1);

function similarities({ functions }: OutlinedRepo): (number | null)[] {
  // A nested function is removed with the function around it, and is a part of that function's body.
  const areApart = (one: number, other: number): boolean => {
    const [a, b] = [functions[one], functions[other]];
    return !a || !b || a.path !== b.path || a.endLine < b.startLine || b.endLine < a.startLine;
  };
  return nearestShares(
    functions.map(({ outline }) => outline?.phrases ?? []),
    areApart,
  );
}

export const surroundings = {
  name: 'surroundings',
  columns,
  ofRepo(repo) {
    const { functions, edges } = repo;
    const similarity = similarities(repo);
    const far = groupBy(
      edges.filter(([caller, callee]) => functions[caller]?.path !== functions[callee]?.path),
      ([caller]) => caller,
    );
    const defining = groupBy(functions, ({ qualname }) => qualname.slice(qualname.lastIndexOf('.') + 1));
    const distanceTo = (name: string, path: string): number => {
      const others = (defining.get(name) ?? [])
        .slice(0, MOST_DEFINITIONS)
        .filter((other) => other.path !== path);
      return others.length
        ? Math.min(...others.map((other) => stepsBetween(foldersOf(path), foldersOf(other.path))))
        : 0;
    };
    return functions.map(({ path, outline }, at) => ({
      neighbour_similarity: similarity[at] ?? null,
      callees_elsewhere: far.get(at)?.length ?? 0,
      untold_distance:
        outline?.untold.reduce((most, name) => Math.max(most, distanceTo(name, path)), 0) ?? null,
    }));
  },
} satisfies Family<typeof columns>;
