// A person's attempt, which spans several commands. Each test run is stored as a step.
import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { kindOf } from '../../agents/agents.js';
import { Attempt } from '../../agents/attempt.js';
import { recordOf, storedPart } from '../../agents/attempt-record.js';
import { findMarker, readFolder, writeFolder, writeReadme } from '../../agents/human-folder.js';
import { submitFiles } from '../../agents/tools/submission.js';
import { InputError } from '../../core/errors.js';
import { gradeAttempt } from '../../grading/grade.js';
import { type PooledContext, suiteWithoutCopies } from '../../jobs/pooled-suite.js';
import { chooseSandbox } from '../../sandbox/choose.js';
import { forOwnCode } from '../../sandbox/sandbox.js';
import { humanStepId } from '../../schema/ids.js';
import type { RecordBody } from '../../schema/subjects.js';
import { withLock } from '../../store/lock.js';
import { findRecord, hasRecord, publish, readRecord } from '../../store/records.js';
import type { Workspace } from '../../store/workspace.js';
import { runStage, type StageOptions } from '../stage.js';
import { keyOf } from './plan.js';
import type { OpenRun } from './run-progress.js';

type HumanStep = RecordBody<'human_step'>;
type PlannedAttempt = OpenRun['plan'][number];

export interface HumanResult {
  attempt_id: string;
  /** The test results. Null if no tests were run. */
  feedback: string | null;
  test_runs_left: number;
  /** Null while the attempt goes on. */
  grade: { solved: boolean; score: number; seconds: number } | null;
}

function lastStep(workspace: Workspace, attempt: string): HumanStep | undefined {
  let step = 0;
  while (hasRecord(workspace, 'human_step', humanStepId(attempt, step + 1))) step++;
  return findRecord(workspace, 'human_step', humanStepId(attempt, step));
}

async function resume(context: PooledContext, step: HumanStep): Promise<Attempt> {
  const problem = readRecord(context.workspace, 'candidate', step.problem_id);
  const { suite } = await suiteWithoutCopies(context, problem);
  const attempt = new Attempt(suite, problem, step.mode, step.agent, step.sample);
  attempt.tree = attempt.corrupted.withEdits(step.edits);
  await attempt.settle(attempt.tree);
  attempt.submissions.push(...step.submissions);
  attempt.testRuns = step.submissions.length;
  attempt.isReached = !attempt.hasUnseenTests && (step.submissions.at(-1)?.passed_shown ?? false);
  for (const note of step.notes) attempt.notes.add(note);
  for (const flag of step.flags) attempt.flags.add(flag);
  attempt.started -= Date.now() - Date.parse(step.started_at);
  attempt.hasShell = true;
  attempt.hasNetwork = true;
  return attempt;
}

/**
 * Splits a run into the attempts that jobs handle, and the next attempt for a person. A person gets one folder at a
 * time, because each folder contains the answers to the other problems and has its own timer. For a person's run, jobs
 * only grade attempts that were submitted but not graded.
 */
export function splitAttempts(
  workspace: Workspace,
  run: OpenRun,
): { jobs: OpenRun; next?: PlannedAttempt | undefined } {
  if (!kindOf(run.agent.spec).isInteractive) return { jobs: run };
  const isMade = ({ attempt_id }: PlannedAttempt): boolean => hasRecord(workspace, 'attempt', attempt_id);
  return {
    jobs: { ...run, missing: run.missing.filter(isMade) },
    next: run.missing.find((one) => !isMade(one)),
  };
}

/** Drops a person's later attempts, so that the person does not wait for the environments of later problems. */
export function withoutLaterAttempts(workspace: Workspace, run: OpenRun): OpenRun {
  const { jobs, next } = splitAttempts(workspace, run);
  return next ? { ...run, missing: [...jobs.missing, next] } : run;
}

