// A run's name, and the attempts that it plans.
import { checkName } from '../core/checks.js';
import { InputError } from '../core/errors.js';
import { canonicalJson, contentId } from '../core/ids.js';
import type { AgentConfig, Mode, RecordBody } from '../core/records.js';
import { attemptId } from '../jobs/keys.js';
import { withLock } from '../store/lock.js';
import { listRecords, publish } from '../store/records.js';
import { notify, type Stage } from './stage.js';

type Run = RecordBody<'run'>;

export interface RunRequest {
  name: string | undefined;
  set_name: string;
  agent: AgentConfig;
  mode: Mode | null;
  samples: number;
  problems: { problem_id: string; method: string }[];
}

/** The endpoint is left out: a server that moves to another port does not start another run. */
function settingsOf({ set_name, agent, mode }: Omit<Run, 'name' | 'plan'>): Record<string, unknown> {
  return { set: set_name, ...agent, base_url: null, mode };
}

function differences(run: Run, request: RunRequest): string[] {
  const [had, wanted] = [settingsOf(run), settingsOf(request)];
  return Object.keys(wanted).filter((key) => canonicalJson(had[key]) !== canonicalJson(wanted[key]));
}

function nameFor(request: RunRequest, runs: Run[]): string {
  if (request.name !== undefined) return checkName(request.name, 'run');
  const plain = `${request.set_name}-${request.agent.spec}`;
  const isTaken = runs.some((run) => run.name === plain && differences(run, request).length > 0);
  return isTaken ? `${plain}-${contentId('settings', settingsOf(request)).slice(0, 6)}` : plain;
}

/** Starts the run, or extends the one of that name. Returns it with all the attempts that it has planned. */
export function planRun(stage: Stage, request: RunRequest): Promise<Run> {
  return withLock(stage.workspace, 'names', () => {
    const runs = listRecords(stage.workspace, 'run');
    const name = nameFor(request, runs);
    const parts = runs.filter((run) => run.name === name);
    const [begun] = parts;
    const changed = begun ? differences(begun, request) : [];
    if (changed.length) {
      const what = changed.join(', ').replace('harness', 'prompts').replace('spec', 'agent');
      throw new InputError(
        `The run "${name}" exists with other settings (${what}). Choose another name with --run, or repeat its settings to resume it.`,
      );
    }
    const agent = begun?.agent ?? request.agent;
    if (agent.base_url !== request.agent.base_url) {
      notify(
        stage,
        `The run "${name}" began on ${agent.base_url ?? 'OpenAI'} and keeps those attempts. If this endpoint serves another model, start a new run with --run.`,
      );
    }
    const planned = parts.flatMap((part) => part.plan);
    const known = new Set(planned.map(({ attempt_id }) => attempt_id));
    const wanted = Array.from({ length: request.samples }, (_, sample) =>
      request.problems.map(({ problem_id, method }) => {
        const mode = request.mode ?? (method === 'remove' ? 'remove' : 'discovery');
        return { attempt_id: attemptId({ problem_id, agent, mode, sample }), problem_id, sample, mode };
      }),
    );
    const run = {
      name,
      set_name: request.set_name,
      agent,
      mode: request.mode,
      plan: wanted.flat().filter(({ attempt_id }) => !known.has(attempt_id)),
    };
    if (run.plan.length) publish(stage.workspace, 'run', contentId('run', run), run);
    return { ...run, plan: [...planned, ...run.plan] };
  });
}
