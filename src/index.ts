/**
 * The library under the `breakpoint` command. Each function is one stage: it reads what earlier stages stored
 * in the workspace, does only the work that is missing, and can be stopped and called again.
 *
 * Bad input rejects with `InputError`. A repository that fails does not reject: it is listed in the result's
 * `failures`, and the others go on. Each stage loads its own code on first use.
 */

import type { Table } from './core/table.js';
import type { Explorer, ServeOptions } from './explorer/serve.js';
import type { GraphOptions, GraphResult } from './export/call-graph.js';
import { checked } from './library/options.js';
import type { AddOptions, AddResult } from './pipeline/add/add.js';
import type { AnalyzeOptions, AnalyzeResult } from './pipeline/analyze/analyze.js';
import type { Check } from './pipeline/doctor/doctor.js';
import type { ScreenOptions, ScreenResult } from './pipeline/screen/screen.js';
import type { SqlOptions } from './pipeline/sql/sql.js';
import type { StageOptions } from './pipeline/stage.js';
import type { Status } from './pipeline/status/status.js';

export { BreakpointError, InputError } from './core/errors.js';
export type { StageEvent } from './core/progress.js';
export type { Value } from './core/table.js';
export * from './library/datasets.js';
export * from './library/evaluation.js';
export * from './library/exchange.js';
export * from './library/studies.js';
export * from './library/upkeep.js';
export type { RepoFailure } from './pipeline/stage.js';
export type {
  AddOptions,
  AddResult,
  AnalyzeOptions,
  AnalyzeResult,
  Check,
  Explorer,
  GraphOptions,
  GraphResult,
  ScreenOptions,
  ScreenResult,
  ServeOptions,
  SqlOptions,
  StageOptions,
  Status,
  Table,
};

/** Snapshots repositories into the workspace. It runs none of their code, and never writes to them. */
export async function add(options: AddOptions): Promise<AddResult> {
  return (await import('./pipeline/add/add.js')).add(checked('add', options));
}

/** Measures every function and builds each call graph, without running any code. */
export async function analyze(options: AnalyzeOptions = {}): Promise<AnalyzeResult> {
  return (await import('./pipeline/analyze/analyze.js')).analyze(checked('analyze', options));
}

/** Builds environments, runs baselines, traces the tests, and finds which of them each function's removal fails. */
export async function screen(options: ScreenOptions = {}): Promise<ScreenResult> {
  return (await import('./pipeline/screen/screen.js')).screen(checked('screen', options));
}

/** Runs one SELECT on the workspace's views. */
export async function sql(options: SqlOptions): Promise<Table> {
  return (await import('./pipeline/sql/sql.js')).sql(checked('sql', options));
}

/** Writes the result of one SELECT to a Parquet file, with its SQL types. */
export async function sqlToParquet(
  options: SqlOptions & { out: string },
): Promise<{ path: string; rows: number }> {
  return (await import('./pipeline/sql/sql.js')).sqlToParquet(checked('sqlToParquet', options));
}

/** One repository's call graph as GraphML or graphology JSON. This is the command `graph`. */
export async function callGraph(options: GraphOptions): Promise<GraphResult> {
  return (await import('./export/call-graph.js')).callGraph(checked('callGraph', options));
}

/** Serves the explorer on 127.0.0.1, until it is closed or `signal` aborts. */
export async function serve(options: ServeOptions = {}): Promise<Explorer> {
  return (await import('./explorer/serve.js')).serve(checked('serve', options));
}

/** What the workspace holds. */
export async function status(options: StageOptions = {}): Promise<Status> {
  return (await import('./pipeline/status/status.js')).status(checked('status', options));
}

/** Checks the programs that the stages need. */
export async function doctor(options: StageOptions = {}): Promise<Check[]> {
  return (await import('./pipeline/doctor/doctor.js')).doctor(checked('doctor', options));
}
