// Describes each part of a problem and computes its difficulty features, from the test run that confirmed the problem.
import { groupBy } from '../core/collections.js';
import { cluesOf } from '../difficulty/features/clues.js';
import { measureBug } from '../difficulty/features/families.js';
import type { Clues, ConfirmedBug } from '../difficulty/features/family.js';
import type { Place } from '../difficulty/measures/tracebacks.js';
import type { Evidence } from '../pytest/evidence.js';
import type { Suite } from '../pytest/suite.js';
import type { FunctionLines } from '../python/definitions.js';
import { listFunctions } from '../python/functions.js';
import type { Tree } from '../repos/tree.js';
import type { Target } from '../schema/fields.js';
import type { Bug } from '../schema/problem.js';
import type { Problem } from '../schema/subjects.js';
import { readBlob } from '../store/blobs.js';
import { hunksBetween } from './patches.js';

export const UNLABELLED: Bug = { mutator: null, invariant: null, bug_name: null };

export const labelsOf = ({ mutator, invariant, bug_name }: Bug): Bug => ({ mutator, invariant, bug_name });

type Observed = Pick<
  Problem,
  'method' | 'relation' | 'targets' | 'dropped' | 'edits' | 'outcome' | 'failing' | 'failures' | 'held_out'
> &
  Partial<Pick<Problem, 'shown_tests'>>;

function placeAmong(functions: FunctionLines[], { path, qualname, ordinal }: Target): Place {
  const found = functions.find((other) => other.qualname === qualname && other.ordinal === ordinal);
  return { path, startLine: found?.startLine ?? 0, endLine: found?.endLine ?? 0 };
}

export const placeOf = async (source: Buffer, target: Target): Promise<Place> =>
  placeAmong(await listFunctions(source), target);

/** Each file is parsed once, however many targets it has. */
async function placesIn(code: Tree, targets: Target[]): Promise<(Target & Place)[]> {
  const functions = new Map<string, FunctionLines[]>();
  for (const path of groupBy(targets, (one) => one.path).keys())
    functions.set(path, await listFunctions(code.read(path)));
  return targets.map((one) => ({ ...one, ...placeAmong(functions.get(one.path) ?? [], one) }));
}

export async function featuresOf(
  { tree, baseline, workspace }: Suite,
  {
    method,
    relation,
    targets,
    dropped = [],
    edits,
    outcome,
    failing,
    failures,
    held_out,
    shown_tests = [],
  }: Observed,
  bugs: Bug[],
  { graph, spectrum }: Evidence,
): Promise<Pick<Problem, 'parts' | 'features'>> {
  const corrupted = tree.withEdits(edits);
  const heldOut = new Set(held_out);
  const hunks = new Map(edits.map(({ path }) => [path, hunksBetween(tree.read(path), corrupted.read(path))]));
  const shownFailing = failing.filter((test) => !heldOut.has(test));
  const shownFile = (path: string): Buffer | [] => {
    const changed = shown_tests.find((file) => file.path === path);
    if (changed) return changed.content === null ? [] : readBlob(workspace, changed.content);
    return corrupted.has(path) ? corrupted.read(path) : [];
  };
  const testFiles = new Set(shownFailing.flatMap((test) => baseline.tests[test]?.id.split('::', 1) ?? []));
  const bug: ConfirmedBug = {
    method,
    relation,
    targets: await placesIn(corrupted, targets),
    dropped,
    original: (path) => tree.read(path),
    corrupted: (path) => corrupted.read(path),
    hunks: [...hunks.values()].flat(),
    outcome,
    failures,
    shownFailing,
    shownTests: () => [...testFiles].flatMap<Buffer>(shownFile),
    heldOut,
    graph,
    spectrum,
  };
  const clues = cluesOf(bug);
  const atImport = new Set(
    (relation === 'region' ? spectrum?.coverage : [])?.flatMap((row) =>
      row.at_import ? graph.outermost(row.function_id).function_id : [],
    ),
  );
  const parts = (await placesIn(tree, targets)).map(({ function_id, path, startLine, endLine }, at) => ({
    ...labelsOf(bugs[at] ?? UNLABELLED),
    line: Math.min(hunks.get(path)?.find(({ line }) => line >= startLine)?.line ?? startLine, endLine),
    ...(clues[at] as Clues),
    ...(atImport.has(function_id) && { at_import: true as const }),
  }));
  return { parts, features: measureBug(bug) };
}
