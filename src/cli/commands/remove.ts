import { Option } from 'commander';
import { printable } from '../../core/printable.js';
import { counted } from '../../core/wording.js';
import { type RemoveOptions, type RemoveResult, remove } from '../../index.js';
import { defineCommand } from '../command.js';

function describe(
  { what, name }: RemoveOptions,
  { sets, runs, attempts, cost, calibration, removed }: RemoveResult,
): string {
  const named = (kind: string, all: string[]): string | false => {
    const others = all.filter((other) => kind !== what || other !== name);
    return others.length > 0 && `${counted(others.length, kind)}: ${others.join(', ')}`;
  };
  const losses = [
    what === 'repo' && 'its snapshots, analyses, baselines and problems',
    named('set', sets),
    named('run', runs),
    attempts > 0 && `${counted(attempts, 'attempt')}${cost ? `, which cost $${cost.toFixed(2)}` : ''}`,
    calibration && 'the calibration',
  ].filter(Boolean);
  return printable(
    [
      `${removed ? 'Removed' : 'This would remove'} the ${what} "${name}"${losses.length ? ', and with it:' : '.'}`,
      ...losses.map((loss) => `  ${loss}`),
      removed
        ? '"breakpoint clean" reclaims the disk.\n'
        : 'Nothing was removed. Add --yes to do it, which cannot be undone.\n',
    ].join('\n'),
  );
}

export const removeCommand = defineCommand<RemoveOptions>({
  usage: 'remove <what> <name>',
  summary: 'Remove a repository, set, run or column',
  description: [
    'Remove a repository, a set or a run from the workspace, together with everything that depends on ' +
      'it. For example, removing a set also removes its runs. You can also remove a column that `import features` stored.',
    'Without --yes, the command only lists what it would remove. To free the disk space afterwards, run ' +
      '`clean`.',
  ],
  page: 'reference/upkeep.md',
  args: {
    what: '`repo`, `set`, `run` or `column`.',
    name: 'The name of the repository, set, run or column.',
  },
  flags: [new Option('--yes', 'Remove everything that is listed. You cannot undo this.')],
  examples: ['remove run first', 'remove repo toolz --yes'],
  async run([what, name = ''], flags) {
    const options = { ...flags, what: what as RemoveOptions['what'], name };
    const data = await remove(options);
    return { data, text: () => describe(options, data) };
  },
});
