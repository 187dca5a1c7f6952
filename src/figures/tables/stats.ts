import { toJson } from '../../core/json.js';
import type { Sheet } from '../../core/table.js';
import { counted } from '../../core/wording.js';
import type { StatsResult } from '../../pipeline/stats/stats.js';
import { messagesOf } from '../../study/notices.js';
import type { RateRow, RateTable } from '../../study/rate-table.js';
import type { CoefficientRow } from '../../study/regress.js';
import { matrixSheets, metricCorrelationSheets } from './correlations.js';
import { curveRows, curveSheets } from './curves.js';
import { descriptionRows, descriptionSheets } from './description.js';
import {
  fixed,
  percent,
  problemRange,
  pValue,
  reasonsIn,
  type SheetColumn,
  sheetOf,
  significant,
  span,
  whole,
} from './sheet.js';

type Of<Kind> = Extract<StatsResult, { kind: Kind }>;

const TITLES = { solve_rate: 'Solve rate', pass_at_k: 'pass@k', by_submission: 'Solved by submission' };

/**
 * Agent and mode are shown by default. We hide the agent if it always equals the run, and the mode if it is always
 * NULL.
 */
function isRedundant(name: string, { by, rows }: RateTable): boolean {
  if (!by.includes('run')) return false;
  return (
    (name === 'agent' && rows.every((row) => row.agent === row.run)) ||
    (name === 'mode' && rows.every((row) => row.mode === null))
  );
}

export function rateSheet(table: RateTable, kind: keyof typeof TITLES = 'solve_rate'): Sheet {
  const labels = table.by
    .filter((name) => !isRedundant(name, table))
    .map(
      (name): SheetColumn<RateRow> => [
        name.replace(/^>/, ' >'),
        ({ [name]: value = null }) =>
          value === null ? 'NULL' : typeof value === 'object' ? toJson(value) : String(value),
      ],
    );
  return sheetOf(
    `${table.score ?? TITLES[kind]}${table.weighted ? ', estimated for the whole pool' : ''}`,
    table.rows,
    [
      ...labels,
      kind === 'pass_at_k' && ['>k', (row) => String(row.k)],
      kind === 'by_submission' && ['>Submission', (row) => String(row.submission)],
      kind === 'solve_rate' && [
        table.score ? '>Full score' : '>Solved',
        (row) => `${whole(row.solved)}/${whole(row.counted)}`,
      ],
      ['>Flagged', (row) => whole(row.flagged)],
      ['>Errors', (row) => whole(row.errors)],
      ['>Flaky', (row) => whole(row.flaky)],
      ['>Problems', (row) => whole(row.problems)],
      [table.score ? '>Mean' : '>Rate', (row) => percent(row.rate)],
      table.rows.some(({ lowest }) => typeof lowest === 'number') && [
        '>If errors count',
        (row) => span(row.lowest ?? null, row.highest ?? null),
      ],
      [table.weighted ? '>95% interval' : '>95% Wilson', (row) => span(row.low, row.high)],
      ['>95% by repository', (row) => span(row.clustered_low, row.clustered_high)],
    ],
    [...messagesOf(table.notices), ...reasonsIn(table.rows)],
  );
}

function regressionSheets({ rows, fit, reason, notices }: Of<'regression'>): Sheet[] {
  const notes = messagesOf(notices);
  const title = 'Logistic regression';
  if (!fit) return [sheetOf(title, [], [], [`No fit: ${reason}.`, ...notes])];
  const effects = rows.filter(({ kind }) => kind === 'agent');
  const terms = rows.filter(({ kind }) => kind !== 'agent');
  const odds: SheetColumn<CoefficientRow>[] = [
    ['>95% interval', (row) => span(row.low, row.high, significant)],
    ['>Log odds', (row) => fixed(row.estimate, 3)],
    ['>SE', (row) => fixed(row.se, 3)],
  ];
  const clusters = counted(
    fit.clusters,
    fit.clustered_by,
    fit.clustered_by === 'problem' ? 'problems' : 'repositories',
  );
  const about = `${counted(fit.attempts, 'attempt')} at ${counted(fit.problems, 'problem')}. Standard errors are clustered (${fit.correction}) on ${clusters}. BIC ${fixed(fit.bic, 1)}.`;
  return [
    sheetOf(
      title,
      terms,
      [
        terms.some(({ agent }) => agent !== null) && ['Agent', (row) => row.agent ?? ''],
        ['Feature', (row) => row.term],
        ['>SD', (row) => significant(row.per)],
        ['>Odds ratio per SD', (row) => significant(row.odds_ratio)],
        ...odds,
        ['>df', (row) => fixed(row.df, 1)],
        ['>p', (row) => pValue(row.p)],
      ],
      [about, ...notes, ...reasonsIn(terms)],
    ),
    sheetOf(
      "Each agent's odds of success at the features' means",
      effects,
      [
        [effects[0]?.term ?? '', (row) => row.agent ?? ''],
        ['>Odds', (row) => significant(row.odds_ratio)],
        ...odds,
      ],
      reasonsIn(effects),
    ),
  ];
}

function correlationSheets({ rows, reason, notices }: Of<'correlations'>): Sheet[] {
  const notes = messagesOf(notices);
  if (reason) return [sheetOf('Correlations', [], [], [`No matrix: ${reason}.`, ...notes])];
  return matrixSheets(rows, '', [`Computed over ${problemRange(rows.map(({ n }) => n))}.`, ...notes]);
}

/** The result as plain rows, unrounded. */
export function rowsOfStats(result: StatsResult): object[] {
  if (result.kind === 'description') return descriptionRows(result);
  return result.kind === 'curves' ? curveRows(result) : result.rows;
}

/** A paper may take any one of a result's tables, so each says which attempts it counts. */
function withFilters(sheets: Sheet[], { notices }: StatsResult): Sheet[] {
  const filters = messagesOf(notices.filter(({ kind }) => kind === 'filter'));
  return sheets.map((sheet) => ({ ...sheet, notes: [...new Set([...sheet.notes, ...filters])] }));
}

export function statsSheets(result: StatsResult): Sheet[] {
  if (result.kind === 'regression') return withFilters(regressionSheets(result), result);
  if (result.kind === 'correlations') return correlationSheets(result);
  if (result.kind === 'description') return descriptionSheets(result);
  if (result.kind === 'metric_correlations') return metricCorrelationSheets(result);
  return result.kind === 'curves'
    ? withFilters(curveSheets(result), result)
    : [rateSheet(result, result.kind)];
}
