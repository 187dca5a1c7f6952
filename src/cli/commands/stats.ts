import { Option } from 'commander';
import { toCsv } from '../../core/csv.js';
import { type StatsOptions, stats, type Table } from '../../index.js';
import { messagesOf } from '../../study/notices.js';
import { defineCommand } from '../command.js';
import { listFlag, numberFlag } from '../flags.js';
import { formatFlag, type SheetFormat, sheetsAsText } from '../sheets.js';
import { listOf, numbersFlag, pooledFlag, studyFlags } from '../study-flags.js';

export const statsCommand = defineCommand<StatsOptions & { format?: SheetFormat | 'csv' }>({
  usage: 'stats',
  summary: 'solve rates with intervals, pass@k, regression and correlations',
  flags: [
    listFlag(
      '--by <columns>',
      'group by these columns or SQL expressions, or "all" (default: run,agent,mode)',
    ),
    numberFlag('--bins <n>', 'quantile bins for a numeric --by (default: 5, if it has over 12 values)'),
    numbersFlag('--edges <numbers>', 'cut a numeric --by at these values'),
    numbersFlag('--pass-at [k]', 'pass@k over independent samples, such as 1,2,5'),
    numbersFlag('--by-submission [n]', 'the share solved by the nth submission of one attempt'),
    listFlag('--regress [features]', 'logistic regression on these columns or SQL expressions'),
    new Option(
      '--interactions <kind>',
      'with --regress: features (their products) or agent (slopes for each)',
    ),
    new Option('--effects <column>', 'with --regress: what gets an effect of its own (default: solver)'),
    listFlag('--correlate [metrics]', 'Pearson and Spearman matrices of these metrics and the solve rate'),
    new Option('--curve <metric>', "each agent's logistic curve against a metric, with a bootstrap band"),
    numberFlag('--seed <n>', 'for the bootstrap (default: 0)'),
    ...studyFlags(),
    pooledFlag(),
    formatFlag('csv'),
  ],
  examples: [
    'stats',
    'stats --by run,harmonic --bins 4 --format latex',
    'stats --pass-at 1,2,5',
    "stats --regress 'ln(code_line_count),harmonic'",
  ],
  async run(_args, flags) {
    const data = await stats({
      ...flags,
      passAt: listOf(flags.passAt),
      bySubmission: listOf(flags.bySubmission),
      regress: listOf(flags.regress),
      correlate: listOf(flags.correlate),
    });
    const text = async (): Promise<string> => {
      const { rowsOfStats, statsSheets } = await import('../../figures/tables/stats.js');
      if (flags.format !== 'csv') return sheetsAsText(statsSheets(data), flags.format);
      const found = rowsOfStats(data);
      const notices = messagesOf(data.notices).join(' ');
      const rows = (found.length ? found : [{ reason: 'reason' in data ? data.reason : null }]).map(
        (row) => ({ ...row, ...(notices && { notices }) }),
      );
      return toCsv({ columns: Object.keys(rows[0] ?? {}), rows: rows as Table['rows'] });
    };
    return { data, text };
  },
});
