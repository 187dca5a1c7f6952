import { kindOf } from '../../agents/agents.js';
import { checkWhole } from '../../core/checks.js';
import { InputError } from '../../core/errors.js';
import { counted } from '../../core/wording.js';
import { readRows } from '../../db/read.js';
import { checkGradeRuns } from '../../grading/vote.js';
import type { Executor } from '../../jobs/executor.js';
import type { Repo } from '../../schema/subjects.js';
import { readRecord } from '../../store/records.js';
import { testPool } from '../executors.js';
import { gradeFurther, readyRepos } from '../regrade/grade-further.js';
import { notify, type RepoFailure, runStage, type Stage } from '../stage.js';
import type { AnswerFiles } from './answers.js';
import { dispatch, type EvalLimits, type RunEnding } from './dispatch.js';
import { prepareFolder, splitAttempts, withoutLaterAttempts } from './human.js';
import type { SweepOptions } from './options.js';
import { type OpenRun, priceFor, withProgress } from './run-progress.js';
import { type RunRequest, requestRuns } from './run-requests.js';
import { RUN_SUMMARY, type RunSummary } from './run-summary.js';
import { startRuns } from './runs.js';

export interface RunResult extends RunSummary, RunEnding {
  /** For `human`, the folder of the problem that is next. */
  folder?: string;
}

export interface EvaluateResult extends RunResult {
  failures: RepoFailure[];
}

export interface SweepResult {
  runs: RunResult[];
  failures: RepoFailure[];
}

export function limitsOf(options: SweepOptions, requests: RunRequest[]): EvalLimits {
  const { maxCost } = options;
  if (maxCost !== undefined && !(Number.isFinite(maxCost) && maxCost > 0))
    throw new InputError(`--max-cost must be a number of US dollars above 0, not ${maxCost}.`);
  for (const { agent } of requests) {
    const isUnpriced = kindOf(agent.spec).billing === 'priced' && !priceFor(agent.spec, options.prices);
    // A custom endpoint may report costs itself, as OpenRouter does. We find out after the first attempt.
    if (isUnpriced && maxCost !== undefined && agent.base_url === null)
      throw new InputError(
        `--max-cost needs a price for ${agent.spec}. Give one in a file, with --prices FILE.`,
      );
  }
  return {
    concurrency:
      checkWhole(options.concurrency, '--concurrency') ??
      (options.queue === undefined ? options.jobs : undefined),
    maxCost,
    gradeRuns: checkGradeRuns(options.gradeRuns),
    verdictOnly: options.verdictOnly,
  };
}

/** Drops the attempts of repositories whose tests cannot run, so that no money is spent on them. */
async function withReadyProblems(
  stage: Stage,
  executor: Executor,
  runs: OpenRun[],
  repos: Repo[],
  failures: RepoFailure[],
): Promise<OpenRun[]> {
  const repoOf = new Map(
    runs.flatMap(({ request }) => request.problems.map((row) => [row.problem_id, row.repo_id])),
  );
  const needed = new Set(
    runs.flatMap(({ missing }) => missing.map(({ problem_id }) => repoOf.get(problem_id))),
  );
  const ready = await readyRepos(
    stage,
    executor,
    repos.filter(({ id }) => needed.has(id)),
    failures,
  );
  return runs.map((run) => ({
    ...run,
    missing: run.missing.filter(({ problem_id }) => ready.has(repoOf.get(problem_id) as string)),
  }));
}

export function makeRuns(options: SweepOptions, files: AnswerFiles): Promise<SweepResult> {
  return runStage(options, async (stage) => {
    const { workspace } = stage;
    const requests = await requestRuns(stage, options, files);
    const limits = limitsOf(options, requests);
    const isTrusted = requests.every(({ agent }) => kindOf(agent.spec).isTrusted);
    const { pool, sandbox } = await testPool(stage, { ...options, runsModelCode: !isTrusted });
    if (!sandbox && requests.some(({ agent }) => kindOf(agent.spec).isInteractive))
      throw new InputError(
        'The agent "human" cannot run on a queue, because the person works on this machine. Leave out --queue.',
      );
    const repoIds = new Set(requests.flatMap(({ problems }) => problems.map(({ repo_id }) => repo_id)));
    const repos = [...repoIds].map((id) => readRecord(workspace, 'repo', id));
    const warnings = await Promise.all(
      requests.map(
        ({ agent }) =>
          (sandbox && kindOf(agent.spec).checkSetting?.(agent, { workspace, sandbox, repos })) ?? [],
      ),
    );
    for (const warning of new Set(warnings.flat())) notify(stage, warning);

    const planned = await withProgress(stage, await startRuns(stage, requests), options.prices);
    for (const { name, agent, plan, missing } of planned) {
      const done = plan.length - missing.length;
      if (done)
        notify(
          stage,
          `${name}: reusing ${counted(done, 'attempt')} made earlier with the same settings.${kindOf(agent.spec).billing ? ' If the agent has changed since, add --agent-version TEXT.' : ''}`,
        );
    }
    const failures: RepoFailure[] = [];
    const endings = await pool(async (executor) => {
      const ready = await withReadyProblems(
        stage,
        executor,
        planned.map((run) => withoutLaterAttempts(workspace, run)),
        repos,
        failures,
      );
      const shares = ready.map((run) => splitAttempts(workspace, run));
      const ended = await dispatch(
        stage,
        executor,
        shares.map(({ jobs }) => jobs),
        limits,
      );
      await gradeFurther(stage, executor, planned, limits, failures);
      const folders = shares.map(
        ({ jobs, next }) =>
          next &&
          sandbox &&
          prepareFolder({ ...stage, sandbox }, jobs, next, { ...limits, out: options.out }),
      );
      return (await Promise.all(folders)).map((folder, at) => ({ ...ended[at], ...(folder && { folder }) }));
    });
    const summaries = await readRows<RunSummary>(workspace, RUN_SUMMARY);
    const runs = planned.map(({ name }, at) => ({
      ...(summaries.find(({ run }) => run === name) as RunSummary),
      ...(endings[at] as RunEnding),
    }));
    return { runs, failures };
  });
}
