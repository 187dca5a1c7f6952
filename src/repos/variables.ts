// Passes passwords to a repository's install line or tests in environment variables.
// We store only the variables' names.
import { InputError } from '../core/errors.js';
import {
  holdsKey,
  secretsIn,
  secretsWithin,
  withoutWrittenSecrets,
  writtenSecrets,
} from '../core/secrets.js';
import type { Repo } from '../schema/subjects.js';

type Settings = Repo['settings'];

/** Rejects a shell line that contains a secret, because the line is stored and is shown in briefs and exports. */
export function checkNoSecret(line: string | null, flag: string): void {
  if (line === null) return;
  // If the user put the line in double quotes, the shell has already replaced "$TOKEN" with its value.
  const expanded = Object.keys(process.env)
    .filter((name) => holdsKey(name) && /(KEY|TOKEN|SECRET|PASSW(OR)?D|PASS|PAT)$/i.test(name))
    .find((name) => secretsIn([name]).some((secret) => line.includes(secret)));
  if (!expanded && writtenSecrets(line).length === 0) return;
  const name = expanded ?? 'MY_TOKEN';
  const what = expanded
    ? `the value of ${expanded}`
    : `a password or token, shown here as [key]: ${withoutWrittenSecrets(line)}`;
  throw new InputError(
    `${flag} must not contain a secret, because it is stored and shown to agents. It holds ${what}\n` +
      `Export the secret as a variable. Then write $${name} in its place, put the line in single quotes, and pass --env ${name}.`,
  );
}

/**
 * The variables for one step.
 * If only the install line or only the test command mentions a variable, only that step gets the variable.
 */
export function variablesFor(
  step: 'install' | 'test_command',
  { name, settings }: Repo,
): Record<string, string> {
  const mentions = (line: string | null, variable: string): boolean =>
    new RegExp(String.raw`\$\{?${variable}\b`).test(line ?? '');
  const other = settings[step === 'install' ? 'test_command' : 'install'];
  const isForInstaller = (variable: string): boolean => /^(PIP|UV|POETRY|PDM)_/.test(variable);
  const wanted = (settings.variables ?? []).filter(
    (variable) =>
      mentions(settings[step], variable) ||
      !(mentions(other, variable) || (step === 'test_command' && isForInstaller(variable))),
  );
  return Object.fromEntries(
    wanted.map((variable) => {
      const value = process.env[variable];
      if (value !== undefined) return [variable, value];
      throw new InputError(
        `${name} was added with --env ${variable}, but that variable is not set. Set it in your shell with "export ${variable}=...".`,
      );
    }),
  );
}

/** What to hide in the output of a repository's install and tests. */
export function secretsOf({ variables = [], install, test_command }: Settings): string[] {
  return [...secretsIn(variables, () => true), ...secretsWithin(`${install ?? ''}\n${test_command ?? ''}`)];
}
