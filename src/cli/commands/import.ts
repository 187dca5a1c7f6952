import { Option } from 'commander';
import { checkChoice } from '../../core/checks.js';
import { counted } from '../../core/wording.js';
import { printable } from '../../formats/printable.js';
import { type ImportedFile, type ImportResultsOptions, importResults } from '../../index.js';
import { defineCommand } from '../command.js';
import { pairsFlag } from '../study-flags.js';

function describe(file: ImportedFile): string {
  const counts = [
    `${file.solved.toLocaleString('en-US')} solved`,
    counted(file.errors, 'error'),
    `${file.not_attempted.toLocaleString('en-US')} not attempted`,
  ];
  const stored = file.attempts - file.added;
  const lines = [
    `${file.file}: a ${file.format} of ${counted(file.attempts, 'attempt')} by ${counted(file.agents, 'agent')} at ${counted(file.problems, 'problem')} (${counts.join(', ')}).`,
    `Added ${counted(file.added, 'attempt')} to the set ${file.set_name}.${stored ? ` The ${stored.toLocaleString('en-US')} stored before stay as they are.` : ''}`,
    ...file.notes,
  ];
  return printable(`${lines.join('\n  ')}\n`);
}

export const importCommand = defineCommand<ImportResultsOptions & { column?: Record<string, string> }>({
  usage: 'import <what> <files...>',
  summary: 'load results from other tools: import results FILE...',
  flags: [
    new Option(
      '--set <name>',
      "the set's name (default: that of earlier results on these problems, else the file's)",
    ),
    new Option('--agent <name>', "the agent, for a file that names none (default: the file's name)"),
    new Option('--run <name>', "the run's name (default: the agent's)"),
    pairsFlag(
      '--column <role=header>',
      'say which column is agent, problem_id, solved, trials, successes, ...; repeat for more',
    ),
    new Option('--rows <what>', 'what the rows of a matrix are: problems or agents'),
    new Option('--decimal <mark>', 'the decimal mark, "." or ",", where the numbers do not show it'),
    new Option('--problem-prefix <text>', "put this before each problem's id, to keep benchmarks apart"),
  ],
  examples: [
    'import results leaderboard.csv',
    'import results mine.tsv --agent my-agent --column solved=fixed',
  ],
  async run([what = '', ...files], flags) {
    checkChoice(what, 'What to import', ['results']);
    const data = await importResults({ ...flags, files, columns: flags.column });
    return { data, text: () => data.files.map(describe).join('') };
  },
});
