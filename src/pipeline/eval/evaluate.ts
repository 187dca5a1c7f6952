import { kindOf } from '../../agents/agents.js';
import { checkWhole } from '../../core/checks.js';
import { InputError } from '../../core/errors.js';
import { counted } from '../../core/wording.js';
import { checkGradeRuns } from '../../grading/vote.js';
import type { Executor } from '../../jobs/executor.js';
import type { Repo } from '../../schema/subjects.js';
import { hasRecord, readRecord } from '../../store/records.js';
import { whileRunning } from '../../store/running.js';
import { testPool } from '../executors.js';
import { gradeFurther, readyRepos } from '../regrade/grade-further.js';
import { notify, type RepoFailure, runStage, type Stage } from '../stage.js';
import { concludeRuns, withChoosers } from './adaptive-run.js';
import type { AnswerFiles } from './answers.js';
import { dispatch, type EvalLimits, type RunEnding } from './dispatch.js';
import { prepareFolder, splitAttempts, withoutLaterAttempts } from './human.js';
import type { SweepOptions } from './options.js';
import { type OpenRun, priceFor, withProgress } from './run-progress.js';
import { type RunRequest, requestRuns } from './run-requests.js';
import { type RunEstimate, type RunSummary, summariesOf } from './run-summary.js';
import { startRuns } from './runs.js';

export interface RunResult extends RunSummary, RunEnding, Partial<Pick<RunEstimate, 'notices'>> {
  /** For `human`, the folder of the problem that is next. */
  folder?: string;
}

export interface EvaluateResult extends RunResult {
  failures: RepoFailure[];
}

/** With --adaptive, it also has the notices of all runs, and the estimate if there is only one run. */
export interface SweepResult extends Partial<RunEstimate> {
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

type IsReady = (problem: string) => Promise<boolean>;

/** Whether the tests of a problem's repository can run. Each repository is prepared once, when it is first asked for. */
function readiness(
  stage: Stage,
  executor: Executor,
  runs: OpenRun[],
  repos: Repo[],
  failures: RepoFailure[],
): IsReady {
  const byId = new Map(repos.map((repo) => [repo.id, repo]));
  const repoOf = new Map(
    runs.flatMap(({ request }) => request.problems.map((row) => [row.problem_id, byId.get(row.repo_id)])),
  );
  const prepared = new Map<Repo, Promise<boolean>>();
  return (problem) => {
    const repo = repoOf.get(problem) as Repo;
    const ready =
      prepared.get(repo) ?? readyRepos(stage, executor, [repo], failures).then(({ size }) => size > 0);
    prepared.set(repo, ready);
    return ready;
  };
}

/** Drops the attempts of repositories whose tests cannot run, so that no money is spent on them. */
async function withReadyProblems(run: OpenRun, isReady: IsReady): Promise<OpenRun> {
  const ready = await Promise.all(run.missing.map(({ problem_id }) => isReady(problem_id)));
  return { ...run, missing: run.missing.filter((_, at) => ready[at]) };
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

    const started = await withChoosers(stage, await startRuns(stage, requests));
    for (const { chooser } of started) await chooser?.store(chooser.begun);
    const planned = await withProgress(stage, started, options.prices);
    for (const { name, agent, plan, missing } of planned) {
      const done = plan.length - missing.length;
      if (done)
        notify(
          stage,
          `${name}: reusing ${counted(done, 'attempt')} made earlier with the same settings.${kindOf(agent.spec).billing ? ' If the agent has changed since, add --agent-version TEXT.' : ''}`,
        );
    }
    const failures: RepoFailure[] = [];
    const work = async (executor: Executor): Promise<Partial<RunResult>[]> => {
      const isReady = readiness(stage, executor, planned, repos, failures);
      const ready = await Promise.all(
        planned.map((run) => withReadyProblems(withoutLaterAttempts(workspace, run), isReady)),
      );
      const shares = ready.map((run) => splitAttempts(workspace, run));
      const ended = await dispatch(
        stage,
        executor,
        shares.map(({ jobs }) => jobs),
        limits,
        isReady,
      );
      await gradeFurther(stage, executor, planned, limits, failures);
      // A person gets one problem from each command.
      for (const share of shares)
        if (kindOf(share.jobs.agent.spec).isInteractive)
          share.next ??= (await share.jobs.chooser?.next(isReady))?.find(
            ({ attempt_id }) => !hasRecord(workspace, 'attempt', attempt_id),
          );
      const folders = shares.map(
        ({ jobs, next }) =>
          next &&
          sandbox &&
          prepareFolder({ ...stage, sandbox }, jobs, next, { ...limits, out: options.out }),
      );
      return (await Promise.all(folders)).map((folder, at) => ({ ...ended[at], ...(folder && { folder }) }));
    };
    const names = planned.map(({ name }) => name);
    const [endings, estimates] = await whileRunning(
      workspace,
      names,
      async () => [await pool(work), await concludeRuns(stage, planned)] as const,
    );
    const summaryOf = await summariesOf(workspace);
    const runs = planned.map(({ name, agent, set_name }, at) => ({
      ...summaryOf({ run: name, agent: agent.spec, set_name }),
      ...estimates[at],
      ...(endings[at] as RunEnding),
    }));
    return { runs, failures };
  });
}
