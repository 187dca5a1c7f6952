// Tables as LaTeX that fits a column and a page. It needs the package booktabs, and no other.
import { groupBy } from '../../core/collections.js';
import type { Sheet } from '../../core/table.js';
import { forReaders } from '../wording.js';
import { wrapBy } from '../wrap.js';
import { GAP, INDENT, naturalWidth, type Part, partsOf, type Row } from './latex-layout.js';
import { breakable, escaped, typesettable, typesetWidth } from './latex-text.js';
import { NONE } from './sheet.js';

/** In points. These are the narrowest column and the narrowest page of the usual styles of papers. */
const WIDTHS = { 1: 218, 2: 395 };
export type Columns = keyof typeof WIDTHS;

/** The widths are computed for this size, so it does not follow the size of the paper's text. */
const STYLE = `\\fontsize{8}{9.5}\\selectfont\\setlength{\\tabcolsep}{${GAP / 2}pt}`;
const INDENTED = `\\hspace*{${INDENT}pt}`;

/** LaTeX cannot break a tabular or a float across pages, and the rows below the edge of the page would be lost. */
const LINES_PER_FLOAT = 52;
const LINES_PER_TABULAR = 40;
/** The rules of a tabular, and the space after it, counted in lines. */
const RULES = 3;
/** LaTeX stops if more than about 50 floats wait for a page. */
const MOST_WAITING = 12;
const LONGEST_CAPTION = 800;

/** A tabular or a paragraph, with its height in lines. */
interface Block {
  source: string;
  lines: number;
}

/** A cell with several lines continues in the rows below it. A heading with fewer lines than the others stands low. */
function linesOf(cells: string[][], areNumeric: boolean[], isHead = false): string[] {
  const length = Math.max(1, ...cells.map((lines) => lines.length));
  return Array.from({ length }, (_, line) => {
    const texts = cells.map((lines, at) => {
      const text = escaped(lines[isHead ? line - length + lines.length : line] ?? '');
      return text && line > 0 && !isHead && !areNumeric[at] ? INDENTED + text : text;
    });
    return `${texts.join(' & ')} \\\\`;
  });
}

function rowLines({ cells, above }: Row, areNumeric: boolean[]): string[] {
  if (!above) return linesOf(cells, areNumeric);
  const { from, lines } = above;
  const span = `${'& '.repeat(from)}\\multicolumn{${cells.length - from}}{${from === 0 ? '@{}' : ''}l@{}}`;
  const names = lines.map((line, at) => `${span}{${at > 0 ? INDENTED : ''}${escaped(line)}} \\\\`);
  return [...names, ...linesOf(cells, areNumeric)];
}

/** The first tabular gets at most `first` lines, and each later one at most `most`. */
function tabularsOf({ areNumeric, heads, rows }: Part, first: number, most: number): Block[] {
  const head = linesOf(heads, areNumeric, true);
  const pages: string[][] = [[]];
  const room = (): number => Math.max(5, (pages.length === 1 ? first : most) - head.length - RULES);
  for (const lines of rows.map((row) => rowLines(row, areNumeric))) {
    // The lines of a row stay together, unless the row is higher than a page.
    for (const piece of lines.length > room() ? lines.map((line) => [line]) : [lines]) {
      if ((pages.at(-1) as string[]).length + piece.length > room()) pages.push([]);
      pages.at(-1)?.push(...piece);
    }
  }
  const begin = `\\begin{tabular}{@{}${areNumeric.map((isNumeric) => (isNumeric ? 'r' : 'l')).join('')}@{}}`;
  return pages.map((page) => ({
    source: [begin, '\\toprule', ...head, '\\midrule', ...page, '\\bottomrule', '\\end{tabular}'].join('\n'),
    lines: head.length + page.length + RULES,
  }));
}

/** The table alone, without a float or a caption. A long or wide table becomes several tabulars. */
export function toLatexTabulars(sheet: Sheet, columns: Columns = 1): string {
  const most = LINES_PER_TABULAR + 1 + RULES;
  // A table that fits even in large type keeps the type of the text around it.
  const isPlain = 1.4 * naturalWidth(sheet) + 5 * sheet.columns.length + 18 <= WIDTHS[columns];
  const tabulars = partsOf(sheet, WIDTHS[columns]).flatMap((part) => tabularsOf(part, most, most));
  return `${tabulars.map(({ source }) => (isPlain ? source : `\\noindent{${STYLE}%\n${source}}`)).join('\n\n')}\n`;
}

