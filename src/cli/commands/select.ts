import { InvalidArgumentError, Option } from 'commander';
import { InputError } from '../../core/errors.js';
import { counted } from '../../core/wording.js';
import type { SelectOptions, SelectResult } from '../../index.js';
import { defineCommand } from '../command.js';
import { jobsFlag, listFlag, numberFlag, paramFlag } from '../flags.js';
import { describeGrid } from '../grid.js';
import { select } from '../stoppable.js';

type SelectFlags = Omit<SelectOptions, 'bins'> & { param?: Record<string, string>; bins?: number[][] };

function describeTarget({ target }: SelectResult): string {
  if (!target) return '';
  const [rate, least, most] = [target.predicted_solve_rate, ...target.reachable].map(
    (share) => `${(100 * share).toFixed(1)}%`,
  );
  return `Predicted solve rate for ${target.solver}: ${rate}. This pool reaches ${least} to ${most}.\n`;
}

function describePower({ members, detectable: { difference, odds_ratio } }: SelectResult): string {
  if (difference === null) return 'It is too small to detect a difference between two agents, or a slope.\n';
  const slope =
    odds_ratio === null
      ? 'no realistic slope of solve rate against a metric'
      : `a slope that changes the odds of a solve ${odds_ratio.toFixed(2)} times for each standard deviation of a metric`;
  return (
    `With ${counted(members, 'problem')} and one attempt at each, it can detect (with 80% power, at the 5% level):\n` +
    `  a difference of ${(100 * difference).toFixed(1)} points between the solve rates of two agents\n  ${slope}\n`
  );
}

async function describe(result: SelectResult): Promise<string> {
  const { set, holds, members, repos, is_new, cells, test } = result;
  const grid = await describeGrid(
    cells.map((cell) => ({ ...cell, count: cell.selected, of: cell.available, isThin: cell.is_thin })),
    ['selected', 'available'],
    'These cells have too few rows. To fill them, try a wider query, fewer bins or a higher --max-per-repo:',
  );
  const content = `${counted(members, holds.slice(0, -1))} from ${counted(repos, 'repository', 'repositories')}`;
  const told = `${grid}The set "${set}" ${is_new ? 'holds' : 'already exists, with these same'} ${content}.\n${describeTarget(result)}${describePower(result)}`;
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
  // With several columns, `--bins 3,4,2` gives a count for each. Three or more numbers could also be edges.
  if (bins?.length === 1 && first && first.length > 1 && first.length === stratify?.length) {
    const areCounts = first.every((count) => Number.isInteger(count) && count > 0);
    const areEdges = first.length > 2 && first.every((edge, at) => edge > (first[at - 1] ?? -Infinity));
    if (areCounts && areEdges)
      throw new InputError(
        `--bins ${first.join()} could be edges, or a number of bins for each column. Give --bins once for each column.`,
      );
    if (!areEdges) return first;
  }
  return bins?.map((numbers) => (numbers.length === 1 ? (numbers[0] as number) : numbers));
}

export const selectCommand = defineCommand<SelectFlags>({
  usage: 'select <set>',
  summary: 'Make a set from a query',
  description: [
    'Make a named set from the rows of a query. If the query returns `function_id`, the set holds ' +
      'functions, which `corrupt` can turn into problems. If it returns `problem_id`, the set holds ' +
      'problems that already exist.',
    'To get a plain random sample, use --count. To get a balanced sample, use --stratify with --per-bin. ' +
      'Each column is then divided into bins, and each combination of bins is a cell. The command also ' +
      'says how small an effect the set can detect.',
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
      '--stratify <columns>',
      'Divide the rows into bins by these columns, separated by commas. Use columns of the query, or of the view ' +
        '`functions` or `problems`.',
    ).argParser((text) => text.split(',')),
    new Option(
      '--bins <n|edges>',
      'The number of quantile bins, or the edges of the bins, such as `0,10,30,inf`. A bin includes ' +
        'its lower edge, and the last bin also includes its upper edge. Rows outside the edges are left ' +
        'out. Repeat the flag to give each column its own bins. Default: 5.',
    ).argParser(toBins),
    numberFlag(
      '--count <n>',
      'How many rows to take at random. With --stratify, they are spread evenly over the cells. Default: ' +
        'all, or 100 with --target-solve-rate.',
    ),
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
      'Make two sets, `SET-train` and `SET-test`, that have no repository in common. This share of the ' +
        'selected rows, such as 0.2, goes to the test set. --per-bin and --count apply to the two sets ' +
        'together.',
    ),
    numberFlag(
      '--target-solve-rate <rate>',
      'Choose a sample whose predicted solve rate is this number, from 0 to 1. Run `calibrate` first, ' +
        'and name the agent with --for.',
    ),
    new Option('--for <agent>', 'With --target-solve-rate, the run or agent whose solve rate is predicted.'),
    numberFlag('--seed <n>', 'The random seed for the sample. Default: 0.'),
    jobsFlag(),
  ],
  examples: [
    'select big --sql "SELECT function_id FROM functions WHERE code_line_count >= 20"',
    'select pilot --sql default-filter --count 100',
    'select grid --sql default-filter --stratify code_line_count,harmonic --bins 3 --per-bin 20',
    'select by-k --sql "FROM problems" --stratify n_corruptions --per-bin 50 --split 0.2',
    'select unsolved --sql "SELECT problem_id FROM results GROUP BY ALL HAVING NOT bool_or(solved)"',
  ],
  async run([set = ''], flags) {
    const data = await select({ ...flags, set, params: flags.param, bins: binsOf(flags) });
    return { data, text: () => describe(data) };
  },
});
