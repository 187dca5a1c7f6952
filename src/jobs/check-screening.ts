import { checkFastPath, type FastVerdict } from '../corruptions/fast-path.js';
import { readTable } from '../db/parquet.js';
import { evidenceOf, routesIn } from '../pytest/evidence.js';
import type { RepoCheck } from '../pytest/repo-checks.js';
import type { Target } from '../schema/fields.js';
import { passedCheckId, repoCheckId } from '../schema/ids.js';
import { findRecord, publish, readRecord } from '../store/records.js';
import { suiteFor } from './pooled-suite.js';
import type { JobContext, SpecOf } from './spec.js';

/**
 * Checks the results of the given screenings.
 * If no screenings are given, it checks the functions that no test runs according to the trace.
 */
export async function checkScreeningJob(
  spec: SpecOf<'check_screening'>,
  context: JobContext,
): Promise<RepoCheck> {
  const { workspace } = context;
  const evidence = await evidenceOf(workspace, spec.trace_id);
  const { trace } = evidence;
  const { environment_id } = trace;
  const ids = { passed: passedCheckId(spec), failed: repoCheckId(environment_id, 'fast_path') };
  const known =
    findRecord(workspace, 'repo_check', ids.failed) ?? findRecord(workspace, 'repo_check', ids.passed);
  if (known) return known;

  const { screenings } = spec;
  const rows = screenings.flatMap((id) => readRecord(workspace, 'screening', id).functions);
  const screened = new Map(rows.map((row) => [row.function_id, row]));
  const routeOf = routesIn(workspace, evidence);
  const { tables } = readRecord(workspace, 'analysis', trace.analysis_id);
  const functions = await readTable<Target>(workspace, tables, 'functions');
  const verdicts = functions.flatMap((target): FastVerdict[] => {
    const route = routeOf(target.function_id, target.path);
    const row = screened.get(target.function_id);
    if (screenings.length === 0) return route.name === 'none' ? [{ ...target, route, failing: [] }] : [];
    // Removals that timed out are not checked, because each would use its whole time limit again.
    const isChecked =
      row && row.route !== 'fresh' && ['completed', 'not_covered', 'broken_collection'].includes(row.outcome);
    return isChecked ? [{ ...target, route, failing: row.failing }] : [];
  });
  const finding = await checkFastPath(await suiteFor(context, spec), verdicts);
  return publish(workspace, 'repo_check', finding.passed ? ids.passed : ids.failed, {
    environment_id,
    check_name: 'fast_path',
    screenings,
    ...finding,
  });
}
