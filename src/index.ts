/**
 * The library under the `breakpoint` command. Each function is one stage: it reads what earlier stages stored
 * in the workspace, does only the work that is missing, and can be stopped and called again.
 *
 * Bad input rejects with `InputError`. A repository that fails does not reject: it is listed in the result's
 * `failures`, and the others go on.
 */

export { BreakpointError, InputError } from './core/errors.js';
export * from './library/stages.js';
export * from './library/types.js';
