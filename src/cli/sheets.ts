// How the statistics' tables are printed.
import { Option } from 'commander';
import type { Sheet } from '../core/table.js';

const WRITERS = {
  table: async () => (await import('../figures/tables/text.js')).toText,
  markdown: async () => (await import('../core/markdown.js')).toMarkdown,
  latex: async () => (await import('../figures/tables/latex.js')).toLatex,
};

export type SheetFormat = keyof typeof WRITERS;

export const formatFlag = (...more: string[]): Option =>
  new Option('--format <format>', 'How to print the tables. Default: `table`.').choices([
    ...Object.keys(WRITERS),
    ...more,
  ]);

/** In a terminal, tables that share a note show it under the last of them. In a paper, each table stands alone. */
const withNotesOnce = (sheets: Sheet[]): Sheet[] =>
  sheets.map((sheet, at) => ({
    ...sheet,
    notes: sheet.notes.filter((note) => !sheets[at + 1]?.notes.includes(note)),
  }));

export async function sheetsAsText(sheets: Sheet[], format: SheetFormat = 'table'): Promise<string> {
  return (format === 'table' ? withNotesOnce(sheets) : sheets).map(await WRITERS[format]()).join('\n');
}
