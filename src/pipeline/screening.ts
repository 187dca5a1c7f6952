// Takes one repository from nothing to screened functions, doing only what is missing.
import { startTask } from '../core/progress.js';
import type { Baseline, Repo, Stored } from '../core/records.js';
import { counted } from '../core/wording.js';
import type { Outcome } from '../corruptions/rejection.js';
import { readRows } from '../db/read.js';
import type { Executor } from '../jobs/executor.js';
import { traceId } from '../jobs/keys.js';
import type { SpecOf } from '../jobs/spec.js';
import { findRecord, hasRecord, readRecord } from '../store/records.js';
import { notify, type Stage } from './stage.js';

type PlacedTarget = SpecOf<'screen'>['targets'][number];

export interface ScreenedFunction extends PlacedTarget {
  is_screened: boolean;
  /** From a fresh run where there was one, else from the fast path. Null before either. */
  outcome: Outcome | null;
  failing: number;
}

/** Each batch pays for one collection. A stop loses the batches that are running. */
const BATCH = { least: 24, most: 256 };

/** Every function of an analysis, in the order of its source, with what is known of its removal. */
export function listTargets(stage: Stage, repo: Repo, analysis: string): Promise<ScreenedFunction[]> {
  return readRows<ScreenedFunction>(
    stage.workspace,
    `SELECT f.function_id, path, qualname, ordinal, start_line, x.screened_outcome IS NOT NULL AS is_screened,
       x.outcome, coalesce(len(x.failing), 0) AS failing
     FROM stored.functions f
     LEFT JOIN stored.removals x ON x.environment_id = $environment AND x.function_id = f.function_id
     WHERE analysis_id = $analysis ORDER BY path, start_line`,
    { environment: repo.environment_id, analysis },
  );
}

function describeBaseline(stage: Stage, repo: Repo, baseline: Baseline): void {
  for (const note of readRecord(stage.workspace, 'environment', repo.environment_id).notes)
    notify(stage, `${repo.name}: ${note}`);
  const unsteady = baseline.tests.filter(({ status }) => status !== 'passing' && status !== 'skipped').length;
  if (unsteady) {
    notify(
      stage,
      `${repo.name}: left out of grading: ${counted(unsteady, 'test')} that failed or wavered at baseline. See: breakpoint sql excluded-tests`,
    );
  }
  if (baseline.collection_errors.length) {
    notify(
      stage,
      `${repo.name}: pytest cannot collect ${baseline.collection_errors
        .slice(0, 5)
        .map(({ test }) => test)
        .join(', ')}, so those tests are left out. See: breakpoint sql excluded-tests`,
    );
  }
}

export async function ensureBaseline(stage: Stage, executor: Executor, repo: Repo): Promise<Baseline> {
  const isNew = !hasRecord(stage.workspace, 'baseline', repo.environment_id);
  const advance = startTask(stage.onEvent, `${repo.name}: environment and baseline`, isNew ? 1 : 0);
  const baseline = await executor.run({ kind: 'baseline', repo_id: repo.id });
  if (!isNew) return baseline;
  advance();
  describeBaseline(stage, repo, baseline);
  return baseline;
}

export async function ensureTrace(
  stage: Stage,
  executor: Executor,
  repo: Repo,
  analysis: string,
): Promise<Stored<'trace'>> {
  const baseline = readRecord(stage.workspace, 'baseline', repo.environment_id);
  const known = findRecord(stage.workspace, 'trace', traceId(repo, analysis));
  if (known) return known;
  const total = baseline.tests.filter(({ status }) => status === 'passing').length;
  const advance = startTask(stage.onEvent, `${repo.name}: tracing tests`, total);
  const trace = await executor.run({ kind: 'trace', repo_id: repo.id, analysis_id: analysis }, advance);
  advance(total);
  if (!trace.completed)
    notify(stage, `${repo.name}: its tests could not be traced, so each function gets a whole run.`);
  return trace;
}

/** Screens those of `functions` that nobody has, and returns them all with their outcomes. It needs the baseline. */
export async function screenMissing(
  stage: Stage,
  executor: Executor,
  repo: Repo,
  analysis: string,
  functions: ScreenedFunction[],
): Promise<ScreenedFunction[]> {
  const missing = functions.filter(({ is_screened }) => !is_screened);
  if (missing.length === 0) return functions;
  const trace = await ensureTrace(stage, executor, repo, analysis);
  const advance = startTask(stage.onEvent, `${repo.name}: screening functions`, missing.length);
  const size = Math.min(BATCH.most, Math.max(BATCH.least, missing.length / executor.capacity().cores));
  const count = Math.ceil(missing.length / size);
  // Costly functions lie together in a file, so dealing them out evens the batches.
  const batches = Array.from({ length: count }, (_, batch) =>
    missing.filter((_, at) => at % count === batch),
  );
  const records = await Promise.all(
    batches.map((targets) =>
      executor.run({ kind: 'screen', repo_id: repo.id, trace_id: trace.id, targets }, advance),
    ),
  );
  const screened = new Map(
    records.flatMap((record) => record.functions.map((row) => [row.function_id, row])),
  );
  return functions.map((target) => {
    const row = screened.get(target.function_id);
    return row && target.outcome === null
      ? { ...target, outcome: row.outcome, failing: row.failing.length }
      : target;
  });
}
