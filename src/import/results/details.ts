// Reads the columns of a table other than agent, problem and outcome. Columns that `results` lacks become extra
// columns.
import type { SqlType } from '../../core/columns.js';
import { snakeCase } from '../../core/snake-case.js';
import { type ExtraColumn, IMPORTED_DETAILS } from '../../schema/result-import.js';
import { faultIn } from '../files/fault.js';
import { faultAt, type Grid, isBlank, isUnnamed } from '../tables/grid.js';
import { NumberReader } from '../tables/numbers.js';
import type { ReadAttempt, ReadOptions } from './format.js';
import { outcomeOf } from './outcomes.js';
import type { Roles } from './roles.js';

type Detail = ReadAttempt[string];

const WANTED = {
  BOOLEAN: 'true or false',
  DOUBLE: 'a number',
  INTEGER: 'a whole number',
  BIGINT: 'a whole number',
};
const LIMITS = { INTEGER: 2 ** 31 - 1, BIGINT: Number.MAX_SAFE_INTEGER };

export class Details {
  readonly numbers: NumberReader;
  readonly extraColumns: (ExtraColumn & { at: number })[];
  readonly #known: { name: string; type: SqlType; at: number }[];

  /** `others` are the columns that no role has taken. */
  constructor(
    readonly grid: Grid,
    roles: Roles,
    others: number[],
    { decimal }: ReadOptions,
  ) {
    this.#known = Object.entries(IMPORTED_DETAILS).flatMap(([name, [type]]) =>
      (roles.get(name) ?? []).map((at) => ({ name, type, at })),
    );
    const numeric = this.#known.filter(({ type }) => type !== 'VARCHAR').map(({ at }) => at);
    const named = others.filter((at) => !isUnnamed(grid.header[at] as string));
    const mayBeNumeric = named.filter((at) =>
      grid.rows.every(
        (row) => isBlank(row[at] as string) || /^[^a-z]*\d[^a-z]*(e[+-]?\d+)?$/i.test(row[at] as string),
      ),
    );
    this.numbers = new NumberReader(
      grid,
      [...numeric, ...mayBeNumeric, ...(roles.get('trials') ?? [])],
      decimal,
    );
    this.extraColumns = named.map((at) => {
      const isNumber = (cells: string[], row: number): boolean =>
        isBlank(cells[at] as string) || this.numbers.read(row, at) !== undefined;
      return {
        at,
        name: snakeCase(grid.header[at] as string),
        type: mayBeNumeric.includes(at) && grid.rows.every(isNumber) ? 'DOUBLE' : 'VARCHAR',
      };
    });
    const twice = this.extraColumns.find(
      ({ name }, at, all) => all.findIndex((other) => other.name === name) !== at,
    );
    if (twice) throw faultIn(grid.file, `two columns are named "${twice.name}". Rename one.`);
  }

  value(row: number, at: number, type: SqlType): Detail {
    const cell = this.grid.rows[row]?.[at] as string;
    if (isBlank(cell)) return null;
    if (type !== 'BOOLEAN' && type !== 'DOUBLE' && type !== 'INTEGER' && type !== 'BIGINT') return cell;
    const value = type === 'BOOLEAN' ? outcomeOf(cell) : this.numbers.read(row, at, type !== 'DOUBLE');
    if (typeof value === 'boolean') return value;
    if (
      typeof value === 'number' &&
      type !== 'BOOLEAN' &&
      (type === 'DOUBLE' || (Number.isInteger(value) && value >= 0 && value <= LIMITS[type]))
    )
      return value;
    throw faultAt(
      this.grid,
      row,
      `${JSON.stringify(this.grid.header[at])} is ${JSON.stringify(cell.slice(0, 60))}, and must be ${WANTED[type]}. Correct it, or rename the column if it means something else.`,
    );
  }

  of(row: number): Record<string, Detail> {
    const details: Record<string, Detail> = {};
    for (const { name, type, at } of this.#known) details[name] = this.value(row, at, type);
    if (this.extraColumns.length)
      details.extra = JSON.stringify(
        Object.fromEntries(this.extraColumns.map(({ name, type, at }) => [name, this.value(row, at, type)])),
      );
    return details;
  }
}
