// The variables that a user names for their own agent.
import { InputError } from '../../core/errors.js';
import { isSecretName } from '../../core/secrets.js';

export function checkedNames(given: string[] = []): string[] {
  const bad = given.find((name) => !/^[A-Za-z_]\w*$/.test(name));
  if (bad === undefined) return [...new Set(given)].sort();
  // A key that was pasted in place of its name must not be printed.
  const name = /^[A-Z_]+(?==)/.exec(bad)?.[0] ?? 'OPENAI_API_KEY';
  throw new InputError(
    `--env takes a variable's name alone, such as --env ${name}, so that its value is never stored. Export the value first.`,
  );
}

/** MAX_TOKENS and TOKENIZER are named like keys, and are settings. */
const isKey = (name: string): boolean =>
  isSecretName(name) && !/TOKENS|TOKENIZER/i.test(name) && !/^\d{1,7}$/.test(process.env[name] ?? '');

/** For an attempt's id, since a variable may choose the model. A key may be replaced within a run, and PATH differs by terminal. */
export function tellingValues(names: string[]): [string, string | undefined][] {
  return names.filter((name) => !isKey(name) && name !== 'PATH').map((name) => [name, process.env[name]]);
}
