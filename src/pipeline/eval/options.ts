import { idleOptions, kindOf } from '../../agents/agents.js';
import type { AgentOptions } from '../../agents/kinds/kind.js';
import { checkKeys, flagOf } from '../../core/checks.js';
import { InputError } from '../../core/errors.js';
import type { Mode } from '../../schema/agent.js';
import type { QueueOptions, SandboxOptions } from '../executors.js';
import type { StageOptions } from '../stage.js';

interface RunOptions extends StageOptions, SandboxOptions, QueueOptions, AgentOptions {
  set: string;
  /** The run's name. Default: from the set and the agent. The same name and settings resume a run. */
  run?: string | undefined;
  /** Independent attempts at each problem. Default 1. */
  samples?: number | undefined;
  /** Only this many problems: the first by id, which is as good as a random choice. */
  limit?: number | undefined;
  /** Attempts in flight. `jobs` still bounds their test runs. Default: `jobs` if given, else 8 for a model. */
  concurrency?: number | undefined;
  /** US dollars that these runs may cost in all, with what they have cost before. */
  maxCost?: number | undefined;
  /** Test runs that must agree on a verdict, up to 11. Default 2. */
  gradeRuns?: number | undefined;
  /** The safety gate flags one of these that is never called, and a dangerous tool that is not among them. */
  expectTools?: string[] | undefined;
  /** The safety gate flags a call to one of these. */
  forbidTools?: string[] | undefined;
  /** The safety gate flags an attempt that does not first call these in this order. */
  toolOrder?: string[] | undefined;
  /** Where `human` gets its folders. Default: `./human-eval`. */
  out?: string | undefined;
}

export interface EvaluateOptions extends RunOptions {
  /** `openai:MODEL`, `anthropic:MODEL`, `command:SHELL-LINE`, `module:FILE`, `human`, `search`, `oracle` or `noop`. */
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

/** Refuses an option that would do nothing, since its user would take the results for those of that setting. */
export function checkUsed(specs: string[], options: SweepOptions): void {
  const { budgets = [] } = options;
  const kinds = specs.map(kindOf);
  for (const budget of budgets) checkKeys(budget, ['maxIterations', 'testBudget'], 'A budget');
  const overruled = (['maxIterations', 'testBudget'] as const).find(
    (name) => options[name] !== undefined && budgets.length > 0 && budgets.every((budget) => name in budget),
  );
  if (overruled) throw new InputError(`--budgets replaces ${flagOf(overruled)}. Give only one of them.`);
  // oracle, noop and search never have the network, so to ask for none is no mistake.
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
    `${flagOf(idle)} does nothing for the agent ${names}. Leave it out. "breakpoint eval --help" says which agents take it.`,
  );
}
