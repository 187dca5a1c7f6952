// What a worker makes sure of, once for each command, so that its results are those that any other would give.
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
      "Its agent is not the coordinator's: a module's file, a mounted file, or the value of a variable in --env, differs. Make them the same.",
    );
  await kind.checkSetting?.(agent, { ...context, repos: [repo] });
}

export class WorkerChecks {
  private readonly sandboxes = new PromiseCache<Sandbox>();
  private readonly passed = new PromiseCache<void>();

  constructor(private readonly choice: SandboxChoice) {}

  /** Either side can insist on the sandbox. Otherwise either can waive it. */
  sandboxFor({ command, sandbox, runs_model_code }: JobMessage): Promise<Sandbox> {
    const choice =
      (['bubblewrap', 'landlock', 'none'] as const).find((one) => one === sandbox || one === this.choice) ??
      'auto';
    return this.sandboxes.run(command, () => chooseSandbox(choice, runs_model_code));
  }

  /** Another machine measured the baseline. A test that fails only here would fail every repair. */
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

  /** This worker has just run the baseline job, which is the same check. */
  after({ spec, command }: JobMessage): void {
    if (spec.kind === 'baseline') void this.passed.run(`${command} ${spec.repo_id}`, async () => {});
  }
}
