import { PromiseCache } from '../core/promise-cache.js';
import { hideCopies, type WithoutCopies } from '../grading/copies/hide.js';
import { hideNotes } from '../grading/hidden-notes.js';
import type { Compute, PooledSuite } from '../pytest/suite.js';
import { openSuite, type Suite } from '../pytest/suite.js';
import { removedIn } from '../schema/problem.js';
import type { Problem } from '../schema/subjects.js';
import { readRecord } from '../store/records.js';
import type { Workspace } from '../store/workspace.js';
import type { JobContext } from './spec.js';

/** An executor that runs many waiting jobs (see `isWaiting`) at once shares its cores among them through `compute`. */
export type PooledContext = Pick<JobContext, 'workspace' | 'sandbox' | 'signal'> & { compute?: Compute };

/** A repository's file list and baseline are large. Without this cache, every job would load its own copy. */
const opened = new WeakMap<Workspace, PromiseCache<Suite>>();

export async function suiteFor(
  context: PooledContext,
  { repo_id }: { repo_id: string },
): Promise<PooledSuite> {
  const { workspace, sandbox, signal, compute = (work) => work() } = context;
  const suites = opened.get(workspace) ?? new PromiseCache<Suite>(64);
  opened.set(workspace, suites);
  const suite = await suites.run(repo_id, () => openSuite(context, readRecord(workspace, 'repo', repo_id)));
  return { ...suite, sandbox, signal, compute };
}

/**
 * The suite for making or grading an attempt at this problem, with clean copies of the code hidden.
 * Grading hides them too, because submitted code could import a copy. For a revert, the release notes are also hidden.
 */
export async function suiteWithoutCopies(
  context: PooledContext,
  problem: Problem,
): Promise<WithoutCopies<PooledSuite>> {
  const suite = await suiteFor(context, problem);
  const hidden = await suite.compute(() => hideCopies(suite, removedIn(problem), 'machine'));
  return problem.method === 'revert' ? { ...hidden, suite: hideNotes(hidden.suite) } : hidden;
}
