// Lists the kinds of agent, and finds the kind that a spec such as `openai:MODEL` names.
import { checkName } from '../core/checks.js';
import { InputError } from '../core/errors.js';
import type { AgentConfig } from '../schema/agent.js';
import { command } from './kinds/command.js';
import { human } from './kinds/human.js';
import { type AgentKind, type AgentOptions, argumentOf } from './kinds/kind.js';
import { MODEL_KINDS } from './kinds/model.js';
import { userModule } from './kinds/module.js';
import { noop } from './kinds/noop.js';
import { oracle } from './kinds/oracle.js';
import { replay } from './kinds/replay.js';
import { search } from './kinds/search.js';

const KINDS: AgentKind[] = [
  // To add a kind of agent, add one line here.
  ...MODEL_KINDS,
  command,
  userModule,
  replay,
  human,
  search,
  oracle,
  noop,
];

export const UNSET: Omit<AgentConfig, 'spec'> = {
  api: null,
  temperature: null,
  max_tokens: null,
  thinking_budget: null,
  reasoning_effort: null,
  base_url: null,
  max_iterations: null,
  test_budget: null,
  tool_set: null,
  command: null,
  harness: null,
};

function fits({ name, argument }: AgentKind, spec: string): boolean {
  if (spec === name) return argument === undefined || argument.startsWith('[');
  return argument !== undefined && spec.startsWith(`${name}:`) && argumentOf(spec).trim() !== '';
}

export function kindOf(spec: string): AgentKind {
  const kind = KINDS.find((known) => fits(known, spec));
  if (kind) return kind;
  const forms = KINDS.map(({ name, argument }) => name + (argument?.replace(/^\[?/, '$&:') ?? ''));
  throw new InputError(`There is no agent "${spec}". Use one of: ${forms.join(', ')}.`);
}

/** The options that the user gave but that none of these agents uses. */
export function idleOptions(specs: string[], options: AgentOptions): (keyof AgentOptions)[] {
  const taken = specs.flatMap((spec) => kindOf(spec).takes);
  return KINDS.flatMap(({ takes }) => takes).filter(
    (name) => options[name] !== undefined && !taken.includes(name),
  );
}

/**
 * Checks the options. It also checks that the agent can start here, except in a dry run or when workers will run it.
 */
export function configureAgent(
  spec: string,
  options: AgentOptions & { dryRun?: boolean | undefined; queue?: string | undefined },
): AgentConfig {
  const kind = kindOf(spec);
  const version = kind.takes.includes('agentVersion') ? options.agentVersion : undefined;
  const config = {
    ...UNSET,
    ...kind.configure(spec, options),
    spec,
    ...(version !== undefined && { version: checkName(version, 'version') }),
  };
  if (!options.dryRun && options.queue === undefined) kind.checkReady?.(config);
  return config;
}
