// Loads the call graph and the trace of the original code. A problem's features are computed from them.
import { PromiseCache } from '../core/promise-cache.js';
import { readTable } from '../db/parquet.js';
import { CallGraph, type Located } from '../difficulty/measures/call-graph.js';
import { Spectrum } from '../difficulty/measures/spectrum.js';
import type { AnalysisRows } from '../schema/analysis.js';
import type { Stored } from '../schema/subjects.js';
import type { TraceRows } from '../schema/trace.js';
import { readRecord } from '../store/records.js';
import type { Workspace } from '../store/workspace.js';
import { hasFallenBack } from './repo-checks.js';
import { routerFor } from './routes.js';

export interface Evidence {
  graph: CallGraph;
  trace: Stored<'trace'>;
  /** Undefined where the suite could not be traced. */
  spectrum: Spectrum | undefined;
}

/** Cached because thousands of jobs need the same few traces, and each trace is read from Parquet files. */
const recent = new PromiseCache<Evidence>(16);

export async function openCallGraph(workspace: Workspace, analysis: string): Promise<CallGraph> {
  const { tables } = readRecord(workspace, 'analysis', analysis);
  return new CallGraph(
    await readTable<Located>(workspace, tables, 'functions'),
    await readTable<AnalysisRows['calls'][number]>(workspace, tables, 'calls'),
  );
}

async function read(workspace: Workspace, trace: Stored<'trace'>): Promise<Evidence> {
  const graph = await openCallGraph(workspace, trace.analysis_id);
  if (!trace.completed) return { graph, trace, spectrum: undefined };
  const coverage = await readTable<TraceRows['coverage'][number]>(workspace, trace.tables, 'coverage');
  const calls = await readTable<TraceRows['observed_calls'][number]>(
    workspace,
    trace.tables,
    'observed_calls',
  );
  return { graph, trace, spectrum: new Spectrum(graph.functions.length, coverage, calls) };
}

export function evidenceOf(workspace: Workspace, traceId: string): Promise<Evidence> {
  return recent.run(`${workspace.root}\n${traceId}`, () =>
    read(workspace, readRecord(workspace, 'trace', traceId)),
  );
}

/**
 * Every function gets a fresh run of the whole suite if there is no trace, or if a check found the fast path to be
 * wrong.
 */
export function routesIn(
  workspace: Workspace,
  { trace, spectrum }: Evidence,
  isWanted = true,
): ReturnType<typeof routerFor> {
  const isFast = isWanted && !hasFallenBack(workspace, trace.environment_id);
  return routerFor(isFast && spectrum ? { ...trace, coverage: spectrum.coverage } : undefined);
}
