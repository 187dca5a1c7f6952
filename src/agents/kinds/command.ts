// Any outside agent, run as a shell line in the corrupted tree.
import { InputError } from '../../core/errors.js';
import { contentId } from '../../core/ids.js';
import type { AgentConfig } from '../../core/records.js';
import { secretsIn } from '../../core/secrets.js';
import { PROMPTS } from '../prompts.js';
import { checkMounts } from '../shell/mounts.js';
import type { AgentKind } from './kind.js';
import { checkedNames, tellingValues } from './variables.js';

export type CommandSettings = NonNullable<AgentConfig['command']>;

const DEFAULT_SECONDS = 1800;

export const command: AgentKind = {
  name: 'command',
  argument: 'SHELL-LINE',
  isTrusted: false,
  billing: 'reported',
  configure(spec, { env, mount = [], network = true, timeLimit = DEFAULT_SECONDS }) {
    if (!(Number.isFinite(timeLimit) && timeLimit > 0))
      throw new InputError(`--time-limit must be a number of seconds above 0, not ${timeLimit}.`);
    const variables = checkedNames(env);
    const keys = [...variables, ...Object.keys(process.env).filter((name) => name.endsWith('_API_KEY'))];
    const quoted = keys.find((name) => secretsIn([name]).some((secret) => spec.includes(secret)));
    if (quoted) {
      throw new InputError(
        `The command is stored with the run, and it holds the value of ${quoted}. Put it in single quotes, and pass --env ${quoted}.`,
      );
    }
    return {
      command: { network, time_limit: timeLimit, variables, mounts: [...new Set(mount)] },
      harness: contentId('harness', { prompts: PROMPTS, values: tellingValues(variables) }),
    };
  },
  checkReady(config) {
    const unset = config.command?.variables.find((name) => process.env[name] === undefined);
    if (unset) throw new InputError(`--env ${unset}: that variable is not set. Export it, or leave it out.`);
  },
  checkSetting(config, setting) {
    const { network, mounts } = config.command as CommandSettings;
    if (setting.sandbox === 'bubblewrap') return checkMounts(mounts, setting);
    if (!network)
      throw new InputError('--no-network needs the sandbox. Leave out either it or --sandbox none.');
    return [
      'Without a sandbox the command can read the workspace and your checkout, which hold the original code.',
    ];
  },
  run: async (attempt) => (await import('../shell/run-command.js')).runCommand(attempt),
};
