// Checks on the values that a caller passes in.
// They are in the library, so that a program gets the same errors as a user of the command line.
import { InputError } from './errors.js';

export function checkName(name: string, what: string): string {
  if (name.trim() === '' || name.length > 200 || /\p{Cc}/u.test(name)) {
    throw new InputError(
      `${JSON.stringify(name)} is not a valid name for a ${what}. Use 1 to 200 characters on one line.`,
    );
  }
  return name;
}

export function checkWhole<T extends number | undefined>(value: T, flag: string, least = 1): T {
  if (value === undefined || (Number.isSafeInteger(value) && value >= least)) return value;
  throw new InputError(`${flag} must be a whole number of at least ${least}, not ${value}.`);
}

export function checkChoice<T extends string>(value: string, flag: string, choices: readonly T[]): T {
  const choice = choices.find((known) => known === value);
  if (choice) return choice;
  throw new InputError(`${flag} cannot be "${value}". Use one of: ${choices.join(', ')}.`);
}

/** The command-line flag for a library option. For example, `maxTokens` gives `--max-tokens`. */
export const flagOf = (option: string): string => `--${option.replace(/[A-Z]/g, '-$&').toLowerCase()}`;

export function checkKeys(given: object, known: readonly string[], owner: string): void {
  const [unknown] =
    Object.entries(given).find(([key, value]) => value !== undefined && !known.includes(key)) ?? [];
  if (unknown === undefined) return;
  const plain = (name: string): string => name.toLowerCase().replace(/[_-]|s$/g, '');
  const near = known.find((name) => plain(name) === plain(unknown));
  throw new InputError(
    `${owner} has no option "${unknown}". ${near ? `Write ${near}` : `Use these: ${[...new Set(known)].join(', ')}`}.`,
  );
}
