import { removal } from '../corruptions/removal.js';
import { evidenceOf, routesIn } from '../pytest/evidence.js';
import { type FunctionEdit, screenEdits } from '../pytest/screen.js';
import { screeningId } from '../schema/ids.js';
import type { Stored } from '../schema/subjects.js';
import { publish } from '../store/records.js';
import { suiteFor } from './pooled-suite.js';
import type { JobContext, SpecOf } from './spec.js';

/** Tries the removal of each function in a batch. */
export async function screenJob(spec: SpecOf<'screen'>, context: JobContext): Promise<Stored<'screening'>> {
  const { workspace } = context;
  const suite = await suiteFor(context, spec);
  const routeOf = routesIn(workspace, await evidenceOf(workspace, spec.trace_id), !spec.is_fresh);

  const functions: Stored<'screening'>['functions'] = [];
  const edits: (FunctionEdit & { function_id: string })[] = [];
  for (const target of spec.targets) {
    const { function_id, path } = target;
    const content = await removal(suite.tree, target);
    if (typeof content === 'string')
      functions.push({ function_id, outcome: content, route: 'none', failing: [], seconds: 0 });
    else
      edits.push({ function_id, path, line: target.start_line, content, route: routeOf(function_id, path) });
  }
  context.advance(functions.length);
  const screened = await screenEdits(suite, edits, () => context.advance(1));
  functions.push(
    ...screened.map((result, at) => ({ ...result, function_id: edits[at]?.function_id as string })),
  );
  return publish(workspace, 'screening', screeningId(spec), {
    environment_id: suite.repo.environment_id,
    functions,
  });
}
