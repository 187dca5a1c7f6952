import { type AgentOptions, configureAgent, isCheck } from '../agents/agents.js';
import { checkChoice, checkWhole } from '../core/checks.js';
import { InputError } from '../core/errors.js';
import { startTask } from '../core/progress.js';
import { type Mode, modeSchema, type RecordBody } from '../core/records.js';
import { counted, shellWord } from '../core/wording.js';
import { readRows } from '../db/read.js';
import type { Executor } from '../jobs/local-pool.js';
import { readRecord } from '../store/records.js';
import { RUN_SUMMARY, type RunSummary } from './run-summary.js';
import { planRun } from './runs.js';
import { ensureBaseline, type SandboxOptions, withTestPool } from './screening.js';
import { namedSet } from './sets.js';
import { forRepo, notify, type RepoFailure, runStage, type Stage, type StageOptions } from './stage.js';

export interface EvaluateOptions extends StageOptions, SandboxOptions, AgentOptions {
  set: string;
  /** `openai:MODEL`, `oracle` or `noop`. */
  agent: string;
  /** The run's name. Default: from the set and the agent. The same name and settings resume a run. */
  run?: string | undefined;
  /** Default: `remove` for removals, else `discovery`. */
  mode?: Mode | undefined;
  /** Independent attempts at each problem. Default 1. */
  samples?: number | undefined;
}

export interface EvaluateResult extends RunSummary {
  /** The latest cause, where attempts ended in an error. */
  last_error: string | null;
  failures: RepoFailure[];
}

type Run = RecordBody<'run'>;

/** So many errors in a row are an outage, and the rest of the run can wait for its end. */
const OUTAGE_ERRORS = 10;

/** Returns the latest error. */
async function makeAttempts(
  stage: Stage,
  executor: Executor,
  run: Run,
  plan: Run['plan'],
  endpoint: string | null,
): Promise<string | null> {
  const advance = startTask(stage.onEvent, `${run.name}: attempts`, plan.length);
  const waiting = plan.values();
  let errorsInRow = 0;
  let lastError: string | null = null;
  const work = async (): Promise<void> => {
    for (const { problem_id, mode, sample } of waiting) {
      const record = await executor.run({
        kind: 'attempt',
        problem_id,
        agent: run.agent,
        mode,
        sample,
        endpoint,
      });
      advance();
      errorsInRow = 'message' in record ? errorsInRow + 1 : 0;
      if ('message' in record) lastError = record.message;
      if (errorsInRow >= OUTAGE_ERRORS) return;
    }
  };
  await Promise.all(Array.from({ length: Math.min(stage.jobs, plan.length) }, work));
  return lastError;
}

export function evaluate(options: EvaluateOptions): Promise<EvaluateResult> {
  return runStage(options, async (stage) => {
    const { workspace } = stage;
    const set = namedSet(workspace, options.set);
    const agent = configureAgent(options.agent, options);
    const mode = options.mode === undefined ? null : checkChoice(options.mode, '--mode', modeSchema.options);
    const samples = checkWhole(options.samples, '--samples') ?? 1;
    const problems = await readRows<{ problem_id: string; method: string; repo_id: string }>(
      workspace,
      `SELECT problem_id, method, repo_id FROM stored.set_problems p JOIN stored.candidates c ON c.id = p.problem_id
       WHERE set_name = $name ORDER BY problem_id`,
      { name: set.name },
    );
    if (problems.length === 0) {
      throw new InputError(
        `The set "${set.name}" has no problems. Make them with "breakpoint corrupt ${shellWord(set.name)}", and lower --min-failing if it keeps none.`,
      );
    }
    const failures: RepoFailure[] = [];
    return withTestPool(
      stage,
      { sandbox: options.sandbox, runsModelCode: !isCheck(agent.spec) },
      async (executor) => {
        const run = await planRun(stage, {
          name: options.run,
          set_name: set.name,
          agent,
          mode,
          samples,
          problems,
        });
        const graded = await readRows<{ attempt_id: string }>(
          workspace,
          "SELECT attempt_id FROM stored.run_attempts WHERE run = $run AND status = 'graded'",
          { run: run.name },
        );
        const done = new Set(graded.map(({ attempt_id }) => attempt_id));
        if (done.size)
          notify(
            stage,
            `${run.name}: reusing ${counted(done.size, 'attempt')} made earlier with the same settings.`,
          );
        const repoOf = new Map(problems.map(({ problem_id, repo_id }) => [problem_id, repo_id]));
        const missing = run.plan.filter(({ attempt_id }) => !done.has(attempt_id));

        // No model is paid for a problem whose environment cannot be built.
        const repos = [...new Set(missing.map(({ problem_id }) => repoOf.get(problem_id) as string))].map(
          (id) => readRecord(workspace, 'repo', id),
        );
        const ready = await Promise.all(
          repos.map((repo) =>
            forRepo(stage, failures, repo.name, () =>
              ensureBaseline(stage, executor, repo).then(() => repo.id),
            ),
          ),
        );
        const plan = missing.filter(({ problem_id }) => ready.includes(repoOf.get(problem_id)));
        const lastError = await makeAttempts(stage, executor, run, plan, agent.base_url);
        const [summary] = await readRows<RunSummary>(workspace, `${RUN_SUMMARY} WHERE run = $run`, {
          run: run.name,
        });
        return { ...(summary as RunSummary), last_error: lastError, failures };
      },
    );
  });
}
