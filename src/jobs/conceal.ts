import { conceal } from '../corruptions/conceal.js';
import { evidenceOf } from '../corruptions/evidence.js';
import { openSuite } from '../pytest/suite.js';
import { readRecord } from '../store/records.js';
import type { JobContext, JobResults, SpecOf } from './spec.js';

export async function concealJob(
  spec: SpecOf<'conceal'>,
  context: JobContext,
): Promise<JobResults['conceal']> {
  const { workspace } = context;
  const suite = await openSuite(context, readRecord(workspace, 'repo', spec.repo_id));
  const base = readRecord(workspace, 'candidate', spec.problem_id);
  return conceal(suite, base, spec, await evidenceOf(workspace, spec.trace_id));
}
