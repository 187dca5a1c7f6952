import type { Sheet } from '../../core/table.js';

/**
 * Replacements for characters that a backslash cannot escape. Some are TeX commands, some print as other characters in
 * TeX's default fonts, and some have a special meaning after \\.
 */
const SPELLINGS: Record<string, string> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  '"': '\\texttt{\\char34}',
  "'": '\\textquotesingle{}',
  '`': '\\textasciigrave{}',
  '[': '{[}',
  ']': '{]}',
  '*': '{*}',
  '–': '--',
  '×': '$\\times$',
};

const escaped = (text: string): string =>
  text.replace(
    /[{}$&#_%]|-(?=-)|[\\~^<>|"'`[\]*–×]|\p{Cc}/gu,
    (character) =>
      SPELLINGS[character] ??
      (character === '-' ? '-{}' : /\p{Cc}/u.test(character) ? ' ' : `\\${character}`),
  );

/** A hyphen is too short for a minus sign. */
const number = (text: string): string => escaped(text).replace(/(?<![\w-])-(?=\d)/g, '$$-$$');

/** Needs the package booktabs. */
export function toLatex({ title, columns, rows, notes }: Sheet): string {
  const line = (cells: string[]): string =>
    `${cells.map((cell, at) => (columns[at]?.isNumeric ? number : escaped)(cell)).join(' & ')} \\\\`;
  const tabular = [
    `\\begin{tabular}{${columns.map(({ isNumeric }) => (isNumeric ? 'r' : 'l')).join('')}}`,
    '\\toprule',
    line(columns.map(({ head }) => head)),
    '\\midrule',
    ...rows.map(line),
    '\\bottomrule',
    '\\end{tabular}',
  ];
  const caption = `\\caption{${escaped([`${title}.`, ...notes].join(' '))}}`;
  return `${['\\begin{table}', '\\centering', '\\small', caption, ...(rows.length ? tabular : []), '\\end{table}'].join('\n')}\n`;
}
