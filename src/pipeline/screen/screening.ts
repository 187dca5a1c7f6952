// Runs the steps that screen one repository: environment, baseline, trace and screening. Finished steps are skipped.

import { startTask } from '../../core/progress.js';
import { counted } from '../../core/wording.js';
import { readRows } from '../../db/read.js';
import type { Executor } from '../../jobs/executor.js';
import type { SpecOf } from '../../jobs/spec.js';
import { checkedBaseline, hasCheck, hasFallenBack } from '../../pytest/repo-checks.js';
import { choicesIn } from '../../repos/environment/install-advice.js';
import type { EditOutcome } from '../../schema/fields.js';
import { repoCheckId, traceId } from '../../schema/ids.js';
import { isFastVerdict } from '../../schema/screening.js';
import type { Baseline, Repo, Stored } from '../../schema/subjects.js';
import { findRecord, hasRecord, readRecord } from '../../store/records.js';
import { notify, type Stage } from '../stage.js';

type PlacedTarget = SpecOf<'screen'>['targets'][number];

export interface ScreenedFunction extends PlacedTarget {
  is_screened: boolean;
  /** The outcome of a run of the whole suite if there was one, or else of the fast path. Null if neither has run. */
  outcome: EditOutcome | null;
  failing: number;
  /** The screening record with the fast path's verdict on this function, if there is such a verdict. */
  fast_screening_id: string | null;
  /** Whether a sample of that screening was checked by running the whole suite. True if there is no such screening. */
  is_checked: boolean;
}

/**
 * Functions per batch. Small batches repeat test collection more often, and large ones lose more work if interrupted.
 */
const BATCH = { least: 24, most: 256 };

/** Every function of an analysis, in the order of its source, with what is known of its removal. */
export function listTargets(stage: Stage, repo: Repo, analysis: string): Promise<ScreenedFunction[]> {
  return readRows<ScreenedFunction>(
    stage.workspace,
    `SELECT f.function_id, path, qualname, ordinal, start_line, x.screened_outcome IS NOT NULL AS is_screened,
       x.outcome, coalesce(len(x.failing), 0) AS failing, x.fast_screening_id,
       x.fast_screening_id IS NULL OR x.fast_screening_id IN (SELECT unnest(screenings) FROM stored.repo_checks) AS is_checked
     FROM stored.functions f
     LEFT JOIN stored.removals x ON x.environment_id = $environment AND x.function_id = f.function_id
     WHERE analysis_id = $analysis ORDER BY path, start_line`,
    { environment: repo.environment_id, analysis },
  );
}

