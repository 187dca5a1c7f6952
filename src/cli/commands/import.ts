import { InvalidArgumentError, Option } from 'commander';
import { checkChoice } from '../../core/checks.js';
import { InputError } from '../../core/errors.js';
import { type ImportProblemsOptions, type ImportResultsOptions, importProblems } from '../../index.js';
import { defineCommand } from '../command.js';
import { encodingFlag, grouped, jobsFlag, numberFlag, paramFlag, sandboxFlag } from '../flags.js';
import {
  describeImportedFeatures,
  describeImportedProblems,
  describeImportedResults,
  emptyImport,
} from '../import-text.js';
import { importFeatures, importResults } from '../stoppable.js';

function toRepos(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, source] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (!name || !source)
    throw new InvalidArgumentError('Write it as NAME=SOURCE, such as toolz=pypi:toolz==1.1.0.');
  return { ...earlier, [name.trim()]: source };
}

function toColumns(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^\s*(\w+)\s*=(.+)$/s.exec(text) ?? [];
  if (!name || !value) throw new InvalidArgumentError('Write it as ROLE=HEADER.');
  return { ...earlier, [name === 'problem' ? 'problem_id' : name]: value };
}

export const repoMapFlags = (): Option[] => [
  new Option(
    '--repo <name=source>',
    'Where to find a repository that the file names. The source is a folder, `URL[@rev]` or ' +
      '`pypi:NAME==VERSION`. Repeat the flag for more.',
  ).argParser(toRepos),
  new Option(
    '--from <file>',
    'A `repos.toml` file that says where to find the repositories. It can also give their settings, ' +
      'such as an install command.',
  ),
];

const decimalFlag = new Option(
  '--decimal <mark>',
  'The decimal mark: `.` or `,`. Default: detected from the numbers in the file.',
);
const setFlag = new Option(
  '--set <name>',
  'For results and problems, the name of the set. Default: the name of the file. For results, the ' +
    "default is the set that already holds at least half of the file's problems, if there is one.",
);

const FLAGS = {
  results: [
    new Option(
      '--agent <name>',
      'The name of the agent, if the file names none. Default: the name of the file, or of its folder ' +
        'for a `summary.json`.',
    ),
    new Option(
      '--run <name>',
      'The name of the run. Use it to import a second run of the same agent. Default: the name that ' +
        'the file gives, or else the agent and its settings.',
    ),
    new Option(
      '--column <role=header>',
      'Say which column of a table has a role, as in `solved=fixed`. The main roles are `agent`, ' +
        '`problem_id`, `solved`, `trials`, `successes`, `run`, `sample` and `repo`. Repeat the flag for ' +
        'more. Default: detected from the headers.',
    ).argParser(toColumns),
    new Option(
      '--rows <what>',
      'What the rows of a matrix of outcomes are: `problems` or `agents`. Default: detected from the ' +
        'first header.',
    ),
    new Option(
      '--problem-prefix <text>',
      "Put this text before each problem's id. Equal ids count as one problem, so use this if two " +
        'benchmarks have the same ids.',
    ),
  ],
  problems: [
    ...repoMapFlags(),
    numberFlag(
      '--min-failing <n>',
      "For Breakpoint's problems, keep only those that make at least this many tests fail on this " +
        'machine. Default: 1.',
    ),
    numberFlag(
      '--limit <n>',
      "For Breakpoint's problems, stop after this many valid problems. They are tried in a fixed " +
        'random order. Default: all.',
    ),
    new Option(
      '--no-clone',
      'For SWE-bench and SWE-smith tasks, do not fetch commits from GitHub. If the code is not ' +
        'available locally, a release from the package index is used.',
    ),
    new Option(
      '--patch-only',
      'For SWE-bench and SWE-smith tasks, measure only the patch, the test patch and the statement. ' +
        'This needs no repository and no network. The tasks get no metrics of functions.',
    ),
  ],
  features: [
    new Option(
      '--sql <query>',
      'Take the rows from a query instead of a file. Give SQL text, a file, or the name of a built-in query.',
    ),
    paramFlag(),
  ],
};

