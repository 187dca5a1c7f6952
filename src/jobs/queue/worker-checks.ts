// Checks that a worker makes once for each command, so that it gives the same results as any other worker.
import { configureAgent, kindOf } from '../../agents/agents.js';
import { InputError } from '../../core/errors.js';
import { PromiseCache } from '../../core/promise-cache.js';
import { checkKey } from '../../models/models.js';
import { checkBaselineHolds } from '../../pytest/drift.js';
import { openSuite } from '../../pytest/suite.js';
import { chooseSandbox, type SandboxChoice } from '../../sandbox/choose.js';
import type { Sandbox } from '../../sandbox/sandbox.js';
import type { Repo } from '../../schema/subjects.js';
import { readRecord } from '../../store/records.js';
import type { JobContext, SpecOf } from '../spec.js';
import type { JobMessage } from './messages.js';

async function checkAgent(
  { agent, endpoint }: SpecOf<'attempt'>,
  env: string[],
  context: JobContext,
  repo: Repo,
): Promise<void> {
  const kind = kindOf(agent.spec);
  kind.checkReady?.({ ...agent, base_url: endpoint });
  if (kind.billing !== 'reported') return;
  const here = configureAgent(agent.spec, {
    env,
    mount: agent.command?.mounts,
    tools: agent.tool_set ?? undefined,
    dryRun: true,
  });
  if (here.harness !== agent.harness)
    throw new InputError(
      "The agent on this worker differs from the agent on the coordinator (the machine that sent the job). Make the agent's module, its mounted files and the values of its --env variables the same on both machines.",
    );
  await kind.checkSetting?.(agent, { ...context, repos: [repo] });
}

export class WorkerChecks {
  private readonly sandboxes = new PromiseCache<Sandbox>();
  private readonly passed = new PromiseCache<void>();

  constructor(private readonly choice: SandboxChoice) {}

  /**
   * If the coordinator or the worker asks for a specific sandbox, that sandbox is used.
   * Otherwise, either can turn the sandbox off with `none`.
   */
  sandboxFor({ command, sandbox, runs_model_code }: JobMessage): Promise<Sandbox> {
    const choice =
      (['bubblewrap', 'landlock', 'none'] as const).find((one) => one === sandbox || one === this.choice) ??
      'auto';
    return this.sandboxes.run(command, () => chooseSandbox(choice, runs_model_code));
  }

  /**
   * Another machine may have measured the baseline, so we check it here.
   * If a test failed only on this worker, every repair would be graded as unsolved.
   */
  async before({ spec, command, variables }: JobMessage, context: JobContext): Promise<void> {
    if (spec.kind === 'analyze' || spec.kind === 'baseline') return;
    const { workspace } = context;
    const repoId =
      'repo_id' in spec ? spec.repo_id : readRecord(workspace, 'candidate', spec.problem_id).repo_id;
    const repo = (): Repo => readRecord(workspace, 'repo', repoId);
    if (spec.kind === 'write_bug') checkKey(spec.model);
    if (spec.kind === 'attempt')
      await this.passed.run(JSON.stringify([command, repoId, spec.agent]), () =>
        checkAgent(spec, variables, context, repo()),
      );
    await this.passed.run(`${command} ${repoId}`, async () =>
      checkBaselineHolds(await openSuite(context, repo())),
    );
  }

  /** The baseline job includes the same check as `before`, so this worker need not repeat it. */
  after({ spec, command }: JobMessage): void {
    if (spec.kind === 'baseline') void this.passed.run(`${command} ${spec.repo_id}`, async () => {});
  }
}
