// Grades stored answers again. Earlier grades stay stored, and the new one becomes current.
import { kindOf } from '../../agents/agents.js';
import { groupBy } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { readRows } from '../../db/read.js';
import { checkGradeRuns } from '../../grading/vote.js';
import { listedRecordId } from '../../schema/ids.js';
import type { Grade, Run } from '../../schema/subjects.js';
import { GRADER_VERSION } from '../../schema/versions.js';
import { listRecords, publish } from '../../store/records.js';
import { graderOf } from '../eval/earlier-runs.js';
import { type QueueOptions, type SandboxOptions, withTestPool } from '../executors.js';
import { type RepoFailure, runStage, type Stage, type StageOptions } from '../stage.js';
import { gradeAll } from './grade-further.js';

export interface RegradeOptions extends StageOptions, SandboxOptions, QueueOptions {
  /** Names of runs. Default: those that an earlier grader graded. */
  runs?: string[] | undefined;
  /** Test runs that must agree on a verdict, up to 11. Default 2. */
  gradeRuns?: number | undefined;
}

export interface RegradedPatch {
  problem_id: string;
  patch_id: string;
  solved: boolean;
  runs: number;
  passes: number;
  /** Why it is not solved now, or its first flag. */
  reason: string | null;
}

export interface RegradeResult {
  /** Distinct patches that were graded again. */
  patches: number;
  /** The patches whose verdict changed. */
  changed: RegradedPatch[];
  /** The patches that still count as solved, but have gained a flag. */
  flagged: RegradedPatch[];
  /** The runs that were updated from an earlier grader to the current grader. */
  brought_forward: string[];
  failures: RepoFailure[];
}

/** An attempt that is made, with its grade in one run. */
interface FinishedAttempt {
  run: string;
  attempt_id: string;
  answer_id: string;
  problem_id: string;
  repo_id: string;
  solved: boolean | null;
  had_flags: boolean;
  /** The latest round of the current grader, if it has graded this answer. */
  round: number | null;
}

const FINISHED_ATTEMPTS = `
  SELECT x.run, x.attempt_id, x.answer_id, x.problem_id, p.repo_id, x.solved, coalesce(len(x.grade_flags), 0) > 0 AS had_flags, g.round
  FROM stored.run_attempts x JOIN stored.set_problems p USING (set_name, problem_id)
  LEFT JOIN stored.current_grades g ON g.answer_id = x.answer_id AND g.grader_version = ${GRADER_VERSION}
  WHERE x.answer_id IS NOT NULL AND list_contains(string_split($runs, chr(10)), x.run) ORDER BY x.answer_id, x.run`;

function namedRuns({ workspace }: Stage, all: Run[], given: string[]): Run[] {
  const earlier = all.map(({ name }) => name).filter((name) => graderOf(all, name) < GRADER_VERSION);
  const names = new Set(given.length ? given : earlier.sort());
  if (names.size === 0)
    throw new InputError('Every run already uses the current grader. Name the runs to grade again.');
  return [...names].map((name) => {
    const run = all.find((known) => known.name === name);
    if (run) return run;
    throw new InputError(
      `There is no run "${name}" in ${workspace.root}. "breakpoint status" lists the runs.`,
    );
  });
}

function noteChange(result: RegradeResult, before: FinishedAttempt[], grade: Grade): void {
  const { problem_id, patch_id, solved, runs, passes, failure, flags = [] } = grade;
  const row = { problem_id, patch_id, solved, runs, passes, reason: flags[0] ?? failure ?? null };
  if (before.some((made) => made.solved === !solved)) result.changed.push(row);
  else if (solved && flags.length > 0 && before.some(({ had_flags }) => !had_flags)) result.flagged.push(row);
  result.patches++;
}

export function regrade(options: RegradeOptions): Promise<RegradeResult> {
  return runStage(options, async (stage) => {
    const { workspace } = stage;
    const all = listRecords(workspace, 'run');
    const runs = namedRuns(stage, all, options.runs ?? []);
    const isEarlier = (name: string): boolean => graderOf(all, name) < GRADER_VERSION;
    const runsModelCode = runs.some(({ agent }) => !kindOf(agent.spec).isTrusted);
    const grade_runs = checkGradeRuns(options.gradeRuns);
    const made = await readRows<FinishedAttempt>(workspace, FINISHED_ATTEMPTS, {
      runs: runs.map(({ name }) => name).join('\n'),
    });
    const result: RegradeResult = { patches: 0, changed: [], flagged: [], brought_forward: [], failures: [] };
    const answers = [...groupBy(made, ({ answer_id }) => answer_id).values()];
    const gradings = answers.map((before) => {
      const [{ attempt_id, problem_id, repo_id, round: latest }] = before as [FinishedAttempt];
      // When updating a run from an earlier grader, we reuse any grade by the current grader. An interrupted regrade
      // therefore loses no work.
      const isEnough = before.every(({ run }) => isEarlier(run));
      return {
        attempt_id,
        problem_id,
        repo_id,
        round: latest === null ? 0 : latest + Number(!isEnough),
        grade_runs,
      };
    });
    const grades = await withTestPool(stage, { ...options, runsModelCode }, (executor) =>
      gradeAll(stage, executor, gradings, result.failures),
    );
    for (const [at, grade] of grades.entries())
      if (grade) noteChange(result, answers[at] as FinishedAttempt[], grade);
    const unfinished = new Set(
      answers.flatMap((before, at) => (grades[at] ? [] : before.map(({ run }) => run))),
    );
    for (const run of runs.filter(({ name }) => isEarlier(name))) {
      if (unfinished.has(run.name)) continue;
      const { name, set_name, agent, mode, rules } = run;
      const part = { name, set_name, agent, mode, rules, plan: [], grader_version: GRADER_VERSION };
      publish(workspace, 'run', listedRecordId('run', part), part);
      result.brought_forward.push(name);
    }
    return result;
  });
}