/** Writes "3.1% to 32.8%" as "3.1–32.8%", and moves each column that is the same in all rows into the notes. */
function condensed(sheet: Sheet): Sheet {
  const { columns, rows, notes } = sheet;
  const isSame = ({ head, isNumeric }: Sheet['columns'][number], at: number): boolean =>
    isNumeric &&
    /^[a-z]|^95% by/i.test(head) &&
    rows.every((row) => row[at] === rows[0]?.[at]) &&
    (rows[0]?.[at] === NONE || /^(Flagged|Errors|Flaky|Problems|Observed|Folds)$/.test(head));
  const same = columns.flatMap((column, at) =>
    isSame(column, at) ? { head: column.head, value: rows[0]?.[at] } : [],
  );
  const values = [...groupBy(same, ({ value }) => value)].map(([value, own]) => {
    const heads = new Intl.ListFormat('en-GB').format(own.map(({ head }) => head));
    if (value === NONE) return `The ${own.length > 1 ? `columns ${heads} are` : `column ${heads} is`} empty.`;
    return `${heads} ${own.length > 1 ? 'are' : 'is'} always ${value}.`;
  });
  const kept = [...columns.entries()].filter(([at, column]) => !isSame(column, at));
  // A dash beside a minus sign would be hard to read, so a column with a negative number keeps the word "to".
  const isShortened = kept.map(
    ([at, { isNumeric }]) => isNumeric && !rows.some((row) => /[-+]/.test(row[at] ?? '')),
  );
  const short = (cell: string): string => cell.replace(/^([\d.,]+)%? to ([\d.,]+%?)$/, '$1–$2');
  return {
    ...sheet,
    columns: kept.map(([, column]) => column),
    rows: rows.map((row) => kept.map(([at], place) => (isShortened[place] ? short : String)(row[at] ?? ''))),
    notes: [...values, ...notes],
  };
}

/** Notes that are too long for a caption. */
function paragraphsOf(text: string, width: number): Block[] {
  const lines = wrapBy(typesettable(text), (line) => typesetWidth(line) <= width);
  return [...groupBy(lines.entries(), ([at]) => Math.floor(at / LINES_PER_TABULAR)).values()].map((own) => ({
    source: `\\parbox{\\linewidth}{\\raggedright ${own.map(([, line]) => escaped(line)).join('\\\\\n')}}`,
    lines: own.length + 1,
  }));
}

export function latexCaption(text: string, label?: string): string {
  const curled = text
    .replace(/(?<=[a-z])'(?=s )/g, '’')
    .replace(/(?<=^|[ (])"([^"]+)"(?=$|[ ,.:)])/g, '“$1”');
  return `\\caption{${breakable(curled)}}${label === undefined ? '' : `\n\\label{${label}}`}`;
}

/** One float, or several with the same number if the table is too high for a page. */
export function toLatex(given: Sheet, columns: Columns = 1, label?: string): string {
  const width = WIDTHS[columns];
  const sheet = given.rows.length && naturalWidth(given) > width ? condensed(given) : given;
  const [title, notes] = [sheet.title, forReaders(sheet.notes.join(' '))];
  const hasLongNotes = notes.length > LONGEST_CAPTION;
  const caption = `${title}. ${hasLongNotes ? 'Notes follow the table.' : notes}`.trim();
  const continued = `${title} (continued).`;
  // A caption has larger type than the table, both along a line and between lines.
  const roomUnder = (text: string): number =>
    LINES_PER_FLOAT - 1.45 * Math.ceil((1.35 * typesetWidth(typesettable(text)) + 50) / width) - 1;
  const blocks = [
    ...(sheet.rows.length ? partsOf(sheet, width) : []).flatMap((part, at) =>
      tabularsOf(part, roomUnder(at === 0 ? caption : continued), roomUnder(continued)),
    ),
    ...(hasLongNotes ? paragraphsOf(notes, width) : []),
  ];
  const floats = [{ room: roomUnder(caption), sources: [] as string[] }];
  for (const { source, lines } of blocks) {
    const last = floats.at(-1) as (typeof floats)[number];
    if (lines > last.room && last.sources.length > 0)
      floats.push({ room: roomUnder(continued) - lines, sources: [source] });
    else Object.assign(last, { room: last.room - lines, sources: [...last.sources, source] });
  }
  const environment = columns === 1 ? 'table' : 'table*';
  const written = floats.map(({ sources }, at) => [
    ...(at > 0 && at % MOST_WAITING === 0 ? ['\\clearpage'] : []),
    `\\begin{${environment}}`,
    '\\centering',
    at === 0 ? latexCaption(caption, label) : `\\addtocounter{table}{-1}\n${latexCaption(continued)}`,
    ...(sources.length ? [`\\smallskip${STYLE}`, sources.join('\n\\par\\medskip\n')] : []),
    `\\end{${environment}}`,
  ]);
  return `${written.flat().join('\n')}\n`;
}
