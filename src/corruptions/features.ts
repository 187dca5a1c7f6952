// The features of a problem that static metrics miss: how far the failures that an agent sees are from the bug.
import { sum } from '../core/collections.js';
import type { Bug, Problem, Target } from '../core/records.js';
import type { Suite } from '../pytest/suite.js';
import { listFunctions } from '../python/functions.js';
import type { Evidence } from './evidence.js';
import { hunksBetween } from './patches.js';
import { isCrash, type Place, passesThrough } from './tracebacks.js';

export const UNLABELLED: Bug = { mutator: null, invariant: null, bug_name: null };

export const labelsOf = ({ mutator, invariant, bug_name }: Bug): Bug => ({ mutator, invariant, bug_name });

type Observed = Pick<Problem, 'targets' | 'edits' | 'outcome' | 'failing' | 'failures' | 'held_out'>;

export async function placeOf(source: Buffer, { path, qualname, ordinal }: Target): Promise<Place> {
  const functions = await listFunctions(source);
  const found = functions.find((other) => other.qualname === qualname && other.ordinal === ordinal);
  return { path, startLine: found?.startLine ?? 0, endLine: found?.endLine ?? 0 };
}

function widestDistance(targets: Target[], evidence: Evidence | undefined): number | null {
  if (!evidence || targets.length < 2) return null;
  const ids = targets.map((target) => target.function_id);
  const widest = Math.max(...ids.flatMap((from) => ids.map((to) => evidence.graph.hops(from, to))));
  return Number.isFinite(widest) ? widest : null;
}

export async function featuresOf(
  { tree }: Suite,
  { targets, edits, outcome, failing, failures, held_out }: Observed,
  bugs: Bug[],
  evidence: Evidence | undefined,
): Promise<Pick<Problem, 'parts' | 'features'>> {
  const corrupted = tree.withEdits(edits);
  const hidden = new Set(held_out);
  const shown = failing.filter((test) => !hidden.has(test));
  const spectrum = evidence?.spectrum;
  const hunks = new Map(edits.map(({ path }) => [path, hunksBetween(tree.read(path), corrupted.read(path))]));
  const parts: Problem['parts'] = [];
  for (const [at, target] of targets.entries()) {
    const [before, after] = [
      await placeOf(tree.read(target.path), target),
      await placeOf(corrupted.read(target.path), target),
    ];
    const hunk = hunks.get(target.path)?.find(({ line }) => line >= before.startLine);
    parts.push({
      ...labelsOf(bugs[at] ?? UNLABELLED),
      line: Math.min(hunk?.line ?? before.startLine, before.endLine),
      test_distance: spectrum?.distanceTo(target.function_id, shown) ?? null,
      in_traceback: failures.some((failure) => passesThrough(failure, after)),
      ochiai_rank: spectrum?.ochiaiRank(target.function_id, shown, hidden) ?? null,
    });
  }
  const all = [...hunks.values()].flat();
  return {
    parts,
    features: {
      is_crash: outcome !== 'completed' || failures.some(isCrash),
      functions_run: spectrum?.functionsRunBy(shown) ?? null,
      corruption_distance: widestDistance(targets, evidence),
      patch_lines: sum(all.map(({ lines }) => lines)),
      patch_bytes: sum(all.map(({ bytes }) => bytes)),
    },
  };
}
