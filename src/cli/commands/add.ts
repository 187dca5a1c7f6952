import { Option } from 'commander';
import { pick } from '../../core/collections.js';
import { type AddOptions, type AddResult, add } from '../../index.js';
import { defineCommand, rowsAsText } from '../command.js';
import { jobsFlag, listFlag, numberFlag } from '../flags.js';

const describe = ({ repos }: AddResult): Promise<string> =>
  rowsAsText(
    repos.map((row) => ({
      ...pick(row, 'repo', 'change', 'source_files'),
      code: row.code_paths.join(' ') || '.',
    })),
  );

export const addCommand = defineCommand<AddOptions>({
  usage: 'add [source...]',
  summary: 'snapshot repositories: a folder, URL[@rev], or pypi:NAME==VERSION',
  flags: [
    new Option('--each <dir>', 'add every subfolder of a folder'),
    new Option('--from <file>', 'add the repositories in a repos.toml'),
    new Option('--name <name>', "its name (default: the folder's or the package's)"),
    listFlag(
      '--code-path <path>',
      'a folder or file that holds its source; repeat for more (default: detected)',
    ),
    listFlag(
      '--include <path>',
      'keep a file or folder that was left out, such as one that git ignores; repeat for more',
    ),
    new Option('--python <version>', "a version such as 3.10, or an interpreter's path (default: python3)"),
    new Option('--install <line>', 'a shell line that installs its dependencies (default: detected)'),
    new Option('--test-command <line>', 'a shell line that runs pytest (default: python -m pytest)'),
    listFlag(
      '--env <name>',
      'give those two lines this variable, whose value is never stored; repeat for more',
    ),
    numberFlag('--baseline-runs <n>', 'runs of the untouched suite, to find flaky tests (default: 3)'),
    numberFlag('--test-timeout <seconds>', 'the limit on one of those runs (default: 600)'),
    numberFlag('--memory-mb <n>', 'the limit on each test process (default: 4096)'),
    jobsFlag(),
  ],
  examples: [
    'add ~/code/my-project',
    'add pypi:toolz==1.1.0 https://github.com/pallets/click@8.1.8',
    'add --from repos.toml',
  ],
  async run(sources, flags) {
    const data = await add({ ...flags, sources });
    return { data, text: () => describe(data), failures: data.failures };
  },
});
