import { sum } from '../../core/collections.js';
import { startTask } from '../../core/progress.js';
import { counted } from '../../core/wording.js';
import { withIndex } from '../../db/read.js';
import { namedRepos } from '../../repos/catalog.js';
import { analysisId } from '../../schema/ids.js';
import type { Repo } from '../../schema/subjects.js';
import { findRecord, hasRecord } from '../../store/records.js';
import { analysisPool, type QueueOptions } from '../executors.js';
import { forRepo, notify, type RepoFailure, runStage, type Stage, type StageOptions } from '../stage.js';
import { historyOf } from './history.js';
import { outdatedIn } from './outdated.js';

export interface AnalyzeOptions extends StageOptions, QueueOptions {
  /** Default: all of them. */
  repos?: string[] | undefined;
  /** Also fills `changed_on`, from git or from the package's earlier releases. */
  history?: boolean | undefined;
}

export interface AnalyzeResult {
  repos: {
    repo: string;
    files: number;
    functions: number;
    calls: number;
    file_problems: number;
    /** With `history`: how many functions have a `changed_on`. */
    dated?: number;
  }[];
  failures: RepoFailure[];
}

/** Analyses the repositories in `repos` that have not been analysed yet. */
export async function analyzeMissing(
  stage: Stage,
  repos: Repo[],
  options: QueueOptions = {},
): Promise<RepoFailure[]> {
  const pool = analysisPool(stage, options);
  const missing = repos.filter((repo) => !hasRecord(stage.workspace, 'analysis', analysisId(repo)));
  const advance = startTask(
    stage.onEvent,
    'Analysing files',
    sum(missing.map((repo) => repo.source_files.length)),
  );
  const failures: RepoFailure[] = [];
  if (missing.length === 0) return failures;
  await pool((executor) =>
    Promise.all(
      missing.map(async (repo) => {
        const analysis = await forRepo(stage, failures, repo.name, () =>
          executor.run({ kind: 'analyze', repo_id: repo.id }, advance),
        );
        if (!analysis?.file_problem_count) return;
        notify(
          stage,
          `${repo.name}: ${counted(analysis.file_problem_count, 'place')} in the source files could not be read. See: breakpoint sql "FROM file_problems"`,
        );
      }),
    ),
  );
  return failures;
}

/** Repeats the analyses that an earlier release made, because that release may have misread some code. */
export async function analyzeOutdated(stage: Stage): Promise<void> {
  const names = await withIndex(stage.workspace, outdatedIn);
  if (names.length === 0) return;
  for (const { repo, message } of await analyzeMissing(stage, namedRepos(stage.workspace, names)))
    notify(
      stage,
      `${repo} keeps the metrics of an earlier release, as it could not be analysed again. ${message}`,
    );
}

export function analyze(options: AnalyzeOptions): Promise<AnalyzeResult> {
  return runStage(options, async (stage) => {
    const repos = namedRepos(stage.workspace, options.repos);
    const failures = await analyzeMissing(stage, repos, options);
    const dated = new Map<Repo, number>();
    for (const repo of options.history ? repos : []) {
      const history = await forRepo(stage, failures, repo.name, () => historyOf(stage, repo));
      dated.set(repo, history?.dates.filter(({ changed_on }) => changed_on).length ?? 0);
    }
    const analysed = repos.flatMap((repo) => {
      const analysis = findRecord(stage.workspace, 'analysis', analysisId(repo));
      if (!analysis) return [];
      const { function_count: functions, call_count: calls, file_problem_count: file_problems } = analysis;
      return [
        {
          repo: repo.name,
          files: repo.source_files.length,
          functions,
          calls,
          file_problems,
          ...(options.history && { dated: dated.get(repo) ?? 0 }),
        },
      ];
    });
    return { repos: analysed, failures };
  });
}
