// Reads CSV, TSV and similar files, as spreadsheets and scripts write them.
import { CsvError, parse } from 'csv-parse/sync';
import { counted } from '../../core/wording.js';
import { faultIn } from '../files/fault.js';
import type { Grid } from './grid.js';

const DELIMITERS = [',', ';', '\t', '|'];
/** The header is looked for in this many records. */
const SAMPLE_RECORDS = 60;

/** Removes the leading apostrophe that our exports and spreadsheets add to stop text from running as a formula. */
const unguarded = (text: string): string => text.replace(/^'(?=[=+\-@])/, '');
const cleaned = (cell: string): string => unguarded(cell.trim());

/** Spaces around quotes are allowed, unless that would turn a quote inside a cell into an error. */
function split(text: string, delimiter: string, to = -1): string[][] {
  const ltrim = delimiter !== '\t' && text.includes(`${delimiter} "`);
  const options = { delimiter, record_delimiter: '\n', relax_column_count: true, relax_quotes: true, to };
  return parse(text, { ...options, ltrim }) as string[][];
}

const widthOf = (cells: string[]): number => cells.findLastIndex((cell) => cell.trim() !== '') + 1;

/** Scores a delimiter by how many rows have the most common number of cells. Rows with one cell do not count. */
function fitOf(sample: string[][]): number {
  const counts = new Map<number, number>();
  for (const cells of sample)
    if (widthOf(cells) > 1) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
  return Math.max(0, ...[...counts].map(([length, rows]) => rows + length / 1e6));
}

function sampleOf(text: string, delimiter: string): string[][] {
  try {
    return split(text.slice(0, 2 ** 22), delimiter, SAMPLE_RECORDS);
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    // The error is reported later, when the whole file is parsed.
    return text.split('\n', SAMPLE_RECORDS).map((line) => line.split(delimiter));
  }
}

/** The first row that fills (almost) all columns. This skips title rows, which fill only one or two cells. */
function fullRow(sample: string[][]): number {
  const filled = sample.map((cells) => cells.filter((cell) => cell.trim() !== '').length);
  const most = Math.max(...filled);
  return filled.findIndex((count, at) => count >= most - 1 && widthOf(sample[at] ?? []) > 1);
}

function toGrid(
  file: string,
  records: string[][],
  start: number,
  delimiter: string,
  isVerbatim?: (header: string) => boolean,
): Grid {
  const header = (records[start] ?? []).map(cleaned);
  const grid: Grid = { file, header, rows: [], lines: [], hasDecimalPoint: delimiter === ',' };
  const named = widthOf(header);
  const verbatim = header.map((name) => isVerbatim?.(name));
  let line = 1;
  records.forEach((record, at) => {
    const own = line;
    line += 1;
    for (const cell of record) if (cell.includes('\n')) line += cell.split('\n').length - 1;
    if (at <= start) return;
    const cells = record.map(cleaned);
    const width = widthOf(cells);
    // Files that were joined end to end repeat their header.
    if (width === 0 || cells.every((cell, column) => cell === (header[column] ?? ''))) return;
    if (width > named || cells.length < named)
      throw faultIn(
        `${file}, line ${own}`,
        `it has ${counted(width > named ? width : cells.length, 'cell')}, and the header has ${named}. Quote any text that holds ${JSON.stringify(delimiter)}, and remove lines that are not rows.`,
      );
    cells.length = named;
    for (let column = 0; isVerbatim && column < named; column++)
      if (verbatim[column]) cells[column] = unguarded(record[column] as string);
    grid.rows.push(cells);
    grid.lines.push(own);
  });
  header.length = named;
  return grid;
}

/**
 * `isHeader` recognises a header by its column names. If no row matches, the first full row is the header. The cells
 * of a column that `isVerbatim` accepts are not trimmed.
 */
export function readDelimited(
  file: string,
  text: string,
  isHeader: (cells: string[]) => boolean,
  isVerbatim?: (header: string) => boolean,
): Grid {
  const declared = /^"?sep=(.)"?\n/i.exec(text)?.[1];
  const body = declared ? text.slice(text.indexOf('\n')) : text;
  const [best] = (declared ? [declared] : DELIMITERS)
    .map((delimiter) => {
      const sample = sampleOf(body, delimiter);
      return { delimiter, sample, named: sample.findIndex(isHeader), fit: fitOf(sample) };
    })
    .sort((a, b) => Number(b.named >= 0) - Number(a.named >= 0) || b.fit - a.fit);
  if (!best || best.fit === 0)
    throw faultIn(
      file,
      text.trim()
        ? 'it is not a table. No line has cells separated by commas, semicolons, tabs or "|".'
        : 'it is empty.',
    );
  const start = best.named >= 0 ? best.named : fullRow(best.sample);
  try {
    return toGrid(file, split(body, best.delimiter), start, best.delimiter, isVerbatim);
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    if (error.code !== 'CSV_QUOTE_NOT_CLOSED') throw faultIn(file, `${error.message}.`);
    throw faultIn(
      `${file}, line ${Number(error.records) + 1} or soon after`,
      'a quote is opened and never closed. Add the closing quote. If the quote is part of the text, write it twice.',
    );
  }
}
