// Rejects wrong bodies in forks of one pytest process, which is many times faster than a fresh run for each.
// A fork never accepts a patch. A patch that is not rejected here gets a fresh run of the whole suite.
import { evidenceOf, routesIn } from '../pytest/evidence.js';
import { type FunctionEdit, runForks, type Screened } from '../pytest/screen.js';
import { type PooledSuite, type SuiteResult, timeoutFor } from '../pytest/suite.js';
import { removeBody } from '../python/edit.js';
import type { Tree } from '../repos/tree.js';
import { analysisId, traceId } from '../schema/ids.js';
import type { Problem } from '../schema/subjects.js';
import { hasRecord } from '../store/records.js';
import type { Workspace } from '../store/workspace.js';
import { leftOut } from './shown.js';

interface Batch {
  edits: FunctionEdit[];
  results: Promise<Map<number, Screened>>;
}

const waiting = new WeakMap<Workspace, Map<string, Batch>>();

/** The edits of one repository that arrive while all cores are busy share a process. */
async function inBatch(suite: PooledSuite, edit: FunctionEdit): Promise<Screened | undefined> {
  const batches = waiting.get(suite.workspace) ?? new Map<string, Batch>();
  waiting.set(suite.workspace, batches);
  const key = JSON.stringify([suite.repo.id, suite.sandbox, suite.hidden, ...suite.tree.edited.keys()]);
  let batch = batches.get(key);
  if (!batch) {
    const edits: FunctionEdit[] = [];
    const work = (): Promise<Map<number, Screened>> => {
      batches.delete(key);
      return runForks(suite, edits);
    };
    batch = { edits, results: Promise.resolve().then(() => suite.compute(work)) };
    batches.set(key, batch);
  }
  const number = batch.edits.push(edit) - 1;
  return (await batch.results).get(number);
}

/** Undefined unless the tree differs from the original only in the body of the problem's one function. */
async function editOf(
  suite: PooledSuite,
  problem: Problem,
  patched: Tree,
): Promise<FunctionEdit | undefined> {
  const { workspace, repo, tree } = suite;
  const [target, other] = problem.targets;
  const trace = traceId(repo, analysisId(repo));
  if (!target || other || !hasRecord(workspace, 'trace', trace)) return undefined;
  const { path, function_id } = target;
  if (patched.changesSince(tree).join() !== path) return undefined;
  const content = patched.read(path);
  const rest = await removeBody(content, target).catch(() => undefined);
  if (!rest?.equals(await removeBody(tree.read(path), target))) return undefined;
  const evidence = await evidenceOf(workspace, trace);
  const route = routesIn(workspace, evidence)(function_id, path);
  return route.name === 'swap' || route.name === 'import'
    ? { path, line: evidence.graph.locate(function_id).start_line, content, route, maxFailing: 1 }
    : undefined;
}

/** Returns a failed run, or undefined if no fork shows that the patch is wrong. */
export async function rejectInFork(
  suite: PooledSuite,
  problem: Problem,
  patched: Tree,
): Promise<SuiteResult | undefined> {
  const edit = await editOf(suite, problem, patched);
  const result = edit && (await inBatch(suite, edit));
  if (!result) return undefined;
  const { outcome, seconds } = result;
  const ungraded = new Set(leftOut(problem));
  const failing = result.failing.filter((position) => !ungraded.has(position));
  // A fork also ends a test that is much slower than at baseline. A fresh run would give that test more time.
  if (outcome === 'timeout' && seconds >= timeoutFor(suite.baseline))
    return { outcome, failing: problem.failing, failures: [], seconds, evidence: [] };
  return outcome === 'completed' && failing.length > 0
    ? { outcome, failing, failures: [], seconds, evidence: [] }
    : undefined;
}
