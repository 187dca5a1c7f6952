import { FUNCTION_IDENTITY, FUNCTION_METRICS } from '../../core/analysis-tables.js';
import type { Column } from '../../core/columns.js';

/** A column's SQL expression and its comment. */
export type ViewColumn = readonly [expression: string, comment: string];
export type ViewColumns = Record<string, ViewColumn>;

/** A public view. A column cannot be declared without its comment. */
export interface View {
  name: string;
  comment: string;
  /** Common table expressions, without the word WITH. */
  with?: string;
  columns: ViewColumns;
  /** Everything after the word FROM. */
  from: string;
}

export function selectOf(view: View): string {
  const columns = Object.entries(view.columns).map(([name, [expression]]) =>
    expression === name || expression.endsWith(`.${name}`) ? expression : `${expression} AS "${name}"`,
  );
  return `${view.with ? `WITH ${view.with}\n` : ''}SELECT\n  ${columns.join(',\n  ')}\nFROM ${view.from}`;
}

/** Stored columns, passed through from the table called `alias`. */
export function stored(alias: string, columns: readonly Column[]): ViewColumns {
  return Object.fromEntries(columns.map(({ name, comment }) => [name, [`${alias}.${name}`, comment]]));
}

/** Another view's columns, passed through from `alias`. */
export function passed(alias: string, columns: ViewColumns, note = ''): ViewColumns {
  return Object.fromEntries(
    Object.entries(columns).map(([name, [, comment]]) => [name, [`${alias}.${name}`, `${comment}${note}`]]),
  );
}

export const repoColumn = (expression = 'r.name'): ViewColumn => [expression, "The repository's name"];

export const functionColumns = (alias: string): ViewColumns =>
  stored(alias, [...FUNCTION_IDENTITY, ...FUNCTION_METRICS]);
