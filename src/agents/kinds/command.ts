// Runs any external agent as a shell command in the corrupted tree.
import { InputError } from '../../core/errors.js';
import { shortHash } from '../../core/hash.js';
import { certainSecrets, checkedNames, secretsIn } from '../../core/secrets.js';
import type { CommandSettings } from '../../schema/agent.js';
import { hashOfMount } from '../own-files.js';
import { checkMounts, resolveMounts } from '../shell/mounts.js';
import { checkNetwork, networkSettings } from '../shell/network.js';
import type { AgentKind } from './kind.js';
import { valuesForId } from './variables.js';

const DEFAULT_SECONDS = 1800;

export const command: AgentKind = {
  name: 'command',
  argument: 'SHELL-LINE',
  isTrusted: false,
  billing: 'reported',
  prompts: ['inPlace'],
  takes: [
    'env',
    'mount',
    'network',
    'allowHost',
    'openNetwork',
    'baseUrl',
    'timeLimit',
    'agentVersion',
    'instructions',
  ],
  configure(spec, options) {
    const { env, mount = [], timeLimit = DEFAULT_SECONDS } = options;
    if (!(Number.isFinite(timeLimit) && timeLimit > 0))
      throw new InputError(`--time-limit must be a number of seconds above 0, not ${timeLimit}.`);
    const variables = checkedNames(env);
    const keys = [...variables, ...Object.keys(process.env).filter((name) => name.endsWith('_API_KEY'))];
    const quoted = keys.find((name) =>
      secretsIn([name]).some((secret) => secret.length > 5 && spec.includes(secret)),
    );
    if (quoted) {
      throw new InputError(
        `The agent's command holds the value of ${quoted}, which would be stored with the run. Put the command in single quotes so that your shell does not expand the variable, and pass --env ${quoted}.`,
      );
    }
    if (certainSecrets(spec).length > 0) {
      throw new InputError(
        "The agent's command holds a password or key, which would be stored with the run. Export the secret as an environment variable NAME, write $NAME in the command, and pass --env NAME.",
      );
    }
    const mounts = [...new Set(mount)];
    const files = Object.values(resolveMounts(mounts)).map(hashOfMount);
    return {
      command: { ...networkSettings(options), time_limit: timeLimit, variables, mounts },
      harness: shortHash('harness', { values: valuesForId(variables), ...(files.length > 0 && { files }) }),
    };
  },
  checkReady(config) {
    const unset = config.command?.variables.find((name) => process.env[name] === undefined);
    if (unset)
      throw new InputError(
        `--env ${unset}: that variable is not set. Export the variable, or remove this option.`,
      );
  },
  checkSetting(config, setting) {
    const settings = config.command as CommandSettings;
    const notices = checkNetwork(settings, setting.sandbox);
    if (setting.sandbox !== 'none') return [...notices, ...checkMounts(settings.mounts, setting)];
    return [
      'Without a sandbox the command can read the workspace and your checkout, which hold the original code.',
    ];
  },
  run: async (attempt) => (await import('../shell/run-command.js')).runCommand(attempt),
};
