// How the statistics' tables are printed.
import { Option } from 'commander';
import type { Sheet } from '../core/table.js';
import type { SheetFormat, SheetOptions } from '../figures/tables/write.js';
import { numberFlag } from './flags.js';

export type { SheetFormat, SheetOptions };

export const formatFlag = (...more: string[]): Option =>
  new Option('--format <format>', 'How to print the tables. Default: `table`.').choices([
    ...(['table', 'markdown', 'latex'] satisfies SheetFormat[]),
    ...more,
  ]);

export const latexColumnsFlag = (): Option =>
  numberFlag(
    '--columns <n>',
    'For LaTeX, the width that a table must fit: 1 column of a two-column paper, or 2 for the width of the page. Default: 1.',
  );

export const sheetFlags = (): Option[] => [
  numberFlag('--table <n>', 'If the command gives several tables, print only the nth. Default: all.'),
  latexColumnsFlag(),
  new Option(
    '--label <label>',
    'For LaTeX, the label of the table, such as `tab:rates`. A second table gets `tab:rates-2`.',
  ),
];

export async function sheetsAsText(
  sheets: Sheet[],
  format: SheetFormat = 'table',
  options?: SheetOptions,
): Promise<string> {
  return (await import('../figures/tables/write.js')).writeSheets(sheets, format, options);
}
