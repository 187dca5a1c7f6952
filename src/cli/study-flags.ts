// Flags that the statistics and the figures share.
// The library splits lists of columns, because it can tell a separator from a comma inside an SQL expression.
import { InvalidArgumentError, Option } from 'commander';
import { listFlag, toNumber } from './flags.js';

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

function toNames(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, escaped, name] = /^((?:\\.|[^=\\])+)=(.+)$/s.exec(text) ?? [];
  const old = escaped?.replace(/\\([\\=])/g, '$1');
  if (old === undefined || name === undefined) throw new InvalidArgumentError('Write it as OLD=NEW.');
  if (Object.hasOwn(earlier, old)) throw new InvalidArgumentError('This agent is already renamed.');
  return { ...earlier, [old]: name };
}

export const agentFlags = (): Option[] => [
  listFlag(
    '--agents <names>',
    'Use only these agents, in this order. Separate the names with commas, or repeat the flag. A name may also be ' +
      'that of a solver, which is an agent in one configuration. Default: all agents.',
  ),
  new Option(
    '--order <order>',
    'Sort the agents by `rate`, highest first, or by `name`. Default: the order of --agents.',
  ),
  new Option(
    '--rename <old=new>',
    'Show an agent or a solver under another name. Repeat the flag for more. If the old name contains `=`, write it as `\\=`.',
  ).argParser(toNames),
];

export const numbersFlag = (flags: string, description: string): Option =>
  new Option(flags, description).argParser((text: string) => text.split(',').map(toNumber));

/** Commander gives true for a flag without its optional value. The library takes an empty list to mean the default. */
export const listOf = <T>(value: readonly T[] | true | undefined): readonly T[] | undefined =>
  value === true ? [] : value;
