// Flags that the statistics and the figures share.
// The library splits lists of columns, because it can tell a separator from a comma inside an SQL expression.
import { Option } from 'commander';
import { toNumber } from './flags.js';

export const studyFlags = (): Option[] => [
  new Option('--set <name>', 'Use only the attempts on this set.'),
  new Option(
    '--where <condition>',
    'Use only the attempts that meet this SQL condition on the view `results`, such as `"mode = ' +
      "'discovery'\"`.",
  ),
  new Option(
    '--outcome <condition>',
    'The SQL condition that counts as a success, such as `solved_safely`, `passed_shown` or `"score ' +
      '> 0.5"`. It can also be a score from 0 to 1, such as `held_out_score`. Default: `solved`.',
  ),
  new Option(
    '--errors <policy>',
    'What to do with attempts that ended in an error of the provider or the machine. `exclude` ' +
      'leaves them out, and `fail` counts them as unsolved. Default: `exclude`.',
  ),
  new Option(
    '--flaky <policy>',
    'What to do with flaky problems, whose tests gave different verdicts on the same patch. ' +
      '`include` uses the majority verdict, and `exclude` leaves these problems out for every agent. ' +
      'Default: `include`.',
  ),
];

export const pooledFlag = (): Option =>
  new Option(
    '--pooled',
    'Combine the attempts of all agents and sets, even if they cover different problems. By default ' +
      'they are then kept apart, because a combined rate can mislead.',
  );

export const numbersFlag = (flags: string, description: string): Option =>
  new Option(flags, description).argParser((text: string) => text.split(',').map(toNumber));

/** Commander gives true for a flag without its optional value. The library takes an empty list to mean the default. */
export const listOf = <T>(value: readonly T[] | true | undefined): readonly T[] | undefined =>
  value === true ? [] : value;
