import type { Value } from '../core/table.js';
import type { Connection } from '../db/connection.js';
import { rowsOf } from '../db/read.js';
import { type Html, html, table } from './html.js';

type Row = Record<string, string | number | null>;

const isSet = (value: Value): boolean =>
  value !== null && (typeof value !== 'object' || Object.keys(value).length > 0);

function describe(settings: Record<string, Value>): string {
  const shown = (value: Value): string =>
    typeof value === 'object' && !Array.isArray(value) ? JSON.stringify(value) : String(value);
  return Object.entries(settings)
    .filter(([, value]) => isSet(value))
    .map(([name, value]) => `${name.replaceAll('_', ' ')} ${shown(value)}`)
    .join(', ');
}

/** Where a set's problems came from, and how each run was configured. */
export async function provenance(index: Connection, set: string): Promise<Html> {
  const [made] = await rowsOf<{
    sql: string;
    seed: number;
    selection: string;
    created_at: string;
    min_failing: number | null;
  }>(
    index,
    'SELECT *, (SELECT min(min_failing) FROM candidates WHERE set_name = $set) AS min_failing FROM sets WHERE set_name = $set',
    { set },
  );
  // A folder's path says nothing to a reader, and may be private.
  const repos = await rowsOf<Row>(
    index,
    `SELECT r.name, CASE WHEN r.origin LIKE '/%' THEN 'a local folder' ELSE r.origin END || coalesce(' at ' || left(r.commit, 10), '') AS origin,
       left(r.snapshot, 10) AS snapshot, e.python_version,
       (SELECT count(*) FROM stored.tests t WHERE t.environment_id = e.id AND t.status = 'passing') AS tests, p.problems
     FROM (SELECT repo_id, count(*) AS problems FROM stored.set_problems WHERE set_name = $set GROUP BY ALL) p
     JOIN stored.repos r ON r.id = p.repo_id JOIN stored.environments e ON e.id = r.environment_id ORDER BY 1, 3`,
    { set },
  );
  const runs = await rowsOf<Row>(
    index,
    `SELECT run, string_agg(DISTINCT mode, ' and ' ORDER BY mode) AS mode, max(sample) + 1 AS samples, max_iterations AS tool_calls,
       test_budget AS test_runs, temperature, max_tokens, thinking_budget
     FROM stored.run_attempts WHERE set_name = $set GROUP BY ALL ORDER BY run`,
    { set },
  );
  const selection =
    made &&
    describe({
      ...(JSON.parse(made.selection) as Record<string, Value>),
      seed: made.seed,
      min_failing: made.min_failing,
    });
  return html`<h3>Provenance</h3>
${table(
  ['Repository', 'Source', 'Snapshot', 'Python', 'Graded tests', 'Problems'],
  repos.map((row) => Object.values(row)),
  4,
)}
<p></p>
<p>Selected on ${made?.created_at.slice(0, 10) ?? null} with ${selection ?? null}, from:</p>
<pre>${made?.sql.trim() ?? null}</pre>
${table(
  ['Run', 'Settings'],
  runs.map(({ run = null, ...settings }) => [run, describe(settings)]),
  2,
)}`;
}
