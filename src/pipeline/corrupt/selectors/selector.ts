// A selector chooses the functions that one problem breaks.
import type { Target } from '../../../schema/fields.js';
import type { Problem } from '../../../schema/subjects.js';

export interface Selection {
  targets: Target[];
  relation: Problem['relation'];
  /** Each target is first broken alone, and is left out if no test notices. */
  dropsUnnoticed?: boolean;
  /** The private helpers among the targets are deleted, if nothing else refers to them. */
  dropsPrivate?: boolean;
}

/** The targets of the problem that starts from a function. Undefined if there are no more selections to try. */
export type Select = (id: string, round: number) => Selection | undefined;

export const oneFunction = (target: Target): Selection => ({ targets: [target], relation: null });

/** Problems consist of functions, so a class is replaced with those of its methods whose corruption fails a test. */
export const methodsOfClass = (name: string, functions: Target[]): Selection => ({
  targets: functions.filter(({ qualname }) => qualname.replace(/\.[^.]*$/, '') === name),
  relation: null,
  dropsUnnoticed: true,
});
