// Shared code for the models of built-ins and of the standard library. A model imitates one function's effect.
import type { Call } from './arguments.js';
import type { Program } from './program.js';
import { type Cell, NO_CELL } from './values.js';

/** What one function from outside the repository does with the repository's values. */
export type LibraryModel = (program: Program, call: Call) => void;

export const first = ({ args }: Call): Cell => args[0] ?? NO_CELL;

/** Each entry lists dotted names, with spaces between them. */
export function modelsByName(entries: [names: string, model: LibraryModel][]): Map<string, LibraryModel> {
  return new Map(entries.flatMap(([names, model]) => names.split(' ').map((name) => [name, model] as const)));
}

/** The built-ins that only call a special method of their argument. */
export const SPECIAL_METHODS = new Map([
  ...'abs bool bytes dir float format hash int len repr round str'
    .split(' ')
    .map((name) => [`builtins.${name}`, `__${name}__`] as const),
  ['builtins.ascii', '__repr__'],
  ['builtins.print', '__str__'],
]);
