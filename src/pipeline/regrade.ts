// Grades stored patches again. Earlier rounds stay stored, and the new one becomes current.
import { kindOf } from '../agents/agents.js';
import { InputError } from '../core/errors.js';
import { startTask } from '../core/progress.js';
import { readRows } from '../db/read.js';
import { checkGradeRuns } from '../grading/vote.js';
import { listRecords, readRecord } from '../store/records.js';
import { readyRepos } from './evaluate.js';
import { type QueueOptions, type SandboxOptions, withTestPool } from './executors.js';
import { type RepoFailure, runStage, type Stage, type StageOptions } from './stage.js';

export interface RegradeOptions extends StageOptions, SandboxOptions, QueueOptions {
  /** Names of runs. */
  runs: string[];
  /** Test runs that must agree on a verdict, up to 11. Default 2. */
  gradeRuns?: number | undefined;
}

export interface RegradeResult {
  /** Distinct patches that were graded again. */
  patches: number;
  /** Those whose verdict is now another. */
  changed: { problem_id: string; patch_id: string; solved: boolean; runs: number; passes: number }[];
  failures: RepoFailure[];
}

interface Graded {
  attempt_id: string;
  problem_id: string;
  repo_id: string;
  round: number;
  solved: boolean;
}

function specsOf({ workspace }: Stage, names: string[]): string[] {
  const runs = listRecords(workspace, 'run');
  if (names.length === 0) throw new InputError('Name the runs to grade again.');
  return names.map((name) => {
    const run = runs.find((known) => known.name === name);
    if (run) return run.agent.spec;
    throw new InputError(
      `There is no run "${name}" in ${workspace.root}. "breakpoint status" lists those that there are.`,
    );
  });
}

export function regrade(options: RegradeOptions): Promise<RegradeResult> {
  return runStage(options, async (stage) => {
    const { workspace } = stage;
    const runsModelCode = specsOf(stage, options.runs).some((spec) => !kindOf(spec).isTrusted);
    const grade_runs = checkGradeRuns(options.gradeRuns);
    const graded = await readRows<Graded>(
      workspace,
      `SELECT DISTINCT ON (x.patch_id) x.attempt_id, x.problem_id, p.repo_id, x.round, x.solved
       FROM stored.run_attempts x JOIN stored.set_problems p USING (set_name, problem_id)
       WHERE x.status = 'graded' AND list_contains(string_split($runs, chr(10)), x.run) ORDER BY x.patch_id`,
      { runs: options.runs.join('\n') },
    );
    const result: RegradeResult = { patches: 0, changed: [], failures: [] };
    return withTestPool(stage, { ...options, runsModelCode }, async (executor) => {
      const repos = [...new Set(graded.map(({ repo_id }) => repo_id))].map((id) =>
        readRecord(workspace, 'repo', id),
      );
      const ready = await readyRepos(stage, executor, repos, result.failures);
      const wanted = graded.filter(({ repo_id }) => ready.has(repo_id));
      const advance = startTask(stage.onEvent, 'grading again', wanted.length);
      const waiting = wanted.values();
      const work = async (): Promise<void> => {
        for (const { attempt_id, problem_id, round, solved: before } of waiting) {
          const grade = await executor.run({
            kind: 'grade',
            problem_id,
            attempt_id,
            round: round + 1,
            grade_runs,
          });
          const { patch_id, solved, runs, passes } = grade;
          if (solved !== before) result.changed.push({ problem_id, patch_id, solved, runs, passes });
          result.patches++;
          advance();
        }
      };
      await Promise.all(Array.from({ length: executor.capacity().cores }, work));
      return result;
    });
  });
}
