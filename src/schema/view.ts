// The views that users query.
import type { Column, Columns } from '../core/columns.js';

/** A column's SQL expression and its comment. */
export type ViewColumn = readonly [expression: string, comment: string];
export type ViewColumns<Name extends string = string> = Record<Name, ViewColumn>;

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

/** Selects the columns that have a comment from the table or view `alias`. `note` is added to each comment. */
export function shown<Name extends string>(
  alias: string,
  columns: Columns<Name> | ViewColumns<Name>,
  note = '',
): ViewColumns<Name> {
  const commented = Object.entries<Column | ViewColumn>(columns).filter(([, [, comment]]) => comment);
  const passed = commented.map(([name, [, comment]]) => [name, [`${alias}.${name}`, `${comment}${note}`]]);
  return Object.fromEntries(passed);
}

export const repoColumn = (expression = 'r.name'): ViewColumn => [expression, "The repository's name"];
