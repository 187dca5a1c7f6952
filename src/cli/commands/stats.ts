import { Option } from 'commander';
import { toCsv } from '../../core/csv.js';
import { InputError } from '../../core/errors.js';
import type { StatsOptions, Table } from '../../index.js';
import { messagesOf } from '../../study/notices.js';
import { defineCommand } from '../command.js';
import { listFlag, numberFlag } from '../flags.js';
import { formatFlag, type SheetFormat, type SheetOptions, sheetFlags, sheetsAsText } from '../sheets.js';
import { describe, stats } from '../stoppable.js';
import { agentFlags, listOf, numbersFlag, pooledFlag, studyFlags } from '../study-flags.js';

type Flags = StatsOptions & SheetOptions & { format?: SheetFormat | 'csv'; describe?: string[] | true };

export const statsCommand = defineCommand<Flags>({
  usage: 'stats',
  summary: 'Compute solve rates and other statistics',
  description: [
    'Print solve rates with 95% confidence intervals, from the attempts in the view `results`.',
    'For another analysis, give one of --pass-at, --by-submission, --regress, --correlate and --curve. ' +
      'The format `csv` does not round numbers.',
    'If there are no attempts yet, `stats` and `stats --correlate` describe the functions, or the set that ' +
      '--set names, as --describe does.',
  ],
  page: 'reference/statistics.md',
  flags: [
    listFlag(
      '--by <columns>',
      'Group the attempts by these columns or SQL expressions, separated by commas. `all` makes one ' +
        'group. Default: `run,agent,mode`.',
    ),
    numberFlag(
      '--bins <n>',
      'The number of quantile bins for each numeric column in --by. Default: 5 if the column has more ' +
        'than 12 values, and otherwise a group for each value.',
    ),
    numbersFlag(
      '--edges <numbers>',
      'Cut one numeric column in --by at these values, such as `5,20`, instead of at quantiles.',
    ),
    numbersFlag(
      '--pass-at [k]',
      'Show pass@k, the chance that at least one of k independent samples succeeds. Give values of k ' +
        'such as `1,2,5`. Default: chosen from the number of samples.',
    ),
    numbersFlag(
      '--by-submission [n]',
      'Show the share of attempts that had succeeded by their nth submission. Give values of n such ' +
        'as `1,2,4`. Default: chosen from the number of submissions.',
    ),
    listFlag(
      '--regress [features]',
      'Fit a logistic regression of success on these columns or SQL expressions. Default: the ' +
        'logarithm of `code_line_count`, `harmonic` and `n_corruptions`, if they vary.',
    ),
    new Option(
      '--interactions <kind>',
      'With --regress, which interactions to add. `features` adds the product of each pair of ' +
        'features. `agent` gives each agent its own slopes. Default: none.',
    ),
    new Option(
      '--effects <column>',
      'With --regress, the column whose values each get their own intercept. Use `agent` to regress ' +
        'on a budget. Default: `solver`, which is an agent with one choice of settings.',
    ),
    listFlag(
      '--correlate [metrics]',
      "Show the Pearson and Spearman correlations between these metrics and each problem's solve " +
        'rate. Default: the main metrics that vary.',
    ),
    new Option(
      '--curve <metric>',
      "Fit each solver's logistic curve of success against this metric. Show its slope, and its horizons: " +
        'the values of the metric at which it solves 50% and 80% of problems.',
    ),
    listFlag(
      '--describe [metrics]',
      "Describe the code and not the attempts: each metric's distribution by repository. With --set, also " +
        "show the set's grid, and the balance of a split. With --correlate, show correlations within and " +
        'across repositories. --where then filters the functions. Default: the main metrics and your own columns.',
    ),
    numberFlag('--seed <n>', 'With --curve, the random seed for the bootstrap. Default: 0.'),
    new Option(
      '--weighted',
      "Use the sampling weights to estimate each rate on the whole pool, which is every row of the set's " +
        'query. Default: the rate on the set itself.',
    ),
    ...studyFlags(),
    pooledFlag(),
    ...agentFlags(),
    formatFlag('csv'),
    ...sheetFlags(),
  ],
  examples: [
    'stats',
    'stats --by run,harmonic --bins 4 --format latex',
    'stats --pass-at 1,2,5',
    "stats --regress 'ln(code_line_count),harmonic'",
    'stats --curve code_line_count',
    'stats --describe --set study',
  ],
  async run(_args, { describe: described, ...flags }) {
    const options = {
      ...flags,
      passAt: listOf(flags.passAt),
      bySubmission: listOf(flags.bySubmission),
      regress: listOf(flags.regress),
      correlate: listOf(flags.correlate),
    };
    const metrics = listOf(described);
    const data = metrics ? await describe({ ...options, metrics }) : await stats(options);
    const text = async (): Promise<string> => {
      const { rowsOfStats, statsSheets } = await import('../../figures/tables/stats.js');
      if (flags.format !== 'csv') return sheetsAsText(statsSheets(data), flags.format, flags);
      const unused = (['table', 'columns', 'label'] as const).find((name) => flags[name] !== undefined);
      if (unused)
        throw new InputError(`--${unused} does not apply to CSV. Remove it, or use --format latex.`);
      const found = rowsOfStats(data);
      const notices = messagesOf(data.notices).join(' ');
      const rows = (found.length ? found : [{ reason: 'reason' in data ? data.reason : null }]).map(
        (row) => ({ ...row, ...(notices && { notices }) }),
      );
      const columns = [...new Set(rows.flatMap(Object.keys))];
      const blank = Object.fromEntries(columns.map((column) => [column, null]));
      return toCsv({ columns, rows: rows.map((row) => ({ ...blank, ...row })) as Table['rows'] });
    };
    return { data, text };
  },
});
