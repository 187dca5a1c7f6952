// The tables that describe a corpus or a set.
import { groupBy, sum } from '../../core/collections.js';
import type { Sheet } from '../../core/table.js';
import { counted, someNames } from '../../core/wording.js';
import type { Balance, BalanceRow } from '../../study/corpus/balance.js';
import { corpusText } from '../../study/corpus/corpus.js';
import type { Description } from '../../study/corpus/description.js';
import { binText, type DesignCell } from '../../study/corpus/sets.js';
import { messagesOf } from '../../study/notices.js';
import { fixed, percent, type SheetColumn, sheetOf, shortNumber, whole } from './sheet.js';

const MAX_REPOS = 20;

export function distributionSheets(result: Description): Sheet[] {
  const { distributions, repos, unit } = result;
  const more = `These are the ${MAX_REPOS} largest repositories. "breakpoint stats --describe --format csv" lists all ${whole(repos)}.`;
  const heads = {
    Mean: 'mean',
    SD: 'sd',
    Min: 'min',
    '25%': 'q1',
    Median: 'median',
    '75%': 'q3',
    '95%': 'p95',
    Max: 'max',
  } as const;
  return [...groupBy(distributions, ({ metric }) => metric)].map(([metric, rows]) =>
    sheetOf(
      `Distribution of ${metric} in ${corpusText(result, result.set)}`,
      repos === 1 ? rows.slice(1) : rows.slice(0, MAX_REPOS + 1),
      [
        ['Repository', (row) => row.repo ?? '(all)'],
        [unit === 'function' ? '>Functions' : '>Problems', (row) => whole(row.n)],
        rows.some(({ missing }) => missing > 0) && ['>No value', (row) => whole(row.missing)],
        ...Object.entries(heads).map(
          ([head, field]): SheetColumn<(typeof rows)[number]> => [
            `>${head}`,
            (row) => shortNumber(row[field]),
          ],
        ),
      ],
      repos > MAX_REPOS ? [more] : [],
    ),
  );
}

export function designSummary(cells: readonly DesignCell[]): string {
  const total = (field: 'available' | 'selected'): string => whole(sum(cells.map((cell) => cell[field])));
  const thin = cells.filter(({ is_thin }) => is_thin).length;
  return `${total('selected')} selected of ${total('available')} available, in ${counted(cells.length, 'cell')}, with ${thin} thin.`;
}

export const THIN = 'A thin cell is empty, or has fewer rows than were asked for.';

function designSheet(set: string | null, { columns, cells }: NonNullable<Description['design']>): Sheet {
  return sheetOf<DesignCell>(
    `Design of the set ${set}`,
    cells,
    [
      (columns.length === 0 || cells[0]?.set_name !== set) && ['Set', (cell) => cell.set_name],
      ...columns.map(
        (column, at): SheetColumn<DesignCell> => [
          column.replace(/^>/, ' >'),
          (cell) => binText(column, cell.bins[at] ?? ''),
        ],
      ),
      ['>Available', (cell) => whole(cell.available)],
      ['>Selected', (cell) => whole(cell.selected)],
      cells.some(({ problems }) => problems !== null) && ['>Problems', (cell) => whole(cell.problems)],
      ['>Thin', (cell) => (cell.is_thin ? 'yes' : 'no')],
    ],
    [designSummary(cells), THIN],
  );
}

function balanceSheets({ set, unit }: Description, { sides, rows }: Balance): Sheet[] {
  const mean = (row: BalanceRow, value: number | null): string => (row.is_bin ? percent : shortNumber)(value);
  return [
    sheetOf(`The two sides of ${set}`, sides, [
      ['Set', (side) => side.set_name],
      ['Repositories', (side) => `${side.repos.length}: ${someNames(side.repos, 6)}`],
      [unit === 'function' ? '>Functions' : '>Problems', (side) => whole(side.size)],
      ['>Share', (side) => percent(side.share)],
    ]),
    sheetOf(
      `Balance of ${set}, train against test`,
      rows,
      [
        ['Variable', (row) => row.variable],
        ['>Train mean', (row) => mean(row, row.train_mean)],
        ['>Test mean', (row) => mean(row, row.test_mean)],
        ['>Train median', (row) => shortNumber(row.train_median)],
        ['>Test median', (row) => shortNumber(row.test_median)],
        ['>Standardised difference', (row) => fixed(row.standardised_difference)],
      ],
      [
        'The standardised difference is the test mean minus the train mean, in pooled standard deviations. For a bin, the mean is its share of the side.',
      ],
    ),
  ];
}

export const designSheets = (result: Description): Sheet[] => [
  ...(result.design ? [designSheet(result.set, result.design)] : []),
  ...(result.balance ? balanceSheets(result, result.balance) : []),
];

/** A paper may take any one table, so each says how it was filtered. Other notices are given once, at the end. */
export function descriptionSheets(result: Description): Sheet[] {
  const sheets = [...designSheets(result), ...distributionSheets(result)];
  return sheets.map((sheet, at) => {
    const isLast = at === sheets.length - 1;
    const isGrid = at === 0 && result.design !== null;
    const notices = result.notices.filter(({ kind }) => isLast || (kind === 'filter' && !isGrid));
    return { ...sheet, notes: [...sheet.notes, ...messagesOf(notices)] };
  });
}

/** One list for CSV, in which the column `table` says what each row is. */
export function descriptionRows({ distributions, design, balance }: Description): object[] {
  return [
    ...distributions.map((row) => ({ table: 'distributions', ...row })),
    ...(design?.cells ?? []).map(({ bins: _, ...cell }) => ({ table: 'design', ...cell })),
    ...(balance?.rows ?? []).map((row) => ({ table: 'balance', ...row })),
  ];
}
