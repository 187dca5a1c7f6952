import { checkChoice, checkWhole } from '../core/checks.js';
import { groupBy, tally } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import { canonicalJson, contentId } from '../core/ids.js';
import { startTask } from '../core/progress.js';
import type { RecordBody, Repo, Stored } from '../core/records.js';
import { counted, shellWord } from '../core/wording.js';
import { rejectionOf } from '../corruptions/confirm.js';
import type { Executor } from '../jobs/local-pool.js';
import { withLock } from '../store/lock.js';
import { listRecords, publish, readRecord } from '../store/records.js';
import {
  ensureBaseline,
  listTargets,
  type SandboxOptions,
  type ScreenedFunction,
  screenMissing,
  withTestPool,
} from './screening.js';
import { namedSet } from './sets.js';
import { forRepo, type RepoFailure, runStage, type Stage, type StageOptions } from './stage.js';

export interface CorruptOptions extends StageOptions, SandboxOptions {
  /** A set of functions. */
  set: string;
  /** Default `remove`: the body becomes `pass`. */
  method?: 'remove' | undefined;
  /** The least number of tests that a problem must fail. Default 5. */
  minFailing?: number | undefined;
  /** False gives every function a whole run, with no fast path to shortlist them. */
  screen?: boolean | undefined;
}

export interface CorruptResult {
  set: string;
  method: string;
  min_failing: number;
  functions: number;
  problems: number;
  /** How many functions gave no problem, by reason. */
  rejected: Record<string, number>;
  failures: RepoFailure[];
}

type Dataset = Omit<RecordBody<'dataset'>, 'revision'>;
type Entry = Dataset['entries'][number];
type Members = Stored<'set'>['members'];

async function corruptRepo(
  stage: Stage,
  executor: Executor,
  repo: Repo,
  members: Members,
  minFailing: number,
  useScreen: boolean,
): Promise<Entry[]> {
  const ids = new Set(members.map((member) => member.function_id));
  const analysis = members[0]?.analysis_id as string;
  const listed = (await listTargets(stage, repo, analysis)).filter(({ function_id }) => ids.has(function_id));
  await ensureBaseline(stage, executor, repo);
  const targets = useScreen ? await screenMissing(stage, executor, repo, analysis, listed) : listed;
  const screenedOut = ({ outcome, failing }: ScreenedFunction): string | undefined =>
    outcome && (useScreen || outcome === 'unchanged') ? rejectionOf(outcome, failing, minFailing) : undefined;
  const advance = startTask(
    stage.onEvent,
    `${repo.name}: confirming problems`,
    targets.filter((target) => !screenedOut(target)).length,
  );
  return Promise.all(
    targets.map(async (target): Promise<Entry> => {
      const { function_id } = target;
      const early = screenedOut(target);
      if (early) return { function_id, problem_id: null, rejection: early };
      const candidate = await executor.run({ kind: 'confirm', repo_id: repo.id, target });
      advance();
      if (typeof candidate === 'string') return { function_id, problem_id: null, rejection: candidate };
      const rejection = rejectionOf(candidate.outcome, candidate.failing.length, minFailing);
      return { function_id, problem_id: rejection ? null : candidate.id, rejection: rejection ?? null };
    }),
  );
}

function currentDataset(stage: Stage, set: string, method: string): Stored<'dataset'> | undefined {
  const datasets = listRecords(stage.workspace, 'dataset').filter(
    (dataset) => dataset.set_name === set && dataset.method === method,
  );
  return datasets.sort((a, b) => a.revision - b.revision).at(-1);
}

/** The latest `corrupt` decides a set's problems, but it cannot take away one that a run has used. */
function publishDataset(stage: Stage, dataset: Dataset): void {
  const { workspace } = stage;
  const previous = currentDataset(stage, dataset.set_name, dataset.method);
  if (
    previous?.min_failing === dataset.min_failing &&
    canonicalJson(previous.entries) === canonicalJson(dataset.entries)
  )
    return;
  const kept = new Set(dataset.entries.map((entry) => entry.problem_id));
  const dropped = new Set(
    previous?.entries.map((entry) => entry.problem_id).filter((id) => id !== null && !kept.has(id)),
  );
  const run = listRecords(workspace, 'run').find(
    ({ set_name, plan }) =>
      set_name === dataset.set_name && plan.some(({ problem_id }) => dropped.has(problem_id)),
  );
  const heir = listRecords(workspace, 'set').find(({ members }) =>
    members.some(({ problem_id }) => dropped.has(problem_id)),
  );
  if (run || heir) {
    throw new InputError(
      `This would drop ${counted(dropped.size, 'problem')} from "${dataset.set_name}", on which the ${run ? `run "${run.name}"` : `set "${heir?.name}"`} rests. ` +
        'For a stricter set, select from the view problems, WHERE failing_tests is high enough.',
    );
  }
  const record = { ...dataset, revision: (previous?.revision ?? 0) + 1 };
  publish(workspace, 'dataset', contentId('dataset', record), record);
}

export function corrupt(options: CorruptOptions): Promise<CorruptResult> {
  return runStage(options, async (stage) => {
    const method = checkChoice(options.method ?? 'remove', '--method', ['remove']);
    const minFailing = checkWhole(options.minFailing, '--min-failing') ?? 5;
    const set = namedSet(stage.workspace, options.set);
    if (set.holds === 'problems') {
      throw new InputError(
        `The set "${set.name}" holds problems that are already made. Evaluate them: breakpoint eval ${shellWord(set.name)} --agent SPEC`,
      );
    }
    const failures: RepoFailure[] = [];
    const made = await withTestPool(stage, options, (executor) =>
      Promise.all(
        [...groupBy(set.members, (member) => member.repo_id)].map(([id, members]) => {
          const repo = readRecord(stage.workspace, 'repo', id);
          return forRepo(stage, failures, repo.name, () =>
            corruptRepo(stage, executor, repo, members, minFailing, options.screen ?? true),
          );
        }),
      ),
    );
    const entries = await withLock(stage.workspace, 'names', () => {
      // A repository that fails today keeps the problems that it gave before.
      const before =
        currentDataset(stage, set.name, method)?.entries.filter((entry) => entry.problem_id !== null) ?? [];
      const known = new Map(
        [...before, ...made.flatMap((some) => some ?? [])].map((entry) => [entry.function_id, entry]),
      );
      const all = set.members.map(
        ({ function_id }) =>
          known.get(function_id) ?? { function_id, problem_id: null, rejection: 'repo_failed' },
      );
      publishDataset(stage, { set_name: set.name, method, min_failing: minFailing, entries: all });
      return all;
    });
    const rejections = entries.flatMap((entry) => entry.rejection ?? []);
    return {
      set: set.name,
      method,
      min_failing: minFailing,
      functions: entries.length,
      problems: entries.length - rejections.length,
      rejected: tally(rejections),
      failures,
    };
  });
}
