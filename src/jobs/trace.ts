import { putTables, readTable } from '../db/parquet.js';
import { measureGraph } from '../difficulty/features/families.js';
import type { Located } from '../difficulty/measures/call-graph.js';
import { openSuite } from '../pytest/suite.js';
import { traceSuite } from '../pytest/trace.js';
import type { AnalysisRows } from '../schema/analysis.js';
import { traceId } from '../schema/ids.js';
import type { Stored } from '../schema/subjects.js';
import { TRACE_TABLES, type TraceRows } from '../schema/trace.js';
import { publish, readRecord } from '../store/records.js';
import type { JobContext, SpecOf } from './spec.js';

async function combinedCentralities(
  functions: Located[],
  calls: TraceRows['observed_calls'],
): Promise<object[]> {
  const nodeOf = new Map(functions.map((row, node) => [row.function_id, node]));
  const edges = calls.map((call): [number, number] => [
    nodeOf.get(call.caller_id) as number,
    nodeOf.get(call.callee_id) as number,
  ]);
  return (await measureGraph({ size: functions.length, edges, threads: 1 })).map((row, node) => ({
    ...row,
    function_id: (functions[node] as Located).function_id,
  }));
}

export async function traceJob(spec: SpecOf<'trace'>, context: JobContext): Promise<Stored<'trace'>> {
  const { workspace } = context;
  const repo = readRecord(workspace, 'repo', spec.repo_id);
  const { tables } = readRecord(workspace, 'analysis', spec.analysis_id);
  const functions = await readTable<Located>(workspace, tables, 'functions');
  const staticCalls = await readTable<AnalysisRows['calls'][number]>(workspace, tables, 'calls');
  const trace = await traceSuite(await openSuite(context, repo), functions, () => context.advance(1));
  const rows = trace && {
    ...trace,
    combined_centralities: await combinedCentralities(functions, [...staticCalls, ...trace.observed_calls]),
  };
  return publish(workspace, 'trace', traceId(repo, spec.analysis_id), {
    environment_id: repo.environment_id,
    analysis_id: spec.analysis_id,
    completed: trace !== undefined,
    can_swap: trace?.can_swap ?? false,
    lean: trace?.lean ?? false,
    dependent_tests: trace?.dependent_tests ?? [],
    opaque_tests: trace?.opaque_tests ?? [],
    preloaded: trace?.preloaded ?? [],
    tables: rows ? await putTables(workspace, TRACE_TABLES, rows) : {},
  });
}
