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

function tabular({ columns, rows }: Sheet): string {
  const line = (cells: string[]): string =>
    `${cells.map((cell, at) => (columns[at]?.isNumeric ? number : escaped)(cell)).join(' & ')} \\\\`;
  return [
    `\\begin{tabular}{${columns.map(({ isNumeric }) => (isNumeric ? 'r' : 'l')).join('')}}`,
    '\\toprule',
    line(columns.map(({ head }) => head)),
    '\\midrule',
    ...rows.map(line),
    '\\bottomrule',
    '\\end{tabular}',
  ].join('\n');
}

/** LaTeX cannot break a tabular across pages, and the rows below the edge of the page would be lost. */
const ROWS_PER_PAGE = 40;

/** The table alone, without a float or a caption. A long table is split. Needs the package booktabs. */
export function toLatexTabulars(sheet: Sheet): string {
  const pages = Array.from({ length: Math.ceil(sheet.rows.length / ROWS_PER_PAGE) || 1 }, (_, page) =>
    tabular({ ...sheet, rows: sheet.rows.slice(page * ROWS_PER_PAGE, (page + 1) * ROWS_PER_PAGE) }),
  );
  return `${pages.join('\n\n')}\n`;
}

/** Needs the package booktabs. */
export function toLatex(sheet: Sheet): string {
  const { title, rows, notes } = sheet;
  const caption = `\\caption{${escaped([`${title}.`, ...notes].join(' '))}}`;
  return `${['\\begin{table}', '\\centering', '\\small', caption, ...(rows.length ? [tabular(sheet)] : []), '\\end{table}'].join('\n')}\n`;
}
