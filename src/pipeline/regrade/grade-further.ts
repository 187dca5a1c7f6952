// Runs the tests again on stored answers, either for `regrade` or to reach the number that --grade-runs asks for.
import { startTask } from '../../core/progress.js';
import { readRows } from '../../db/read.js';
import type { Executor } from '../../jobs/executor.js';
import type { SpecOf } from '../../jobs/spec.js';
import type { Grade, Repo, Run } from '../../schema/subjects.js';
import { GRADER_VERSION } from '../../schema/versions.js';
import { readRecord } from '../../store/records.js';
import { ensureBaseline } from '../screen/screening.js';
import { forRepo, type RepoFailure, type Stage } from '../stage.js';

export type Grading = Omit<SpecOf<'grade'>, 'kind'> & { repo_id: string };

/** The ids of the repositories whose environment builds and whose baseline still holds. */
export async function readyRepos(
  stage: Stage,
  executor: Executor,
  repos: Repo[],
  failures: RepoFailure[],
): Promise<Set<string>> {
  const ready = await Promise.all(
    repos.map((repo) =>
      forRepo(stage, failures, repo.name, () => ensureBaseline(stage, executor, repo).then(() => repo.id)),
    ),
  );
  return new Set(ready.filter((id) => id !== undefined));
}

/** Returns one grade for each item of `gradings`, or undefined if the item's repository failed. */
export async function gradeAll(
  stage: Stage,
  executor: Executor,
  gradings: Grading[],
  failures: RepoFailure[],
): Promise<(Grade | undefined)[]> {
  const repos = [...new Set(gradings.map(({ repo_id }) => repo_id))].map((id) =>
    readRecord(stage.workspace, 'repo', id),
  );
  const ready = await readyRepos(stage, executor, repos, failures);
  const advance = startTask(stage.onEvent, 'grading again', gradings.length);
  const grades: (Grade | undefined)[] = [];
  const waiting = gradings.entries();
  const work = async (): Promise<void> => {
    for (const [at, { repo_id, ...grading }] of waiting) {
      grades[at] = ready.has(repo_id) ? await executor.run({ kind: 'grade', ...grading }) : undefined;
      advance();
    }
  };
  await Promise.all(Array.from({ length: executor.capacity().cores }, work));
  return grades;
}

/**
 * Answers that need more test runs, or a score. A verdict is final if its test runs disagreed, or if tampering was found.
 */
const TOO_FEW_RUNS = `
  SELECT min(x.attempt_id) AS attempt_id, x.problem_id, p.repo_id, x.round + 1 AS round, greatest(1, $least::INT - x.agreeing) AS grade_runs,
    x.wavered AS needs_vote, $brief AND x.score IS NULL AS verdict_only
  FROM stored.run_attempts x JOIN stored.set_problems p USING (set_name, problem_id)
  WHERE list_contains(string_split($runs, chr(10)), x.run) AND x.grader_version = ${GRADER_VERSION}
    AND (x.agreeing < $least::INT AND NOT x.wavered AND x.failure IS DISTINCT FROM 'tampering'
      OR x.status = 'graded' AND x.score IS NULL AND NOT $brief)
  GROUP BY x.answer_id, x.problem_id, p.repo_id, x.round, x.agreeing, x.wavered, x.score ORDER BY 1`;

/** Attempts with the same answer share a grade. An earlier command may have made that grade with too few test runs, or with --verdict-only. */
export async function gradeFurther(
  stage: Stage,
  executor: Executor,
  runs: Run[],
  { gradeRuns, verdictOnly }: { gradeRuns: number; verdictOnly?: boolean | undefined },
  failures: RepoFailure[],
): Promise<void> {
  const short = await readRows<Grading>(stage.workspace, TOO_FEW_RUNS, {
    runs: runs.map(({ name }) => name).join('\n'),
    least: gradeRuns,
    brief: verdictOnly ?? false,
  });
  if (short.length > 0) await gradeAll(stage, executor, short, failures);
}
