// Names the agent of a Harbor trial. Two configurations get two names, so that their results are never pooled.
import { isObject } from '../../core/collections.js';
import { shortHash } from '../../core/hash.js';
import { isSecretName, withoutWrittenSecrets } from '../../core/secrets.js';
import type { Trial } from './harbor-job.js';

/** The agent's arguments that have a column in `results`. */
const COLUMNS: Record<string, string> = {
  temperature: 'temperature',
  max_tokens: 'max_tokens',
  max_thinking_tokens: 'thinking_budget',
};

/** Arguments that say where the model is, what it costs, or what is logged. They do not change what the agent does. */
const PLUMBING =
  /api_base|url|endpoint|header|^auth|session|^model_info$|^(record|store|collect)_|logging|^trajectory_config$/i;

const isSetting = (name: string): boolean =>
  !PLUMBING.test(name) && !(isSecretName(name) && !/tokens/i.test(name));

const isSet = (value: unknown): boolean =>
  value !== null && value !== undefined && (typeof value !== 'object' || Object.keys(value).length > 0);

function settingsIn(given: Record<string, unknown>): [string, unknown][] {
  return Object.keys(given)
    .filter(isSetting)
    .sort()
    .map((name): [string, unknown] => {
      const value = given[name];
      return [name, isObject(value) ? Object.fromEntries(settingsIn(value)) : value];
    })
    .filter(([, value]) => isSet(value));
}

/** A value that is long, or that may hold a secret, is shown as a hash. */
function shown(value: unknown): string {
  const text = String(value);
  const isPlain = typeof value !== 'object' && /^[\w.:/+-]{1,24}$/.test(text);
  return isPlain && withoutWrittenSecrets(text) === text ? text : shortHash('setting', value).slice(0, 6);
}

/** The name is such as "terminus-2 / openai/gpt-5 reasoning_effort=high". */
export function agentOf({ agent_info, config }: Trial): { agent: string } & Record<string, string | number> {
  const { kwargs, ...agent } = config?.agent ?? { kwargs: null };
  const multiplier = config?.agent_timeout_multiplier ?? config?.timeout_multiplier;
  const settings = settingsIn({
    ...kwargs,
    ...agent,
    timeout_multiplier: multiplier === 1 ? null : multiplier,
    extra_instructions: config?.extra_instructions,
  });
  const columns: Record<string, number> = {};
  const words = settings.flatMap(([name, value]) => {
    const column = Object.hasOwn(COLUMNS, name) ? COLUMNS[name] : undefined;
    const fits = typeof value === 'number' && (name === 'temperature' || value === (value | 0));
    if (column && fits) columns[column] = value;
    return column && fits ? [] : `${name}=${shown(value)}`;
  });
  const model = [agent_info.model_info?.provider, agent_info.model_info?.name].filter(Boolean).join('/');
  return { ...columns, agent: [agent_info.name, ...(model ? ['/', model] : []), ...words].join(' ') };
}
