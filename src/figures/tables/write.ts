// The statistics' tables as text, in each format.
import { checkChoice, checkWhole } from '../../core/checks.js';
import { InputError } from '../../core/errors.js';
import { toMarkdown } from '../../core/markdown.js';
import type { Sheet } from '../../core/table.js';
import { counted } from '../../core/wording.js';
import { type Columns, toLatex } from './latex.js';
import { toText } from './text.js';

export type SheetFormat = 'table' | 'markdown' | 'latex';

export interface SheetOptions {
  /** Only the table with this number, counted from 1. */
  table?: number | undefined;
  /** For LaTeX, the width in columns of a paper. Default: 1. */
  columns?: number | undefined;
  /** For LaTeX, the label of the first table. The second table gets LABEL-2, and so on. */
  label?: string | undefined;
}

export function latexColumns({ columns, label }: SheetOptions, format: string): Columns {
  if (format !== 'latex' && (columns ?? label) !== undefined)
    throw new InputError(
      `--${columns === undefined ? 'label' : 'columns'} applies to LaTeX. Add --format latex.`,
    );
  return Number(checkChoice(String(columns ?? 1), '--columns', ['1', '2'])) as Columns;
}

export function checkLabel(label: string): string {
  if (/^[\w:./@+-]+$/.test(label)) return label;
  throw new InputError(
    `--label cannot be ${JSON.stringify(label)}. Use letters, digits and - _ : . as in tab:rates.`,
  );
}

/** In a terminal, tables that share a note show it under the last of them. In a paper, each table stands alone. */
const withNotesOnce = (sheets: Sheet[]): Sheet[] =>
  sheets.map((sheet, at) => ({
    ...sheet,
    notes: sheet.notes.filter((note) => !sheets[at + 1]?.notes.includes(note)),
  }));

export function writeSheets(all: Sheet[], format: SheetFormat, options: SheetOptions = {}): string {
  const [columns, table, { label }] = [
    latexColumns(options, format),
    checkWhole(options.table, '--table'),
    options,
  ];
  if (table !== undefined && table > all.length)
    throw new InputError(
      `--table cannot be ${table}, because this command gives ${counted(all.length, 'table')}.`,
    );
  const sheets = table === undefined ? all : all.slice(table - 1, table);
  if (format === 'table') return withNotesOnce(sheets).map(toText).join('\n');
  if (format === 'markdown') return sheets.map(toMarkdown).join('\n');
  const labelOf = (at: number): string | undefined =>
    label === undefined ? undefined : checkLabel(label) + (at === 0 ? '' : `-${at + 1}`);
  return sheets.map((sheet, at) => toLatex(sheet, columns, labelOf(at))).join('\n');
}
