// A table that was saved as JSON or Parquet, in any of the shapes that scripts and pandas give it.
import { isObject } from '../../core/collections.js';
import { faultIn } from '../files/fault.js';
import { type JsonRecord, WAS_NUMBER } from '../files/json.js';
import type { Grid } from './grid.js';

const MAX_CELLS = 50_000_000;

const isScalar = (value: unknown): boolean => typeof value !== 'object' || value === null;
const isText = (value: unknown): boolean => typeof value === 'string' && !value.startsWith(WAS_NUMBER);

function textOf(value: unknown): string {
  if (isScalar(value))
    return String(value ?? '')
      .replace(WAS_NUMBER, '')
      .trim();
  return JSON.stringify(value, (_key, part) =>
    typeof part === 'string' && !isText(part) ? Number(part.slice(1)) : part,
  );
}

/** The rows of a file that is one object. Undefined where that object is itself a row. */
function rowsIn(whole: Record<string, unknown>): unknown[] | undefined {
  const { columns, data, index } = whole;
  const parts = Object.entries(whole);
  if (Array.isArray(columns) && Array.isArray(data) && data.every(Array.isArray)) {
    const isLabelled = Array.isArray(index) && index.some(isText);
    return isLabelled
      ? [['', ...columns], ...data.map((row, at) => [index[at], ...row])]
      : [columns, ...data];
  }
  const lists = parts.map(([, part]) => part).filter((part) => Array.isArray(part) && part.some(isObject));
  if (lists.length === 1) return lists[0] as unknown[];
  const [[, first] = []] = parts;
  if (Array.isArray(first) && parts.every(([, part]) => Array.isArray(part) && part.length === first.length))
    return [
      parts.map(([name]) => name),
      ...first.map((_, at) => parts.map(([, part]) => (part as unknown[])[at])),
    ];
  if (!parts.every(([, part]) => isObject(part))) return undefined;
  const inner = parts as [string, Record<string, unknown>][];
  const labels = [...new Set(inner.flatMap(([, part]) => Object.keys(part)))];
  const isCounted = (names: string[]): boolean => names.every((name) => /^\d+$/.test(name));
  // By default, pandas writes row numbers as the inner keys. If a column holds names, we can drop those numbers.
  const hasNames = inner.some(([, part]) => Object.values(part).some(isText));
  if (hasNames && isCounted(labels))
    return labels.map((label) => Object.fromEntries(inner.map(([name, part]) => [name, part[label]])));
  if (hasNames && isCounted(inner.map(([name]) => name))) return inner.map(([, part]) => part);
  return [['', ...labels], ...inner.map(([name, part]) => [name, ...labels.map((label) => part[label])])];
}

export function gridOf(file: string, given: JsonRecord[], { trims = true } = {}): Grid {
  const [first] = given;
  const inside = given.length === 1 && isObject(first?.value) ? rowsIn(first.value) : undefined;
  const entries = inside?.map((value) => ({ value, line: first?.line ?? 1 })) ?? given;
  const [top] = entries;
  const isListed = Array.isArray(top?.value);
  const rows = isListed ? entries.slice(1) : entries;
  const names = new Set<string>();
  for (const { value, line } of rows) {
    if (
      isListed ? !Array.isArray(value) || value.length !== (top.value as unknown[]).length : !isObject(value)
    )
      throw faultIn(
        `${file}, line ${line}`,
        'this row does not have the same shape as the first row. Correct it, or remove it.',
      );
    if (!isListed) for (const name of Object.keys(value as object)) names.add(name);
  }
  const header = isListed ? (top.value as unknown[]).map(textOf) : [...names];
  if (header.length * rows.length > MAX_CELLS)
    throw faultIn(file, `as a table it has more than the limit of ${MAX_CELLS} cells. Split it.`);
  const cellsOf = (value: unknown): unknown[] =>
    isListed
      ? (value as unknown[])
      : header.map((name) =>
          Object.hasOwn(value as object, name) ? (value as Record<string, unknown>)[name] : null,
        );
  const cells = rows.map(({ value }) => [...cellsOf(value)]);
  // pandas writes a column of whole numbers as 1.0 and 2.0 once one of them has been missing.
  for (const at of header.keys()) {
    const isWhole = (cell: unknown): boolean =>
      cell === null || (!isText(cell) && /^-?\d+(\.0)?$/.test(textOf(cell)));
    if (cells.every((row) => isWhole(row[at])))
      for (const row of cells) row[at] = textOf(row[at]).replace(/\.0$/, '');
  }
  return {
    file,
    header,
    rows: cells.map((row) => row.map((cell) => (trims || !isText(cell) ? textOf(cell) : (cell as string)))),
    lines: rows.map(({ line }) => line),
    hasDecimalPoint: true,
  };
}
