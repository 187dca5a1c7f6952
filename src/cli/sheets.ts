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

export async function sheetsAsText(sheets: Sheet[], format: SheetFormat = 'table'): Promise<string> {
  return sheets.map(await WRITERS[format]()).join('\n');
}
