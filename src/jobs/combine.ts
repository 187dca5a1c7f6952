import type { Problem } from '../core/records.js';
import { combine } from '../corruptions/combination.js';
import { evidenceOf } from '../corruptions/evidence.js';
import { readRecord } from '../store/records.js';
import { suiteFor } from './pooled-suite.js';
import type { JobContext, JobResults, SpecOf } from './spec.js';

export async function combineJob(
  spec: SpecOf<'combine'>,
  context: JobContext,
): Promise<JobResults['combine']> {
  const { workspace } = context;
  const suite = await suiteFor(context, spec);
  const read = (id: string): Problem => readRecord(workspace, 'candidate', id);
  const [first, ...others] = spec.parts;
  return combine(
    suite,
    [read(first), ...others.map(read)],
    spec.relation,
    await evidenceOf(workspace, spec.trace_id),
  );
}
