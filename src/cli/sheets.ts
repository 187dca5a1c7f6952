// How the statistics' tables are printed.
import { Option } from 'commander';
import type { Sheet } from '../formats/sheets/sheet.js';

const WRITERS = {
  table: async () => (await import('../formats/sheets/text.js')).toText,
  markdown: async () => (await import('../formats/sheets/markdown.js')).toMarkdown,
  latex: async () => (await import('../formats/sheets/latex.js')).toLatex,
};

export type SheetFormat = keyof typeof WRITERS;

export const formatFlag = (...more: string[]): Option =>
  new Option('--format <format>', '(default: table)').choices([...Object.keys(WRITERS), ...more]);

export async function sheetsAsText(sheets: Sheet[], format: SheetFormat = 'table'): Promise<string> {
  return sheets.map(await WRITERS[format]()).join('\n');
}
