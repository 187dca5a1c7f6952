/**
 * The library that the `breakpoint` command uses. Each function is one stage. It reads what earlier stages stored
 * in the workspace, and does only the work that is missing. You can stop it and call it again.
 *
 * If the input is bad, the promise rejects with `InputError`. If one repository fails, the promise does not reject.
 * That repository is listed in the result's `failures`, and the work on the other repositories continues.
 */

export { BreakpointError, InputError } from './core/errors.js';
export * from './library/stages.js';
export * from './library/types.js';
