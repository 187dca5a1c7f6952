// Measures how strictly the tests check each problem of a set: the share of its functions' mutants that they kill.
import { groupBy, pick } from '../../core/collections.js';
import { startTask } from '../../core/progress.js';
import { seededOrder } from '../../core/random.js';
import type { ScreenedMutant } from '../../corruptions/shortlist.js';
import { readRows } from '../../db/read.js';
import { leftOut } from '../../grading/shown.js';
import type { Executor } from '../../jobs/executor.js';
import { hasFallenBack } from '../../pytest/repo-checks.js';
import type { Target } from '../../schema/fields.js';
import { testStrengthId } from '../../schema/ids.js';
import type { StrengthMutant } from '../../schema/mutant.js';
import { removedIn } from '../../schema/problem.js';
import type { Problem } from '../../schema/subjects.js';
import { publish, readRecord } from '../../store/records.js';
import { checkScreenings } from '../screen/screening.js';
import { forRepo, type RepoFailure, type Stage } from '../stage.js';
import { type PreparedRepo, prepareRepo } from './prepared-repo.js';

const MOST_MUTANTS = { ofFunction: 20, ofProblem: 100 };
/** Several sets can hold one problem, and it has one strength. So the sample does not depend on --seed. */
const SEED = 0;
/** Functions in a job. Each job collects the tests once, and an interrupted job loses its work. */
const BATCH = { least: 4, most: 16 };

export interface StrengthSummary {
  /** The set's problems that have a `test_strength`. */
  measured: number;
  /** The problems whose functions have no mutants. */
  without_mutants: number;
  /** The mean `test_strength`. Null if no problem has one. */
  mean: number | null;
}

/** A request for the first `size` mutants of a function's sample. */
interface Sample {
  target: Target;
  size: number;
  /** The tests that do not grade the problem, although they pass on the original code. */
  ungraded: number[];
}

export function samplesOf(problem: Pick<Problem, 'targets' | 'dropped' | 'unfair'>): Sample[] {
  const { ofFunction, ofProblem } = MOST_MUTANTS;
  const chosen = seededOrder(removedIn(problem), SEED, (one) => one.function_id).slice(0, ofProblem);
  const size = Math.min(ofFunction, Math.floor(ofProblem / chosen.length));
  const ungraded = leftOut(problem).sort((a, b) => a - b);
  return chosen.map((target) => ({ target, size, ungraded }));
}

const keyOf = ({ target, ungraded }: Sample): string => `${target.function_id} ${ungraded}`;

const isKilled = ({ outcome, failing_tests }: ScreenedMutant): boolean =>
  failing_tests > 0 || outcome === 'timeout' || outcome === 'crashed';

/** Starts the jobs, and returns the mutants of each sample by its key. Problems that share a function share its job. */
async function startScreening(
  { stage, executor, repo, ids }: PreparedRepo,
  samples: Sample[],
  is_fast: boolean,
): Promise<Map<string, () => Promise<ScreenedMutant[]>>> {
  const earlier = await readRows<{ function_id: string; id: string }>(
    stage.workspace,
    'SELECT DISTINCT function_id, id FROM stored.mutants WHERE environment_id = $environment ORDER BY id',
    { environment: repo.environment_id },
  );
  const earlierOf = groupBy(earlier, ({ function_id }) => function_id);
  const largest = new Map(samples.toSorted((a, b) => a.size - b.size).map((one) => [keyOf(one), one]));
  const screened = new Map<string, () => Promise<ScreenedMutant[]>>();
  for (const alike of groupBy(largest.values(), ({ size, ungraded }) => `${size} ${ungraded}`).values()) {
    const { size, ungraded } = alike[0] as Sample;
    const step = Math.min(
      BATCH.most,
      Math.max(BATCH.least, Math.ceil(alike.length / executor.capacity().cores)),
    );
    for (let first = 0; first < alike.length; first += step) {
      const batch = alike.slice(first, first + step);
      const targets = batch.map(({ target }) => target);
      const known = targets.flatMap((one) => earlierOf.get(one.function_id) ?? []).map(({ id }) => id);
      const job = executor.run({
        kind: 'screen_mutants',
        ...ids,
        targets,
        seed: SEED,
        from: 0,
        to: size,
        min_failing: 1,
        is_fast,
        sample: { known, ungraded },
      });
      for (const [at, sample] of batch.entries())
        screened.set(keyOf(sample), async () => {
          const result = (await job)[at];
          return typeof result === 'object' ? result.mutants : [];
        });
    }
  }
  return screened;
}

async function measureIn(prepared: PreparedRepo, ids: string[], isFast: boolean): Promise<void> {
  const { stage, executor, repo } = prepared;
  const { workspace } = stage;
  const { environment_id } = repo;
  // The mutants of a function that no test runs count as survivors, so the trace must be right about those functions.
  if (isFast) await checkScreenings(stage, executor, repo, prepared.ids.trace_id, []);
  const is_fast = isFast && !hasFallenBack(workspace, environment_id);
  const plans = new Map(ids.map((id) => [id, samplesOf(readRecord(workspace, 'candidate', id))]));
  const advance = startTask(stage.onEvent, `${repo.name}: measuring test strength`, ids.length);
  const screened = await startScreening(prepared, [...plans.values()].flat(), is_fast);
  const rowsOf = async (sample: Sample): Promise<StrengthMutant[]> =>
    ((await screened.get(keyOf(sample))?.()) ?? []).slice(0, sample.size).map((mutant) => ({
      function_id: sample.target.function_id,
      ...pick(mutant, 'mutator', 'line', 'before', 'after'),
      is_killed: isKilled(mutant),
    }));
  await Promise.all(
    [...plans].map(async ([problem_id, samples]) => {
      const mutants = (await Promise.all(samples.map(rowsOf))).flat();
      const record = { problem_id, environment_id, is_fast, mutants };
      publish(workspace, 'test_strength', testStrengthId(record), record);
      advance();
    }),
  );
}

/** Measures the set's problems that are not measured yet. A repository that fails goes into `failures`. */
export async function measureStrength(
  stage: Stage,
  executor: Executor,
  { set, isFast }: { set: string; isFast: boolean },
  failures: RepoFailure[],
): Promise<StrengthSummary> {
  const missing = await readRows<{ problem_id: string; repo_id: string; analysis_id: string }>(
    stage.workspace,
    `SELECT problem_id, repo_id, analysis_id FROM stored.set_problems
     ANTI JOIN (FROM stored.current_strengths WHERE $fast OR NOT is_fast) USING (problem_id)
     WHERE set_name = $set ORDER BY problem_id`,
    { set, fast: isFast },
  );
  await Promise.all(
    [...groupBy(missing, (row) => `${row.repo_id} ${row.analysis_id}`).values()].map(async (rows) => {
      const first = rows[0] as (typeof rows)[number];
      const { name } = readRecord(stage.workspace, 'repo', first.repo_id);
      if (failures.some(({ repo }) => repo === name)) return;
      const ids = rows.map(({ problem_id }) => problem_id);
      await forRepo(stage, failures, name, async () =>
        measureIn(await prepareRepo(stage, executor, first), ids, isFast),
      );
    }),
  );
  const [summary] = await readRows<StrengthSummary>(
    stage.workspace,
    `SELECT count(test_strength) AS measured, count(*) - count(test_strength) AS without_mutants, avg(test_strength) AS mean
     FROM stored.set_problems JOIN stored.current_strengths USING (problem_id) WHERE set_name = $set`,
    { set },
  );
  return summary as StrengthSummary;
}
