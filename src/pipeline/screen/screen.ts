import { tally } from '../../core/collections.js';
import { withIndex } from '../../db/read.js';
import type { Params } from '../../db/user-query.js';
import type { Executor } from '../../jobs/executor.js';
import { checkedBaseline } from '../../pytest/repo-checks.js';
import { namedRepos } from '../../repos/catalog.js';
import { analysisId, traceId } from '../../schema/ids.js';
import type { Repo } from '../../schema/subjects.js';
import { hasRecord } from '../../store/records.js';
import { analyzeMissing } from '../analyze/analyze.js';
import { type QueueOptions, type SandboxOptions, withTestPool } from '../executors.js';
import { resolveSelection } from '../select/selection.js';
import { queryText } from '../sql/query-text.js';
import { forRepo, type RepoFailure, runStage, type Stage, type StageOptions } from '../stage.js';
import { ensureBaseline, ensureTrace, isBaselineChecked, listTargets, screenMissing } from './screening.js';

export interface ScreenOptions extends StageOptions, SandboxOptions, QueueOptions {
  /** Default: all of them. */
  repos?: string[] | undefined;
  /** A query that returns `function_id`, to screen only those functions. */
  sql?: string | undefined;
  params?: Params | undefined;
  /** Stop after building the environments and running the baselines. */
  baselineOnly?: boolean | undefined;
}

export interface ScreenResult {
  repos: {
    repo: string;
    /** The number of tests that passed in every baseline run, and so are used for grading. */
    tests: number;
    /** Source files that the tests were seen to import from the work tree. */
    imported: string[];
    functions: number;
    /** Functions whose removal fails a test. */
    detected: number;
    outcomes: Record<string, number>;
  }[];
  failures: RepoFailure[];
}

async function screenRepo(
  stage: Stage,
  executor: Executor,
  repo: Repo,
  isWanted: (id: string) => boolean,
): Promise<ScreenResult['repos'][number]> {
  const targets = (await listTargets(stage, repo, analysisId(repo))).filter(({ function_id }) =>
    isWanted(function_id),
  );
  const isTraced = hasRecord(stage.workspace, 'trace', traceId(repo, analysisId(repo)));
  const isDone =
    isTraced &&
    targets.length > 0 &&
    targets.every(({ is_screened, is_checked }) => is_screened && is_checked);
  if (!isDone || !isBaselineChecked(stage, repo)) await ensureBaseline(stage, executor, repo);
  const { baseline } = checkedBaseline(stage.workspace, repo.environment_id);
  if (!isTraced && targets.length > 0) await ensureTrace(stage, executor, repo, analysisId(repo));
  const screened = await screenMissing(stage, executor, repo, analysisId(repo), targets);
  return {
    repo: repo.name,
    tests: baseline.tests.filter(({ status }) => status === 'passing').length,
    imported: baseline.imported,
    functions: screened.length,
    detected: screened.filter(
      ({ outcome, failing }) => failing > 0 && outcome !== 'timeout' && outcome !== 'crashed',
    ).length,
    outcomes: tally(screened.map(({ outcome }) => String(outcome))),
  };
}

export function screen(options: ScreenOptions): Promise<ScreenResult> {
  return runStage(options, async (stage) => {
    const named = namedRepos(stage.workspace, options.repos);
    const failures = await analyzeMissing(stage, named, options);
    const sql = options.sql === undefined ? undefined : queryText(options.sql);
    const selection =
      sql !== undefined &&
      (await withIndex(stage.workspace, (index) =>
        resolveSelection(index, sql, options.params ?? {}, ['functions']),
      ));
    const wanted = selection && {
      ids: new Set(selection.rows.map(({ id }) => id)),
      repos: new Set(selection.rows.map(({ stored }) => stored.repo)),
    };
    const repos = named.filter(
      ({ name }) => (!wanted || wanted.repos.has(name)) && !failures.some(({ repo }) => repo === name),
    );
    const isWanted = (id: string): boolean => !options.baselineOnly && (!wanted || wanted.ids.has(id));
    const screened = await withTestPool(stage, options, (executor) =>
      Promise.all(
        repos.map((repo) =>
          forRepo(stage, failures, repo.name, () => screenRepo(stage, executor, repo, isWanted)),
        ),
      ),
    );
    return { repos: screened.filter((repo) => repo !== undefined), failures };
  });
}
