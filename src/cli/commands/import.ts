import { InvalidArgumentError, Option } from 'commander';
import { checkChoice } from '../../core/checks.js';
import { InputError } from '../../core/errors.js';
import {
  type ImportProblemsOptions,
  type ImportResultsOptions,
  importProblems,
  importResults,
} from '../../index.js';
import { defineCommand } from '../command.js';
import { jobsFlag, numberFlag, sandboxFlag } from '../flags.js';
import { describeImportedProblems, describeImportedResults, emptyImport } from '../import-text.js';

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
  new Option('--repo <name=source>', "where one of the file's repositories is; repeat for more").argParser(
    toRepos,
  ),
  new Option('--from <file>', 'the same as a repos.toml, which can give settings too'),
];

const FLAGS = {
  results: [
    new Option('--agent <name>', "the agent, for a file that names none (default: the file's name)"),
    new Option('--run <name>', "the run's name (default: the file's own, else the agent and its settings)"),
    new Option(
      '--column <role=header>',
      'say which column is agent, problem_id, solved, trials, successes, ...; repeat for more',
    ).argParser(toColumns),
    new Option('--rows <what>', 'what the rows of a matrix are: problems or agents'),
    new Option('--decimal <mark>', 'the decimal mark, "." or ",", where the numbers do not show it'),
    new Option('--problem-prefix <text>', "put this before each problem's id, to keep benchmarks apart"),
  ],
  problems: [
    ...repoMapFlags(),
    numberFlag(
      '--min-failing <n>',
      "keep Breakpoint's problems that fail at least this many tests here (default: 1)",
    ),
    numberFlag('--limit <n>', "only this many of Breakpoint's problems"),
    new Option('--no-clone', "do not ask GitHub for a task's commit: use the package index's releases"),
  ],
};

type ImportFlags = ImportResultsOptions &
  ImportProblemsOptions & { column?: Record<string, string>; repo?: Record<string, string> };

export const importCommand = defineCommand<ImportFlags>({
  usage: 'import <what> <files...>',
  summary: "load other tools' files: import results FILE..., or import problems FILE...",
  flags: [
    new Option(
      '--set <name>',
      "the set's name (default: that which holds these problems already, else the file's)",
    ),
    new Option('--encoding <name>', 'for a file that is not UTF-8, such as windows-1251'),
    sandboxFlag(),
    jobsFlag(),
    ...Object.entries(FLAGS).flatMap(([what, flags]) => flags.map((flag) => flag.helpGroup(`For ${what}:`))),
  ],
  examples: [
    'import results leaderboard.csv logs/first.eval',
    'import results mine.tsv --agent my-agent --column solved=fixed',
    'import problems remove-data.json --repo toolz=~/code/toolz',
    'import problems verified.parquet',
  ],
  async run([given = '', ...files], flags) {
    const what = checkChoice(given, 'What to import', ['results', 'problems']);
    const other = what === 'results' ? 'problems' : 'results';
    const stray = FLAGS[other].find(
      (flag) => importCommand.getOptionValueSource(flag.attributeName()) === 'cli',
    );
    if (stray) throw new InputError(`${stray.long} is for "import ${other}". Leave it out.`);
    if (what === 'results') {
      const data = await importResults({ ...flags, files, columns: flags.column });
      return { data, text: () => data.files.map(describeImportedResults).join('') };
    }
    const data = await importProblems({ ...flags, files, repos: flags.repo });
    const text = (): string => data.files.map(describeImportedProblems).join('');
    return { data, text, failures: [...data.failures, ...data.files.flatMap(emptyImport)] };
  },
});
