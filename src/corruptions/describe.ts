// Describes each part of a problem and computes its difficulty features, from the test run that confirmed the problem.
import { cluesOf } from '../difficulty/features/clues.js';
import { measureBug } from '../difficulty/features/families.js';
import type { Clues, ConfirmedBug } from '../difficulty/features/family.js';
import type { Place } from '../difficulty/measures/tracebacks.js';
import type { Suite } from '../pytest/suite.js';
import { listFunctions } from '../python/functions.js';
import type { Tree } from '../repos/tree.js';
import type { Target } from '../schema/fields.js';
import type { Bug } from '../schema/problem.js';
import type { Problem } from '../schema/subjects.js';
import type { Evidence } from './evidence.js';
import { hunksBetween } from './patches.js';

export const UNLABELLED: Bug = { mutator: null, invariant: null, bug_name: null };

export const labelsOf = ({ mutator, invariant, bug_name }: Bug): Bug => ({ mutator, invariant, bug_name });

type Observed = Pick<Problem, 'targets' | 'edits' | 'outcome' | 'failing' | 'failures' | 'held_out'>;

export async function placeOf(source: Buffer, { path, qualname, ordinal }: Target): Promise<Place> {
  const functions = await listFunctions(source);
  const found = functions.find((other) => other.qualname === qualname && other.ordinal === ordinal);
  return { path, startLine: found?.startLine ?? 0, endLine: found?.endLine ?? 0 };
}

export async function featuresOf(
  { tree }: Suite,
  { targets, edits, outcome, failing, failures, held_out }: Observed,
  bugs: Bug[],
  { graph, spectrum }: Evidence,
): Promise<Pick<Problem, 'parts' | 'features'>> {
  const corrupted = tree.withEdits(edits);
  const heldOut = new Set(held_out);
  const hunks = new Map(edits.map(({ path }) => [path, hunksBetween(tree.read(path), corrupted.read(path))]));
  const placesIn = (code: Tree): Promise<(Target & Place)[]> =>
    Promise.all(targets.map(async (one) => ({ ...one, ...(await placeOf(code.read(one.path), one)) })));
  const bug: ConfirmedBug = {
    targets: await placesIn(corrupted),
    original: (path) => tree.read(path),
    corrupted: (path) => corrupted.read(path),
    hunks: [...hunks.values()].flat(),
    outcome,
    failures,
    shownFailing: failing.filter((test) => !heldOut.has(test)),
    heldOut,
    graph,
    spectrum,
  };
  const clues = cluesOf(bug);
  const parts = (await placesIn(tree)).map(({ path, startLine, endLine }, at) => ({
    ...labelsOf(bugs[at] ?? UNLABELLED),
    line: Math.min(hunks.get(path)?.find(({ line }) => line >= startLine)?.line ?? startLine, endLine),
    ...(clues[at] as Clues),
  }));
  return { parts, features: measureBug(bug) };
}
