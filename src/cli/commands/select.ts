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
    'which a wider query, fewer bins or a higher --max-per-repo may fill:',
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
  // As edges, two numbers would make one bin for both columns, which nobody means.
  if (bins?.length === 1 && first?.length === 2 && stratify?.length === 2) return first;
  return bins?.map((numbers) => (numbers.length === 1 ? (numbers[0] as number) : numbers));
}

export const selectCommand = defineCommand<SelectFlags>({
  usage: 'select <set>',
  summary: 'freeze a named set of functions or problems from a query',
  flags: [
    new Option(
      '--sql <query>',
      'text, a file or a named query that returns function_id or problem_id',
    ).makeOptionMandatory(),
    paramFlag(),
    new Option('--stratify <col[,col]>', 'sample evenly over the bins of one or two columns').argParser(
      (text) => text.split(','),
    ),
    new Option(
      '--bins <n|edges>',
      'quantile bins (default: 5), or edges such as 0,10,inf; repeat for the second column',
    ).argParser(toBins),
    numberFlag('--per-bin <n>', 'the most to take from each cell (default: all)'),
    numberFlag('--max-per-repo <n>', 'the most to take from one repository'),
    listFlag('--exclude <set>', 'leave out what another set holds; repeat for more'),
    listFlag('--exclude-repos <set>', "leave out another set's whole repositories; repeat for more"),
    numberFlag(
      '--split <share>',
      'make SET-train and SET-test, with no repository in both; the share is the test side',
    ),
    numberFlag(
      '--target-solve-rate <rate>',
      'sample so that the latest calibration predicts this rate, from 0 to 1',
    ),
    new Option('--for <agent>', 'the run or agent whose solve rate is meant'),
    numberFlag('--count <n>', 'how many to select for that rate (default: 100)'),
    numberFlag('--seed <n>', 'the seed of the sampling (default: 0)'),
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
