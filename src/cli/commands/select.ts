import { Option } from 'commander';
import { counted } from '../../core/wording.js';
import { type SelectOptions, type SelectResult, select } from '../../index.js';
import { defineCommand, rowsAsText } from '../command.js';
import { numberFlag, paramFlag } from '../flags.js';

async function describe({ set, holds, members, repos, is_new, cells }: SelectResult): Promise<string> {
  const grid = cells.some(({ stratum }) => stratum !== null) ? await rowsAsText(cells) : '';
  const content = `${counted(members, holds.slice(0, -1))} from ${counted(repos, 'repository', 'repositories')}`;
  return `${grid}The set "${set}" ${is_new ? 'holds' : 'already exists, with these same'} ${content}.\n`;
}

export const selectCommand = defineCommand<SelectOptions & { param?: Record<string, string> }>({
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
    numberFlag('--bins <n>', 'quantile bins for each numeric column (default: 5)'),
    numberFlag('--per-bin <n>', 'the most to take from each cell (default: all)'),
    numberFlag('--max-per-repo <n>', 'the most to take from one repository'),
    numberFlag('--seed <n>', 'the seed of the sampling (default: 0)'),
  ],
  examples: [
    'select big --sql "SELECT function_id FROM functions WHERE code_line_count >= 20"',
    'select even --sql "FROM functions WHERE failing_tests >= 5" --stratify difficulty --per-bin 20',
  ],
  async run([set = ''], flags) {
    const data = await select({ ...flags, set, params: flags.param });
    return { data, text: () => describe(data) };
  },
});
