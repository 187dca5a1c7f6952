import { contentId } from '../core/ids.js';
import type { Stored } from '../core/records.js';
import type { TraceRows } from '../core/trace-tables.js';
import { removal } from '../corruptions/removal.js';
import { readTable } from '../db/parquet.js';
import { routerFor } from '../pytest/routes.js';
import { type FunctionEdit, screenEdits } from '../pytest/screen.js';
import { openSuite } from '../pytest/suite.js';
import { publish, readRecord } from '../store/records.js';
import type { JobContext, SpecOf } from './spec.js';

/** Tries the removal of each function in a batch. */
export async function screenJob(spec: SpecOf<'screen'>, context: JobContext): Promise<Stored<'screening'>> {
  const { workspace } = context;
  const repo = readRecord(workspace, 'repo', spec.repo_id);
  const suite = await openSuite(context, repo);
  const trace = readRecord(workspace, 'trace', spec.trace_id);
  const coverage =
    trace.completed && (await readTable<TraceRows['coverage'][number]>(workspace, trace.tables, 'coverage'));
  const routeOf = routerFor(coverage ? { ...trace, coverage } : undefined);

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
  return publish(workspace, 'screening', contentId('screening', spec), {
    environment_id: repo.environment_id,
    functions,
  });
}
