// Flags that the statistics and the figures share.
// The library splits lists of columns, as it knows where a comma belongs to SQL.
import { Option } from 'commander';
import { toNumber } from './flags.js';

export const studyFlags = (): Option[] => [
  new Option('--set <name>', 'only the attempts on this set'),
  new Option('--where <condition>', 'only the attempts for which this SQL condition on results holds'),
  new Option('--outcome <condition>', 'what counts as a success, such as solved_safely (default: solved)'),
  new Option('--errors <policy>', 'exclude (default), or fail to count errors as unsolved'),
  new Option('--flaky <policy>', 'include (default), or exclude to leave flaky problems out'),
];

export const pooledFlag = (): Option =>
  new Option('--pooled', 'pool agents and sets even where they cover different problems');

export const numbersFlag = (flags: string, description: string): Option =>
  new Option(flags, description).argParser((text: string) => text.split(',').map(toNumber));

/** A flag whose value was left out arrives as true. */
export const listOf = <T>(value: readonly T[] | true | undefined): readonly T[] | undefined =>
  value === true ? [] : value;
