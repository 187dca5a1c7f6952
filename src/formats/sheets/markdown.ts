import type { Sheet } from './sheet.js';

const escaped = (text: string): string => text.replace(/[\\`*_[\]<>|&~$#]/g, '\\$&').replace(/\p{Cc}/gu, ' ');
const line = (cells: string[]): string => `| ${cells.join(' | ')} |\n`;

export function toMarkdown({ title, columns, rows, notes }: Sheet): string {
  const table = [
    columns.map(({ head }) => escaped(head)),
    columns.map(({ isNumeric }) => (isNumeric ? '---:' : '---')),
    ...rows.map((cells) => cells.map(escaped)),
  ];
  return [
    `**${escaped(title)}**\n`,
    ...(rows.length ? [table.map(line).join('')] : []),
    ...notes.map((note) => `${escaped(note)}\n`),
  ].join('\n');
}
