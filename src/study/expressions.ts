// SQL expressions that a user gives in flags, such as --by and --where.
import { groupBy } from '../core/collections.js';
import { InputError, messageOf } from '../core/errors.js';
import { type Connection, sqlName } from '../db/connection.js';
import { rowsOf } from '../db/read.js';

export interface Expression {
  /** As the user wrote it. */
  name: string;
  sql: string;
  kind: 'number' | 'boolean' | 'text';
}

/** A table or view, with each column's SQL type. */
export interface Relation {
  index: Connection;
  name: string;
  columns: Map<string, string>;
  /** Columns that must not be used, each with the reason. */
  barred?: Record<string, string>;
}

export function kindOf(type: string): Expression['kind'] {
  if (type === 'BOOLEAN') return 'boolean';
  return /^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|DOUBLE|FLOAT|DECIMAL\(.*\))$/.test(type) ? 'number' : 'text';
}

export async function describe(index: Connection, name: string): Promise<Relation> {
  const rows = await rowsOf<{ column_name: string; column_type: string }>(index, `DESCRIBE FROM ${name}`);
  return { index, name, columns: new Map(rows.map((row) => [row.column_name, row.column_type])) };
}

/** Splits at the commas that are outside brackets and quotes. */
export function splitList(lists: readonly string[]): string[] {
  const items = lists.flatMap((list) => {
    const parts = [''];
    let depth = 0;
    for (const [token] of list.matchAll(/'[^']*'|"[^"]*"|./gs)) {
      depth += Number('([{'.includes(token)) - Number(')]}'.includes(token));
      if (token === ',' && depth === 0) parts.push('');
      else parts[parts.length - 1] += token;
    }
    return parts;
  });
  return [...new Set(items.map((item) => item.trim()).filter(Boolean))];
}

export function checkAllowed(barred: Relation['barred'], text: string, flag: string): void {
  for (const [name, why] of Object.entries(barred ?? {}))
    if (new RegExp(`\\b${name}\\b`, 'i').test(text))
      throw new InputError(`${flag} cannot use ${name}. ${why}`);
}

const QUALIFIED = /"?\b(results|problems|functions)"?\s*\.\s*(?:"([^"]+)"|([\p{L}\p{N}_]+))/giu;

/**
 * Our queries do not call their rows `results`, so a column such as results.function_id gets a one-row table of that name
 * around it. Removing the qualifier would not do, because a subquery may have a column with the same name.
 */
function withQualifiers({ columns }: Relation, text: string): string {
  // failing_tests has another meaning in `functions` than in the views of problems.
  const isKnown = (view: string): boolean => view !== 'functions' || !columns.has('n_corruptions');
  const found = [...text.matchAll(QUALIFIED)]
    .map(([, view = '', quoted, bare]) => ({
      view: view.toLowerCase(),
      column: (quoted ?? bare ?? '').toLowerCase(),
    }))
    .filter(({ view, column }) => isKnown(view) && columns.has(column));
  // The line break is needed if the text ends with a SQL comment.
  return [...groupBy(found, ({ view }) => view)].reduce(
    (sql, [view, own]) =>
      `(SELECT ${sql} FROM (SELECT ${[...new Set(own.map(({ column }) => sqlName(column)))].join(', ')}) ${view})`,
    `(${text}\n)`,
  );
}

function causeOf(error: unknown): string {
  const [cause = ''] = messageOf(error)
    .replace(/^Failed to extract statements: /, '')
    .split(/\s*\nLINE \d/);
  const [, table] = /Referenced table "(.*?)" not found/.exec(cause) ?? [];
  if (table === undefined) return cause.replace(/^Binder Error: /, '');
  return `The column that it takes from ${table} is not known here. Check its spelling, or write its name without "${table}.". To read another view, use a subquery.`;
}

/** Runs the expression once on every row, so that any error is reported here, where we can name its flag. */
export async function expressionIn(relation: Relation, text: string, flag: string): Promise<Expression> {
  checkAllowed(relation.barred, text, flag);
  const column = [text, text.toLowerCase().replace(/^(results|problems)\./, '')].find((name) =>
    relation.columns.has(name),
  );
  if (column) return { name: column, sql: sqlName(column), kind: kindOf(relation.columns.get(column) ?? '') };
  const sql = withQualifiers(relation, text);
  try {
    const query = `SELECT typeof(any_value(${sql})) AS type, count(${sql}) FROM (FROM ${relation.name})`;
    if ((await relation.index.extractStatements(query)).count !== 1)
      throw new Error('It contains several statements.');
    const [row] = await rowsOf<{ type: string }>(relation.index, query);
    return { name: text, sql, kind: kindOf(row?.type ?? '') };
  } catch (error) {
    throw new InputError(
      `${flag} cannot use ${JSON.stringify(text)}. ${causeOf(error)}\nGive a column or one SQL expression. "breakpoint sql schema" lists the columns.`,
    );
  }
}

export async function expressionsIn(
  relation: Relation,
  lists: readonly string[],
  flag: string,
): Promise<Expression[]> {
  const found: Expression[] = [];
  for (const text of splitList(lists)) found.push(await expressionIn(relation, text, flag));
  return found;
}

/** The expression as a number, which is NULL where it is not finite. */
export function asNumber({ name, sql, kind }: Expression): string {
  if (kind === 'text')
    throw new InputError(
      `${name} is text or a date, and a number is needed here. Name a numeric column, or an expression such as year(changed_on).`,
    );
  return `CASE WHEN isfinite(${sql}::DOUBLE) THEN ${sql}::DOUBLE END`;
}

export function asCondition({ name, sql, kind }: Expression, flag: string): string {
  if (kind === 'boolean') return sql;
  throw new InputError(
    `${flag} needs a condition that is true or false, and ${JSON.stringify(name)} is not one.`,
  );
}
