import { InvalidArgumentError, Option } from 'commander';
import { counted } from '../../core/wording.js';
import { type SelectOptions, type SelectResult, select } from '../../index.js';
import { defineCommand } from '../command.js';
import { jobsFlag, listFlag, numberFlag, paramFlag } from '../flags.js';
import { describeGrid } from '../grid.js';

type SelectFlags = Omit<SelectOptions, 'bins'> & { param?: Record<string, string>; bins?: number[][] };

function describeTarget({ target }: SelectResult): string {
  if (!target) return '';
  const [rate, least, most] = [target.predicted_solve_rate, ...target.reachable].map(
    (share) => `${(100 * share).toFixed(1)}%`,
  );
  return `Predicted solve rate for ${target.solver}: ${rate}. This pool reaches ${least} to ${most}.\n`;
}

async function describe(result: SelectResult): Promise<string> {
  const { set, holds, members, repos, is_new, cells, test } = result;
  const grid = await describeGrid(
    cells.map((cell) => ({ ...cell, count: cell.selected, of: cell.available, isThin: cell.is_thin })),
    ['selected', 'available'],
    'These cells have too few rows. To fill them, try a wider query, fewer bins or a higher --max-per-repo:',
  );
  const content = `${counted(members, holds.slice(0, -1))} from ${counted(repos, 'repository', 'repositories')}`;
  const told = `${grid}The set "${set}" ${is_new ? 'holds' : 'already exists, with these same'} ${content}.\n${describeTarget(result)}`;
  return test ? `${told}\n${await describe(test)}` : told;
}

function toBins(text: string, earlier: number[][] = []): number[][] {
  const numbers = text
    .split(',')
    .map((part) => (part.trim() ? Number(part.replace(/inf(inity)?/i, 'Infinity')) : Number.NaN));
  if (numbers.some(Number.isNaN))
    throw new InvalidArgumentError('Give a number, or edges such as 0,10,30,inf.');
  return [...earlier, numbers];
}

function binsOf({ bins, stratify }: SelectFlags): SelectOptions['bins'] {
  const [first] = bins ?? [];
  // With two columns, `--bins 3,4` gives a count for each. Read as edges, it would make only one bin, which is useless.
  if (bins?.length === 1 && first?.length === 2 && stratify?.length === 2) return first;
  return bins?.map((numbers) => (numbers.length === 1 ? (numbers[0] as number) : numbers));
}

export const selectCommand = defineCommand<SelectFlags>({
  usage: 'select <set>',
  summary: 'Make a set from a query',
  description: [
    'Make a named set from the rows of a query. If the query returns `function_id`, the set holds ' +
      'functions, which `corrupt` can turn into problems. If it returns `problem_id`, the set holds ' +
      'problems that already exist.',
    'To get a balanced sample, use --stratify with --per-bin. The rows are then divided into bins by ' +
      'one or two columns. Each bin, or each pair of bins, is a cell.',
    'The selection is frozen. It does not change when you add repositories, and you cannot use its name ' +
      'for another selection.',
  ],
  page: 'reference/datasets.md',
  args: {
    set: 'The name of the new set.',
  },
  flags: [
    new Option(
      '--sql <query>',
      'Required. A query that returns `function_id` or `problem_id`. Give SQL text, a file, or the ' +
        'name of a built-in query.',
    ).makeOptionMandatory(),
    paramFlag(),
    new Option(
      '--stratify <col[,col]>',
      'Divide the rows into bins by one or two columns. Use columns of the query, or of the view ' +
        '`functions` or `problems`.',
    ).argParser((text) => text.split(',')),
    new Option(
      '--bins <n|edges>',
      'The number of quantile bins, or the edges of the bins, such as `0,10,30,inf`. A bin includes ' +
        'its lower edge, and the last bin also includes its upper edge. Rows outside the edges are left ' +
        'out. Repeat the flag to give the second column its own bins. Default: 5.',
    ).argParser(toBins),
    numberFlag('--per-bin <n>', 'The most rows to take from each cell. Default: all.'),
    numberFlag('--max-per-repo <n>', 'The most rows to take from one repository. Default: no limit.'),
    listFlag(
      '--exclude <set>',
      'Leave out the functions that this other set holds or corrupts. If both sets hold problems, ' +
        'leave out its problems. Repeat the flag for more.',
    ),
    listFlag(
      '--exclude-repos <set>',
      'Leave out every repository that this other set uses. Repeat the flag for more.',
    ),
    numberFlag(
      '--split <share>',
      'Make two sets, `SET-train` and `SET-test`, that have no repository in common. About this share ' +
        'of the rows, such as 0.2, goes to the test set.',
    ),
    numberFlag(
      '--target-solve-rate <rate>',
      'Choose a sample whose predicted solve rate is this number, from 0 to 1. Run `calibrate` first, ' +
        'and name the agent with --for.',
    ),
    new Option('--for <agent>', 'With --target-solve-rate, the run or agent whose solve rate is predicted.'),
    numberFlag('--count <n>', 'With --target-solve-rate, how many rows to select. Default: 100.'),
    numberFlag('--seed <n>', 'The random seed for the sample. Default: 0.'),
    jobsFlag(),
  ],
  examples: [
    'select big --sql "SELECT function_id FROM functions WHERE code_line_count >= 20"',
    'select grid --sql default-filter --stratify code_line_count,harmonic --bins 3 --per-bin 20',
    'select by-k --sql "FROM problems" --stratify n_corruptions --per-bin 50 --split 0.2',
    'select unsolved --sql "SELECT problem_id FROM results GROUP BY ALL HAVING NOT bool_or(solved)"',
  ],
  async run([set = ''], flags) {
    const data = await select({ ...flags, set, params: flags.param, bins: binsOf(flags) });
    return { data, text: () => describe(data) };
  },
});
