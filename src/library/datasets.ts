// From a query to problems.
import type { CorruptOptions, CorruptResult } from '../pipeline/corrupt.js';
import type { SelectOptions, SelectResult } from '../pipeline/select.js';

export type { CorruptOptions, CorruptResult, SelectOptions, SelectResult };

/** Freezes a named set of functions or problems, with their difficulty scores. */
export async function select(options: SelectOptions): Promise<SelectResult> {
  return (await import('../pipeline/select.js')).select(options);
}

/** Turns a set's functions into problems, each confirmed by a fresh run of the whole suite. */
export async function corrupt(options: CorruptOptions): Promise<CorruptResult> {
  return (await import('../pipeline/corrupt.js')).corrupt(options);
}