function describeBaseline(stage: Stage, repo: Repo, baseline: Baseline): void {
  const environment = readRecord(stage.workspace, 'environment', repo.environment_id);
  for (const note of [...choicesIn(environment), ...environment.notes, baseline.warning])
    if (note) notify(stage, `${repo.name}: ${note}`);
  const unsteady = baseline.tests.filter(({ status }) => status !== 'passing' && status !== 'skipped').length;
  if (unsteady) {
    notify(
      stage,
      `${repo.name}: grading leaves out ${counted(unsteady, 'test')} that did not pass reliably on the original code. See: breakpoint sql excluded-tests`,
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

const BASELINE_CHECKS = ['plain_pytest', 'neutral_edit'] as const;

export const isBaselineChecked = ({ workspace }: Stage, repo: Repo): boolean =>
  BASELINE_CHECKS.every((name) => hasCheck(workspace, repo.environment_id, name));

function reportCheck(stage: Stage, repo: Repo, { passed, check_name, detail }: Stored<'repo_check'>): void {
  if (!passed) notify(stage, `${repo.name}: the check ${check_name} failed. ${detail}`);
}

/** Makes the environment, the baseline and its checks, where they are missing. */
export async function ensureBaseline(stage: Stage, executor: Executor, repo: Repo): Promise<void> {
  const { workspace } = stage;
  const isNew = !hasRecord(workspace, 'baseline', repo.environment_id);
  const isChecked = isBaselineChecked(stage, repo);
  const advance = startTask(stage.onEvent, `${repo.name}: environment and baseline`, isChecked ? 0 : 1);
  const baseline = await executor.run({ kind: 'baseline', repo_id: repo.id });
  if (isChecked) return;
  await executor.run({ kind: 'transform', repo_id: repo.id, transform: 'neutral_edit' });
  advance();
  if (isNew) describeBaseline(stage, repo, baseline);
  for (const name of BASELINE_CHECKS)
    reportCheck(stage, repo, readRecord(workspace, 'repo_check', repoCheckId(repo.environment_id, name)));
}

export async function ensureTrace(
  stage: Stage,
  executor: Executor,
  repo: Repo,
  analysis: string,
): Promise<Stored<'trace'>> {
  const { baseline } = checkedBaseline(stage.workspace, repo.environment_id);
  const known = findRecord(stage.workspace, 'trace', traceId(repo, analysis));
  if (known) return known;
  const total = baseline.tests.filter(({ status }) => status === 'passing').length;
  const advance = startTask(stage.onEvent, `${repo.name}: tracing tests`, total);
  const trace = await executor.run({ kind: 'trace', repo_id: repo.id, analysis_id: analysis }, advance);
  advance(total);
  if (!trace.completed)
    notify(
      stage,
      `${repo.name}: the tests could not be traced, so the whole test suite is run for each function, which is slower.`,
    );
  return trace;
}

/**
 * Checks a sample of these screenings by running the whole suite. If `screenings` is empty, it checks a sample of the
 * functions that no test runs according to the trace.
 */
export async function checkScreenings(
  stage: Stage,
  executor: Executor,
  repo: Repo,
  trace_id: string,
  screenings: string[],
): Promise<void> {
  const { completed } = readRecord(stage.workspace, 'trace', trace_id);
  if (!completed || hasFallenBack(stage.workspace, repo.environment_id)) return;
  const spec = { kind: 'check_screening', repo_id: repo.id, trace_id, screenings } as const;
  reportCheck(stage, repo, await executor.run(spec));
}

async function screenInBatches(
  stage: Stage,
  executor: Executor,
  repo: Repo,
  trace_id: string,
  missing: ScreenedFunction[],
): Promise<Map<string, Partial<ScreenedFunction>>> {
  const advance = startTask(stage.onEvent, `${repo.name}: screening functions`, missing.length);
  const size = Math.min(BATCH.most, Math.max(BATCH.least, missing.length / executor.capacity().cores));
  const count = Math.ceil(missing.length / size);
  // Slow functions are often next to each other in a file, so assigning functions in turn balances the batches.
  const batches = Array.from({ length: count }, (_, batch) =>
    missing.filter((_, at) => at % count === batch),
  );
  const way = hasFallenBack(stage.workspace, repo.environment_id) && { is_fresh: true as const };
  const records = await Promise.all(
    batches.map((targets) =>
      executor.run({ kind: 'screen', repo_id: repo.id, trace_id, targets, ...way }, advance),
    ),
  );
  return new Map(
    records.flatMap(({ id, functions }) =>
      functions.map(({ function_id, outcome, failing, route }) => {
        const isFast = isFastVerdict({ route, outcome });
        return [
          function_id,
          { outcome, failing: failing.length, fast_screening_id: isFast ? id : null, is_checked: !isFast },
        ];
      }),
    ),
  );
}

/** Screens the functions that are not screened yet, and returns all with their outcomes. The baseline must exist. */
export async function screenMissing(
  stage: Stage,
  executor: Executor,
  repo: Repo,
  analysis: string,
  given: ScreenedFunction[],
): Promise<ScreenedFunction[]> {
  const isFast = !hasFallenBack(stage.workspace, repo.environment_id);
  const functions = given.map((row) =>
    isFast || row.fast_screening_id === null ? row : { ...row, is_screened: false, outcome: null },
  );
  if (functions.every(({ is_screened, is_checked }) => is_screened && is_checked)) return functions;
  const trace = await ensureTrace(stage, executor, repo, analysis);
  const missing = functions.filter(({ is_screened }) => !is_screened);
  const found = await screenInBatches(stage, executor, repo, trace.id, missing);
  const screened = functions.map((row) => ({
    ...row,
    ...found.get(row.function_id),
    // The result of running the whole suite overrides the result of the fast path.
    ...(row.outcome !== null && { outcome: row.outcome, failing: row.failing }),
    is_screened: true,
  }));
  const unchecked = new Set(screened.flatMap((row) => (row.is_checked ? [] : (row.fast_screening_id ?? []))));
  if (unchecked.size > 0) await checkScreenings(stage, executor, repo, trace.id, [...unchecked].sort());
  const checked = screened.map((row) => ({ ...row, is_checked: true }));
  return isFast && hasFallenBack(stage.workspace, repo.environment_id)
    ? screenMissing(stage, executor, repo, analysis, checked)
    : checked;
}