export async function prepareFolder(
  context: PooledContext,
  run: OpenRun,
  planned: PlannedAttempt,
  { out = 'human-eval', gradeRuns }: { out: string | undefined; gradeRuns: number },
): Promise<string> {
  const { workspace, sandbox } = context;
  const { attempt_id } = planned;
  const fresh = {
    ...keyOf(run, planned),
    started_at: new Date().toISOString(),
    edits: [],
    submissions: [],
    notes: [],
    flags: [],
  };
  const attempt = await resume(context, lastStep(workspace, attempt_id) ?? fresh);
  const folder = resolve(
    out,
    `${attempt.shown.repo.name.replace(/[^\w.-]/g, '_')}-${attempt_id.slice(0, 8)}`,
  );
  await writeFolder(folder, attempt, {
    attempt_id,
    workspace: workspace.root,
    sandbox: forOwnCode(sandbox),
    grade_runs: gradeRuns,
  });
  publish(workspace, 'human_step', humanStepId(attempt_id, 0), {
    ...fresh,
    started_at: new Date().toISOString(),
  });
  return folder;
}

/** Uses one test run on the folder and returns the test results. Returns null if nothing changed since the last run. */
async function takeStep(
  attempt: Attempt,
  step: HumanStep,
  id: string,
  folder: string,
): Promise<string | null> {
  const last = attempt.submitted;
  attempt.tree = attempt.corrupted;
  await attempt.edit(readFolder(folder, attempt.corrupted));
  const dropped = await attempt.settle(attempt.tree);
  const [before, now] = [last, attempt.submitted].map((tree) =>
    JSON.stringify(tree.editsSince(attempt.corrupted)),
  );
  if (attempt.testRuns > 0 && before === now && dropped.every((note) => step.notes.includes(note)))
    return null;
  const feedback = await submitFiles(attempt);
  publish(attempt.suite.workspace, 'human_step', humanStepId(id, attempt.testRuns), {
    ...step,
    edits: storedPart(attempt).editsSince(attempt.corrupted),
    submissions: attempt.submissions,
    notes: [...attempt.notes],
    flags: [...attempt.flags],
  });
  return feedback;
}

export function humanStep(options: StageOptions & { folder: string; isLast: boolean }): Promise<HumanResult> {
  const marker = findMarker(options.folder);
  const { attempt_id } = marker;
  const place = options.workspace ?? (existsSync(marker.workspace) ? marker.workspace : undefined);
  return runStage({ ...options, workspace: place }, async (stage) => {
    const { workspace, signal } = stage;
    if (!lastStep(workspace, attempt_id))
      throw new InputError(
        `${workspace.root} does not contain this attempt. Give the attempt's workspace with --workspace.`,
      );
    const context = { ...stage, sandbox: await chooseSandbox(marker.sandbox, false) };
    const work = async (): Promise<HumanResult> => {
      if (hasRecord(workspace, 'attempt', attempt_id))
        throw new InputError('This attempt is over. Run the same eval command for the next problem.');
      const step = lastStep(workspace, attempt_id) as HumanStep;
      const attempt = await resume(context, step);
      const feedback = attempt.stopReason
        ? null
        : await takeStep(attempt, step, attempt_id, realpathSync(marker.folder));
      const result = { attempt_id, feedback, test_runs_left: attempt.testRunsLeft, grade: null };
      if (!options.isLast && !attempt.stopReason) return result;

      attempt.transcript.push({ role: 'user', text: await writeReadme(attempt) });
      const ending = { stop_reason: attempt.stopReason ?? 'finished', price: null };
      const stored = publish(workspace, 'attempt', attempt_id, {
        ...(await recordOf(attempt, ending)),
        prompts: step.prompts,
      });
      const { solved, score } = await gradeAttempt(attempt.suite, stored, { least: marker.grade_runs });
      return { ...result, grade: { solved, score: score ?? Number(solved), seconds: stored.seconds } };
    };
    return withLock(workspace, `attempt-${attempt_id}`, work, signal);
  });
}
