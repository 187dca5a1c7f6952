// The attempts that a run should make.
import { promptsHash } from '../../agents/prompts-used.js';
import { grownBudgets, withBudgets } from '../../agents/region-budgets.js';
import type { AgentConfig, Mode, Trait } from '../../schema/agent.js';
import { attemptId } from '../../schema/ids.js';
import type { RecordBody, Run } from '../../schema/subjects.js';
import { answerHash } from './answers.js';
import type { RunRequest } from './run-requests.js';

type PlanEntry = Run['plan'][number];
type AttemptKey = Pick<
  RecordBody<'attempt'>,
  'problem_id' | 'agent' | 'mode' | 'sample' | 'prompts' | 'replayed'
>;

/** What the attempt's id is made from. The agent has the budgets of this attempt. */
export function keyOf({ agent }: Pick<Run, 'agent'>, entry: Omit<PlanEntry, 'attempt_id'>): AttemptKey {
  const { problem_id, mode, sample, prompts, replayed, budgets } = entry;
  return {
    problem_id,
    mode,
    sample,
    ...(prompts && { prompts }),
    ...(replayed && { replayed }),
    agent: withBudgets(agent, budgets),
  };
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

/** The numbers of a problem's samples. For a replayed agent they are those of its file, and there may be none. */
function samplesOf({ answers, samples }: RunRequest, problem: string): number[] {
  if (!answers) return Array.from({ length: samples ?? 1 }, (_, sample) => sample);
  return [...(answers.get(problem)?.keys() ?? [])].sort((a, b) => a - b).slice(0, samples);
}

/** Every problem gets its first sample before any problem gets its second. */
export function planOf(request: RunRequest, agent: AgentConfig): PlanEntry[] {
  const promptsOf = promptsFor(agent);
  const plan = request.problems.flatMap(({ problem_id, method, traits }) =>
    samplesOf(request, problem_id).map((sample) => {
      const mode = request.mode ?? (method === 'remove' ? 'remove' : 'discovery');
      const prompts = promptsOf(mode, traits);
      const lines = request.regionLines.get(problem_id);
      const answer = request.answers?.get(problem_id)?.get(sample);
      const entry = {
        problem_id,
        sample,
        mode,
        ...(prompts && { prompts }),
        ...(answer && { replayed: answerHash(answer) }),
        ...(prompts && traits.length > 0 && { traits, usual_prompts: promptsOf(mode) }),
        ...(lines !== undefined && { budgets: grownBudgets(agent, lines, request.fixed) }),
      };
      return { attempt_id: attemptId(keyOf({ agent }, entry)), ...entry };
    }),
  );
  return plan.sort((a, b) => a.sample - b.sample);
}
