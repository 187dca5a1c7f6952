// Reads numbers in different regional formats. Whether the comma in 1,234 is decimal is decided once per table.
import { faultAt, type Grid } from './grid.js';

export type DecimalMark = '.' | ',';

const FORMS: Record<DecimalMark, RegExp> = {
  '.': /^[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i,
  ',': /^[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d*)?|,\d+)(?:e[+-]?\d+)?$/i,
};

function valueWith(cell: string, mark: DecimalMark): number | undefined {
  if (/^\d{1,15}$/.test(cell)) return Number(cell);
  const bare = cell.replace(/^(?:US)?\$\s*|\s*(?:\$|USD|%)$|(?<=\d)[\s'’](?=\d{3}\b)/g, '').replace('−', '-');
  if (!FORMS[mark].test(bare)) return undefined;
  const value = Number(mark === '.' ? bare.replaceAll(',', '') : bare.replaceAll('.', '').replace(',', '.'));
  return Number.isFinite(value) ? value / (cell.endsWith('%') ? 100 : 1) : undefined;
}

/** Reads the numeric cells of one table. */
export class NumberReader {
  readonly #mark: DecimalMark | undefined;
  readonly #isGiven: boolean;

  constructor(
    readonly grid: Grid,
    columns: readonly number[],
    given?: DecimalMark,
  ) {
    const shown = new Set<DecimalMark>();
    for (const column of given ? [] : columns) {
      for (const row of grid.rows) {
        const cell = row[column] as string;
        if (!/[.,]/.test(cell)) continue;
        const [point, comma] = [valueWith(cell, '.'), valueWith(cell, ',')];
        if ((point === undefined) !== (comma === undefined)) shown.add(point === undefined ? ',' : '.');
      }
    }
    this.#isGiven = given !== undefined;
    this.#mark = given ?? (shown.size === 1 ? [...shown][0] : undefined);
  }

  /** Returns undefined if the cell is not a number. */
  read(row: number, column: number, isWhole = false): number | undefined {
    const cell = this.grid.rows[row]?.[column] as string;
    const [point, comma] = [valueWith(cell, '.'), valueWith(cell, ',')];
    // If the point is known to be decimal, text such as "3,7" in another column must not turn 1.234 into 1234.
    if (!this.#isGiven && this.grid.hasDecimalPoint && point !== undefined && !cell.includes(','))
      return point;
    if (this.#mark) return this.#mark === '.' ? point : comma;
    if (point === undefined || comma === undefined || point === comma) return point ?? comma;
    if (isWhole && Number.isInteger(point) !== Number.isInteger(comma))
      return Number.isInteger(point) ? point : comma;
    throw faultAt(
      this.grid,
      row,
      `${this.grid.header[column]} is "${cell}", which could be ${point} or ${comma}. Pass --decimal . or --decimal , to say which character is the decimal mark.`,
    );
  }
}
