import { confirm } from '../corruptions/confirm.js';
import { removal } from '../corruptions/removal.js';
import { openSuite } from '../pytest/suite.js';
import { readRecord } from '../store/records.js';
import type { JobContext, JobResults, SpecOf } from './spec.js';

export async function confirmJob(
  { repo_id, target }: SpecOf<'confirm'>,
  context: JobContext,
): Promise<JobResults['confirm']> {
  const suite = await openSuite(context, readRecord(context.workspace, 'repo', repo_id));
  const content = await removal(suite.tree, target);
  return typeof content === 'string'
    ? content
    : confirm(suite, 'remove', [target], suite.tree.with(target.path, content));
}
