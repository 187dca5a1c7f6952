// Flags that the statistics and the figures share, and how their tables are printed.
import { InvalidArgumentError, Option } from 'commander';
import type { Sheet } from '../formats/sheets/sheet.js';
import { toNumber } from './flags.js';

export const studyFlags = (): Option[] => [
  new Option('--set <name>', 'only the attempts on this set'),
  new Option('--where <condition>', 'only the attempts for which this SQL condition on results holds'),
  new Option('--outcome <condition>', 'what counts as a success, such as solved_safely (default: solved)'),
  new Option('--errors <policy>', 'exclude (default), or fail to count errors as unsolved'),
  new Option('--flaky <policy>', 'include (default), or exclude to leave flaky problems out'),
];

/** A list that is split by the library, which knows where a comma belongs to SQL. */
export const listFlag = (flags: string, description: string): Option =>
  new Option(flags, description).argParser((value: string, earlier: string[] | true = []) => [
    ...(earlier === true ? [] : earlier),
    value,
  ]);

export const numbersFlag = (flags: string, description: string): Option =>
  new Option(flags, description).argParser((text: string) => text.split(',').map(toNumber));

/** A flag whose value was left out arrives as true. */
export const listOf = <T>(value: readonly T[] | true | undefined): readonly T[] | undefined =>
  value === true ? [] : value;

export const pairsFlag = (flags: string, description: string): Option =>
  new Option(flags, description).argParser((text: string, earlier: Record<string, string> = {}) => {
    const [, name, value] = /^\s*(\w+)\s*=(.+)$/s.exec(text) ?? [];
    if (!name || !value) throw new InvalidArgumentError('Write it as ROLE=HEADER.');
    return { ...earlier, [name === 'problem' ? 'problem_id' : name]: value };
  });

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
