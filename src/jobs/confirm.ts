import { applyEdits } from '../corruptions/apply-edits.js';
import { confirm } from '../corruptions/confirm.js';
import { confirmRegion } from '../corruptions/region.js';
import { splitTests } from '../corruptions/split-tests.js';
import { evidenceOf } from '../pytest/evidence.js';
import { readRecord } from '../store/records.js';
import { suiteFor } from './pooled-suite.js';
import type { JobContext, JobResults, SpecOf } from './spec.js';

/** Applies the edits and runs the whole test suite. If `split` is given, also chooses the held-out tests. */
export async function confirmJob(
  spec: SpecOf<'confirm'>,
  context: JobContext,
): Promise<JobResults['confirm']> {
  const { workspace } = context;
  const suite = await suiteFor(context, spec);
  const evidence = await evidenceOf(workspace, spec.trace_id);
  const confirmWhole = async (): Promise<JobResults['confirm']> => {
    const [first, second] = spec.edits;
    if (first?.by === 'problem' && !second) return readRecord(workspace, 'candidate', first.problem_id);
    if (spec.relation === 'region') {
      const targets = spec.edits.flatMap((edit) => (edit.by === 'removal' ? edit.target : []));
      return confirmRegion(suite, targets, spec.drops_private ?? false, evidence);
    }
    const corruption = await applyEdits(suite, spec.edits);
    return typeof corruption === 'string'
      ? corruption
      : confirm(suite, { ...corruption, relation: spec.relation }, evidence);
  };
  const whole = await confirmWhole();
  return typeof whole === 'string' || !spec.split ? whole : splitTests(suite, whole, spec.split, evidence);
}
