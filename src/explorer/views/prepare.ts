// Tables that the page's views share for one snapshot. They are copies, because the public SQL views rank every
// function and join every attempt each time they are read.
import type { Snapshot } from '../../db/explorer/snapshot.js';
import { ownColumnsOf } from '../../db/read.js';
import type { OwnColumn } from '../../schema/own-column.js';
import type { FirstRows, ListedAttempt } from '../api.js';
import { overview } from './overview.js';

const COPIES = [
  'CREATE TABLE memory.functions AS FROM functions',
  `CREATE TABLE memory.attempts AS
    SELECT attempt_id, run, agent, set_name, problem_id, function_id, n_corruptions, mode, sample, status, solved, score,
      cost, had_network, is_imported, is_adaptive, agent IN ('oracle', 'noop') AND NOT is_imported AS is_check
    FROM results`,
  'CREATE TABLE memory.parts AS SELECT problem_id, function_id FROM stored.parts',
];

export const copyViews = (snapshot: Snapshot): Promise<unknown> =>
  Promise.all(COPIES.map((sql) => snapshot.rows(sql)));

export async function prepareViews(snapshot: Snapshot): Promise<void> {
  await copyViews(snapshot);
  await snapshot.once(overview);
}

export const ownFunctionColumns = (snapshot: Snapshot): Promise<OwnColumn[]> =>
  snapshot.withConnection((index) => ownColumnsOf(index, 'functions'));

/** A list in a view shows at most this many rows, and links to a query for the rest. */
export const LIST_ROWS = 1000;

/** `id` is the value of the query's parameter $id. */
export async function firstRows<Row>(
  snapshot: Snapshot,
  sql: string,
  id: string,
  order: string,
): Promise<FirstRows<Row>> {
  const rows = await snapshot.rows<Row & { total: number }>(
    `SELECT *, count(*) OVER () AS total FROM (${sql}) ORDER BY ${order} LIMIT ${LIST_ROWS}`,
    { id },
  );
  return { items: rows.map(({ total: _, ...row }) => row as Row), total: rows[0]?.total ?? 0 };
}

export const attemptsWhere = (
  snapshot: Snapshot,
  condition: string,
  id: string,
): Promise<FirstRows<ListedAttempt>> =>
  firstRows(
    snapshot,
    `SELECT *, string_agg(DISTINCT run, ', ' ORDER BY run) OVER shared AS runs FROM memory.attempts WHERE ${condition}
     WINDOW shared AS (PARTITION BY attempt_id, CASE WHEN is_imported THEN set_name END)
     QUALIFY row_number() OVER (shared ORDER BY run) = 1`,
    id,
    'is_check, run, problem_id, mode, sample',
  );
