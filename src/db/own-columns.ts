// Adds the user's own columns to the views. Their values are copied into one table for each view, so that a query
// needs only one more join. A workspace without such columns keeps its views as they are.
import { BUILT_IN_COLUMNS, SET_COLUMNS } from '../schema/column-names.js';
import { commonType, type OwnColumn, type OwnSubject } from '../schema/own-column.js';
import { VIEWS } from '../schema/subjects.js';
import { selectOf } from '../schema/view.js';
import { appendRows } from './append.js';
import { type Connection, sqlName } from './connection.js';
import { type ShownColumn, valueTables } from './own-values.js';
import { createView } from './schema.js';

/** The records that can change a value, or add a row that needs one. */
const KINDS = ['feature_import', 'repo', 'analysis', 'set', 'dataset', 'task_import', 'result_import'];

/** A column gets the prefix own_ if its name is taken by a built-in column, or by a column of another type. */
async function columnsToShow(connection: Connection): Promise<ShownColumn[]> {
  const rows = async <Row>(sql: string): Promise<Row[]> =>
    (await (await connection.run(sql)).getRowObjectsJS()) as Row[];
  const shown = new Map<string, ShownColumn>();
  for (const column of await rows<ShownColumn>('FROM stored.current_features ORDER BY name')) {
    let { name } = column;
    while (BUILT_IN_COLUMNS.has(name) || shown.has(name)) name = `own_${name}`;
    shown.set(name, { ...column, name, frozen: [] });
  }
  for (const stored of await rows<OwnColumn & { set_name: string }>(
    'SELECT c.* FROM stored.frozen_columns c JOIN stored.sets s ON s.name = c.set_name ORDER BY created_at, set_name, c.name',
  )) {
    const fits = (other?: ShownColumn): boolean =>
      !other || (other.subject !== 'agents' && commonType(other.type, stored.type) !== undefined);
    let { name } = stored;
    while (SET_COLUMNS.has(name) || !fits(shown.get(name))) name = `own_${name}`;
    const source = `the set ${stored.set_name}`;
    const column = shown.get(name) ?? { name, type: stored.type, subject: 'problems', source, frozen: [] };
    const type = commonType(column.type, stored.type) ?? column.type;
    shown.set(name, { ...column, type, frozen: [...column.frozen, stored] });
  }
  return [...shown.values()];
}

const OF_PROBLEM = 'stored.own_of_problems p ON p."#set" = v.set_name AND p."#id" = v.problem_id';
const OF_AGENT = 'stored.own_of_agents a ON a."#id" = v.agent';

/** For each view, the subjects whose columns it gets, each with the alias of its table, and the joins to those tables. */
const EXTENDED: Record<string, [Partial<Record<OwnSubject, string>>, ...joins: string[]]> = {
  functions: [{ functions: 'f' }, 'stored.own_of_functions f ON f."#id" = v.function_id'],
  set_members: [
    { functions: 'm', problems: 'm' },
    'stored.own_of_members m ON m."#set" = v.set_name AND m."#id" = coalesce(v.problem_id, v.function_id)',
  ],
  problems: [{ functions: 'p', problems: 'p' }, OF_PROBLEM],
  results: [{ functions: 'p', problems: 'p', agents: 'a' }, OF_PROBLEM, OF_AGENT],
  runs: [{ agents: 'a' }, OF_AGENT],
};

/** `kinds` are the kinds of the records that were just added to the index. */
export async function addOwnColumns(connection: Connection, kinds: ReadonlySet<string>): Promise<void> {
  const all = KINDS.some((kind) => kinds.has(kind)) ? await columnsToShow(connection) : [];
  if (all.length === 0) return;
  await connection.run('DELETE FROM stored.own_columns');
  await appendRows(connection, 'stored', 'own_columns', all);
  for (const [table, sql] of Object.entries(valueTables(all)))
    await connection.run(`CREATE OR REPLACE TABLE stored.${table} AS ${sql}`);
  for (const view of VIEWS) {
    const [aliases = {}, ...joins] = EXTENDED[view.name] ?? [];
    const added = all.filter(({ subject }) => subject in aliases);
    if (joins.length === 0) continue;
    const values = added.map(({ name, subject }) => `${aliases[subject]}.${sqlName(name)}`);
    const select = `SELECT v.*, ${values.join(', ')} FROM (${selectOf(view)}) v LEFT JOIN ${joins.join(' LEFT JOIN ')}`;
    const comments = added.map(({ name, source }) => [name, [name, `Your own column, from ${source}`]]);
    const columns = { ...view.columns, ...Object.fromEntries(comments) };
    await connection.run(createView({ ...view, columns }, added.length ? select : undefined).join(';\n'));
  }
}