/** The flags that each kind of import takes, apart from those that all kinds take. */
const TAKEN = {
  results: [...FLAGS.results, setFlag],
  problems: [...FLAGS.problems, setFlag],
  features: FLAGS.features,
};

type ImportFlags = ImportResultsOptions &
  ImportProblemsOptions & { sql?: string } & Partial<
    Record<'column' | 'repo' | 'param', Record<string, string>>
  >;

export const importCommand = defineCommand<ImportFlags>({
  usage: 'import <what> [files...]',
  summary: 'Import results, problems or your own columns',
  description: [
    'Import files that other tools wrote. The format of each file is detected from its content, and ' +
      'importing a file twice adds nothing.',
    '`import results` adds attempts to the view `results`. It reads tables such as CSV and Parquet, and ' +
      'the results of Breakpoint, SWE-bench, SWE-smith, Inspect and other tools. It also reads the folder of ' +
      'a Harbor job or a mini-swe-agent run, with its transcripts.',
    "`import problems` makes a set from each file. It reads Breakpoint's problems, and the tasks of " +
      'SWE-bench and SWE-smith. You can analyse those tasks, but `eval` cannot run them. Import problems ' +
      'before their results, so that the results join the right set.',
    '`import features` stores your own columns for functions, problems or agents. The table needs the ' +
      'key column `function_id`, `problem_id` or `agent`, or the three columns `repo`, `path` and ' +
      '`qualname`. Its other columns then work wherever a built-in column does.',
  ],
  page: 'reference/importing.md',
  args: {
    what: '`results`, `problems` or `features`.',
    files: 'The files to import. `import features --sql` needs none.',
  },
  flags: [
    setFlag,
    decimalFlag,
    encodingFlag(),
    sandboxFlag(),
    jobsFlag(),
    ...Object.entries(FLAGS).flatMap(([what, flags]) => grouped(`Options for importing ${what}:`, flags)),
  ],
  examples: [
    'import results leaderboard.csv logs/first.eval',
    'import results jobs/my-harbor-job',
    'import results mine.tsv --agent my-agent --column solved=fixed',
    'import problems remove-data.json --repo toolz=~/code/toolz',
    'import problems verified.parquet --patch-only',
    'import features mine.csv',
    'import features --sql "SELECT function_id, length(source) AS characters FROM function_source"',
  ],
  async run([given = '', ...files], flags) {
    const what = checkChoice(given, 'What to import', ['results', 'problems', 'features']);
    const stray = Object.values(TAKEN)
      .flat()
      .find(
        (flag) =>
          !TAKEN[what].includes(flag) && importCommand.getOptionValueSource(flag.attributeName()) === 'cli',
      );
    if (stray) {
      const owners = Object.entries(TAKEN).flatMap(([kind, own]) =>
        own.includes(stray) ? `"import ${kind}"` : [],
      );
      throw new InputError(`${stray.long} applies only to ${owners.join(' and ')}. Leave it out.`);
    }
    if (what === 'features') {
      const data = await importFeatures({ ...flags, files, params: flags.param });
      for (const { message } of data.notices) flags.onEvent?.({ type: 'notice', message });
      return { data, text: () => data.tables.map(describeImportedFeatures).join('') };
    }
    if (files.length === 0)
      throw new InputError(`Name a file to import, as in: breakpoint import ${what} FILE`);
    if (what === 'results') {
      const data = await importResults({ ...flags, files, columns: flags.column });
      return { data, text: () => data.files.map(describeImportedResults).join('') };
    }
    const data = await importProblems({ ...flags, files, repos: flags.repo });
    const text = (): string => data.files.map(describeImportedProblems).join('');
    return { data, text, failures: [...data.failures, ...data.files.flatMap(emptyImport)] };
  },
});
