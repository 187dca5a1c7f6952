// Markdown tables, and the code blocks that we send to a model or read from its reply.
import type { Sheet } from './table.js';

/** A code block. Its fence (the row of backticks) is longer than any fence inside the text. */
export function fenced(text: string, language = ''): string {
  const fence = '`'.repeat(Math.max(2, ...(text.match(/`{3,}/g) ?? []).map(({ length }) => length)) + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

/** Removes the Markdown fence around code, if there is one. */
export const unfenced = (given: string): string =>
  /^\s*```\w*\r?\n([\s\S]*)\n\s*```\s*$/.exec(given)?.[1] ?? given;

const escaped = (text: string): string => text.replace(/[\\`*_[\]<>|&~$#]/g, '\\$&').replace(/\p{Cc}/gu, ' ');
const line = (cells: string[]): string => `| ${cells.join(' | ')} |\n`;

/** The table alone, without its title and notes. */
export function toMarkdownTable({ columns, rows }: Sheet): string {
  const table = [
    columns.map(({ head }) => escaped(head)),
    columns.map(({ isNumeric }) => (isNumeric ? '---:' : '---')),
    ...rows.map((cells) => cells.map(escaped)),
  ];
  return table.map(line).join('');
}

export function toMarkdown(sheet: Sheet): string {
  const { title, rows, notes } = sheet;
  return [
    `**${escaped(title)}**\n`,
    ...(rows.length ? [toMarkdownTable(sheet)] : []),
    ...notes.map((note) => `${escaped(note)}\n`),
  ].join('\n');
}
