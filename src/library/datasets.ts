// From a query to problems.

import type { CorruptOptions, CorruptResult } from '../pipeline/corrupt/corrupt.js';
import type { LoadOptions, LoadResult } from '../pipeline/load/load.js';
import type { SelectOptions, SelectResult } from '../pipeline/select/select.js';
import { checked } from './options.js';

export type { CorruptOptions, CorruptResult, LoadOptions, LoadResult, SelectOptions, SelectResult };

/** Freezes a named set of functions or problems, with their difficulty scores. */
export async function select(options: SelectOptions): Promise<SelectResult> {
  return (await import('../pipeline/select/select.js')).select(checked('select', options));
}

/** Turns a set's functions into problems, each confirmed by a fresh run of the whole suite. */
export async function corrupt(options: CorruptOptions): Promise<CorruptResult> {
  return (await import('../pipeline/corrupt/corrupt.js')).corrupt(checked('corrupt', options));
}

/** Makes a set of problems from a TOML file of written bugs and hidden tests. */
export async function load(options: LoadOptions): Promise<LoadResult> {
  return (await import('../pipeline/load/load.js')).load(checked('load', options));
}
