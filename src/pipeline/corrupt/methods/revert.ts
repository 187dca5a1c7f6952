import { PromiseCache } from '../../../core/promise-cache.js';
import { mismatchIn } from '../../../corruptions/mismatch.js';
import { beyondReach } from '../../../corruptions/rejection.js';
import { reverted } from '../../../corruptions/reverted.js';
import { evidenceOf, routesIn } from '../../../pytest/evidence.js';
import type { Route } from '../../../pytest/routes.js';
import { treeOf } from '../../../repos/snapshot.js';
import type { Tree } from '../../../repos/tree.js';
import type { Target } from '../../../schema/fields.js';
import { type EarlierVersion, earlierVersionsSchema } from '../../../schema/history.js';
import { readBlob } from '../../../store/blobs.js';
import { historyOf } from '../../analyze/history.js';
import { type Candidate, confirmEdits } from '../candidates.js';
import type { PreparedRepo } from '../prepared-repo.js';
import type { Recipe } from '../recipe.js';
import type { Method } from './method.js';

interface Known {
  tree: Tree;
  versions: Record<string, EarlierVersion[]>;
  routeOf(functionId: string, path: string): Route;
}

async function knownOf({ stage, repo, ids }: PreparedRepo, isFast: boolean): Promise<Known> {
  const { workspace } = stage;
  const history = await historyOf(stage, repo);
  const stored = history ? JSON.parse(readBlob(workspace, history.earlier).toString()) : {};
  return {
    tree: treeOf(workspace, repo),
    versions: earlierVersionsSchema.parse(stored),
    routeOf: routesIn(workspace, await evidenceOf(workspace, ids.trace_id), isFast),
  };
}

async function revert(
  prepared: PreparedRepo,
  known: Known,
  target: Target,
  minFailing: number,
): Promise<Candidate> {
  const { function_id, path } = target;
  const hopeless = beyondReach(known.routeOf(function_id, path), minFailing);
  let candidate: Candidate = { rejection: 'no_previous_version' };
  for (const version of known.versions[function_id] ?? []) {
    const content = hopeless ?? (await reverted(known.tree.read(path), target, version));
    candidate =
      typeof content === 'string'
        ? { rejection: content }
        : await confirmEdits(prepared, [{ by: 'revert', target, version }], minFailing);
    if (candidate.rejection !== null) continue;
    const rejection = mismatchIn(candidate.problem.failures, prepared.repo.source_files);
    if (!rejection) break;
    candidate = { ...candidate, rejection };
  }
  return candidate;
}

export function reverting({ isFast }: Recipe): Method {
  const repos = new PromiseCache<Known>();
  return {
    isPaid: false,
    edit: (prepared, targets, least) =>
      targets.map(async (target) => {
        const known = await repos.run(prepared.repo.id, () => knownOf(prepared, isFast));
        return revert(prepared, known, target, least.failing);
      }),
  };
}
