import type { Bug } from '../core/records.js';
import { confirm } from '../corruptions/confirm.js';
import { evidenceOf } from '../corruptions/evidence.js';
import { UNLABELLED } from '../corruptions/features.js';
import { removal } from '../corruptions/removal.js';
import { withWrittenBug } from '../corruptions/written.js';
import { hideCopies } from '../grading/copies/hide.js';
import { listMutants } from '../python/mutate/mutants.js';
import type { Tree } from '../repos/tree.js';
import { suiteFor } from './pooled-suite.js';
import type { JobContext, JobResults, SpecOf } from './spec.js';

async function corruptedFile(
  tree: Tree,
  { target, corruption }: SpecOf<'confirm'>,
): Promise<[Buffer | 'unchanged' | 'invalid', Bug[]]> {
  if (corruption.method === 'remove') return [await removal(tree, target), []];
  const source = tree.read(target.path);
  if (corruption.method === 'written') {
    const content = await withWrittenBug(source, target, corruption.writing);
    const bug = { ...UNLABELLED, bug_name: corruption.name, invariant: corruption.invariant };
    return [content.equals(source) ? 'unchanged' : content, [bug]];
  }
  const mutant = (await listMutants(source, target)).find(({ key }) => key === corruption.key);
  if (!mutant) return ['invalid', []];
  return [mutant.content(), [{ ...UNLABELLED, mutator: mutant.mutator, invariant: mutant.invariant }]];
}

export async function confirmJob(
  spec: SpecOf<'confirm'>,
  context: JobContext,
): Promise<JobResults['confirm']> {
  const { workspace } = context;
  const { target, corruption } = spec;
  const suite = await suiteFor(context, spec);
  const [content, bugs] = await corruptedFile(suite.tree, spec);
  if (typeof content === 'string') return content;
  if ((await hideCopies(suite, [target], 'environment')).needed.length > 0) return 'readable_copy';
  const evidence = await evidenceOf(workspace, spec.trace_id);
  return confirm(suite, corruption.method, [target], suite.tree.with(target.path, content), {
    bugs,
    evidence,
  });
}
