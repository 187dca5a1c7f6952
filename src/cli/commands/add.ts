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
  summary: 'Add repositories to the workspace',
  description: [
    "Store a snapshot of each repository's files in the workspace. This runs none of the repository's " +
      'code, and does not change your folder.',
    'If you add the same name again with other files or settings, the repository gets a new revision. ' +
      'Settings that you leave out keep their earlier values, and an empty string resets a text setting ' +
      'or a list. Existing sets and problems keep the snapshot that they were made from.',
  ],
  page: 'reference/repositories.md',
  args: {
    source: 'A folder, a git URL (`URL` or `URL@rev`), or a package (`pypi:NAME==VERSION`).',
  },
  flags: [
    new Option('--each <dir>', 'Add every subfolder of this folder as a repository.'),
    new Option('--from <file>', 'Add the repositories that are listed in this `repos.toml` file.'),
    new Option('--name <name>', 'The name of the repository. Default: the name of the folder or package.'),
    listFlag(
      '--code-path <path>',
      'A folder or file that holds the source code. Repeat the flag for more. Default: detected from ' +
        'the layout.',
    ),
    listFlag(
      '--include <path>',
      'Keep a file or folder that the snapshot would leave out, such as one that git ignores. Repeat ' +
        'the flag for more.',
    ),
    new Option(
      '--python <version>',
      'The Python that runs the tests: a version such as `3.10`, or the path of an interpreter. ' +
        'Default: `python3`.',
    ),
    new Option(
      '--install <line>',
      "A shell command that installs the dependencies. Default: detected from the project's files.",
    ),
    new Option('--test-command <line>', 'A shell command that runs pytest. Default: `python -m pytest`.'),
    listFlag(
      '--env <name>',
      'Pass this environment variable, such as a password, to the install command and the test ' +
        'command. Its value is never stored. Repeat the flag for more.',
    ),
    numberFlag(
      '--baseline-runs <n>',
      'How many times to run the tests on the unchanged code. The repeats find flaky tests. Default: 3.',
    ),
    numberFlag(
      '--test-timeout <seconds>',
      'The time limit for one run of the tests on the unchanged code. Default: 600.',
    ),
    numberFlag('--memory-mb <n>', 'The memory that each test process may use, in MB. Default: 4096.'),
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
