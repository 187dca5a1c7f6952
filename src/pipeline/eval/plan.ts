// The attempts that a run should make.
import { promptsHash } from '../../agents/prompts-used.js';
import { grownBudgets, withBudgets } from '../../agents/region-budgets.js';
import type { AgentConfig, Mode, Trait } from '../../schema/agent.js';
import { attemptId } from '../../schema/ids.js';
import type { RecordBody, Run } from '../../schema/subjects.js';
import type { RunRequest } from './run-requests.js';

type PlanEntry = Run['plan'][number];
type AttemptKey = Pick<RecordBody<'attempt'>, 'problem_id' | 'agent' | 'mode' | 'sample' | 'prompts'>;

/** What the attempt's id is made from. The agent has the budgets of this attempt. */
export function keyOf({ agent }: Pick<Run, 'agent'>, entry: Omit<PlanEntry, 'attempt_id'>): AttemptKey {
  const { problem_id, mode, sample, prompts, budgets } = entry;
  return { problem_id, mode, sample, ...(prompts && { prompts }), agent: withBudgets(agent, budgets) };
}

/** Like `promptsHash`, but it hashes each combination only once, because a run can have many thousands of attempts. */
export function promptsFor(agent: AgentConfig): (mode: Mode, traits?: Trait[]) => string | undefined {
  const known = new Map<string, string | undefined>();
  return (mode, traits = []) => {
    const key = [mode, ...traits].join();
    if (!known.has(key)) known.set(key, promptsHash(agent, mode, traits));
    return known.get(key);
  };
}

export function planOf(request: RunRequest, agent: AgentConfig): PlanEntry[] {
  const promptsOf = promptsFor(agent);
  return Array.from({ length: request.samples }, (_, sample) =>
    request.problems.map(({ problem_id, method, traits }) => {
      const mode = request.mode ?? (method === 'remove' ? 'remove' : 'discovery');
      const prompts = promptsOf(mode, traits);
      const lines = request.regionLines.get(problem_id);
      const entry = {
        problem_id,
        sample,
        mode,
        ...(prompts && { prompts }),
        ...(prompts && traits.length > 0 && { traits, usual_prompts: promptsOf(mode) }),
        ...(lines !== undefined && { budgets: grownBudgets(agent, lines, request.fixed) }),
      };
      return { attempt_id: attemptId(keyOf({ agent }, entry)), ...entry };
    }),
  ).flat();
}
