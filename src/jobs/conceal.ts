import { conceal } from '../corruptions/conceal.js';
import { evidenceOf } from '../corruptions/evidence.js';
import { readRecord } from '../store/records.js';
import { suiteFor } from './pooled-suite.js';
import type { JobContext, JobResults, SpecOf } from './spec.js';

export async function concealJob(
  spec: SpecOf<'conceal'>,
  context: JobContext,
): Promise<JobResults['conceal']> {
  const { workspace } = context;
  const suite = await suiteFor(context, spec);
  const base = readRecord(workspace, 'candidate', spec.problem_id);
  return conceal(suite, base, spec, await evidenceOf(workspace, spec.trace_id));
}
