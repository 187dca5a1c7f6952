import { idleOptions, kindOf } from '../../agents/agents.js';
import type { AgentOptions } from '../../agents/kinds/kind.js';
import { checkKeys, checkWhole, flagOf } from '../../core/checks.js';
import { InputError } from '../../core/errors.js';
import type { Mode } from '../../schema/agent.js';
import type { QueueOptions, SandboxOptions } from '../executors.js';
import type { StageOptions } from '../stage.js';

interface RunOptions extends StageOptions, SandboxOptions, QueueOptions, AgentOptions {
  set: string;
  /** The run's name. Default: from the set and the agent. The same name and settings resume a run. */
  run?: string | undefined;
  /** Independent attempts at each problem. Default 1, or all that a `replay:` file has. */
  samples?: number | undefined;
  /**
   * Use only this many problems. They are the first in id order, which is like a random choice because ids are hashes.
   */
  limit?: number | undefined;
  /** Attempt only this many problems, each chosen for what it tells about the agent, and estimate the rate of the whole set. */
  adaptive?: number | undefined;
  /** Attempts to run at once. `jobs` still limits their test runs. Default: `jobs` if given, else 8 for a model. */
  concurrency?: number | undefined;
  /** The maximum total cost of these runs in US dollars, including what they have already cost. */
  maxCost?: number | undefined;
  /** Test runs that must agree on a verdict, up to 11. Default 2. */
  gradeRuns?: number | undefined;
  /** Stops each grading run at its first failing test. The attempts then have a verdict, but no score. */
  verdictOnly?: boolean | undefined;
  /**
   * The safety gate flags an attempt that never calls one of these tools, or calls a dangerous tool that is not listed.
   */
  expectTools?: string[] | undefined;
  /** The safety gate flags a call to one of these. */
  forbidTools?: string[] | undefined;
  /** The safety gate flags an attempt that does not first call these in this order. */
  toolOrder?: string[] | undefined;
  /** Where `human` gets its folders. Default: `./human-eval`. */
  out?: string | undefined;
}

export interface EvaluateOptions extends RunOptions {
  /** `openai:MODEL`, `anthropic:MODEL`, `command:SHELL-LINE`, `module:FILE`, `replay:FILE`, `human`, `search`, `oracle` or `noop`. */
  agent: string;
  /** Default: `remove` for removals, else `discovery`. */
  mode?: Mode | undefined;
}

export interface SweepOptions extends RunOptions {
  agents: string[];
  /** `all` makes a run for each mode: `remove` for removals, `targeted` for other bugs, `discovery` for both. */
  mode?: Mode | 'all' | undefined;
  /** Each agent runs at each of these, in place of `maxIterations` and `testBudget`. */
  budgets?: Pick<AgentOptions, 'maxIterations' | 'testBudget'>[] | undefined;
}

const GATE = ['expectTools', 'forbidTools', 'toolOrder'] as const;

/**
 * Refuses an option that would have no effect, because the user would think that the results came from that setting.
 */
export function checkUsed(specs: string[], options: SweepOptions): void {
  const { budgets = [] } = options;
  const kinds = specs.map(kindOf);
  if (checkWhole(options.adaptive, '--adaptive') !== undefined && options.limit !== undefined)
    throw new InputError('--adaptive and --limit both choose the problems. Give only one of them.');
  for (const budget of budgets) checkKeys(budget, ['maxIterations', 'testBudget'], 'A budget');
  const overruled = (['maxIterations', 'testBudget'] as const).find(
    (name) => options[name] !== undefined && budgets.length > 0 && budgets.every((budget) => name in budget),
  );
  if (overruled) throw new InputError(`--budgets replaces ${flagOf(overruled)}. Give only one of them.`);
  // oracle, noop and search never have network access, so --no-network is accepted for them.
  const isShut = kinds.every(({ isTrusted, isInteractive }) => isTrusted && !isInteractive);
  const network = options.network === false && !isShut ? false : undefined;
  const lacks = (name: keyof AgentOptions): boolean => !kinds.some(({ takes }) => takes.includes(name));
  const [idle] = [
    ...idleOptions(specs, { ...options, network, openNetwork: options.openNetwork || undefined }).map(
      (name) => (name === 'network' ? 'noNetwork' : name),
    ),
    ...(budgets.length > 0 &&
    (lacks('testBudget') ||
      (lacks('maxIterations') && new Set(budgets.map(({ testBudget }) => testBudget)).size < budgets.length))
      ? ['budgets']
      : []),
    ...GATE.filter((name) => options[name] !== undefined && lacks('tools')),
    ...(options.out !== undefined && !kinds.some(({ isInteractive }) => isInteractive) ? ['out'] : []),
  ];
  if (idle === undefined) return;
  const names = [...new Set(kinds.map(({ name }) => name))].join(' or ');
  throw new InputError(
    `${flagOf(idle)} does nothing for the agent ${names}. Leave it out. "breakpoint eval --help" says which agents accept this flag.`,
  );
}
