// Where a set's problems came from, and how each run was configured.
import type { Value } from '../core/table.js';
import type { Connection } from '../db/connection.js';
import { rowsOf } from '../db/read.js';
import { AGENT_SETTINGS } from '../schema/run.js';
import { shownSetting } from '../study/solvers.js';
import { type Html, html, table } from './html.js';

type Row = Record<string, string | number | null>;

const isSet = (value: Value): boolean =>
  value !== null && (typeof value !== 'object' || Object.keys(value).length > 0);

function describe(settings: Record<string, Value>): string {
  const shown = (value: Value): string => (typeof value === 'object' ? JSON.stringify(value) : String(value));
  return Object.entries(settings)
    .filter(([, value]) => isSet(value))
    .map(([name, value]) => `${name.replaceAll('_', ' ')} ${shown(value)}`)
    .join(', ');
}

async function selection(index: Connection, set: string): Promise<Html | null> {
  const [made] = await rowsOf<{ sql: string; seed: number; selection: string; created_at: string }>(
    index,
    'FROM sets WHERE set_name = $set',
    { set },
  );
  if (!made) return null;
  const methods = await rowsOf<Row>(
    index,
    `SELECT method, n_corruptions, count(*) AS problems,
       (SELECT min(min_failing) FROM candidates c WHERE c.set_name = $set AND c.method = p.method) AS min_failing
     FROM problems p WHERE set_name = $set GROUP BY method, n_corruptions ORDER BY 1, 2`,
    { set },
  );
  const hasProblems = methods.length > 0;
  // The path of a local folder is of no use to a reader and may be private, so it is not shown.
  const repos = await rowsOf<Row>(
    index,
    `SELECT r.name, CASE WHEN r.origin LIKE '/%' THEN 'a local folder' ELSE r.origin END || coalesce(' at ' || left(r.commit, 10), '') AS origin,
       left(r.snapshot, 10) AS snapshot, e.python_version,
       (SELECT nullif(count(*), 0) FROM stored.tests t WHERE t.environment_id = e.id AND t.status = 'passing') AS tests, p.size
     FROM (SELECT repo_id, count(*) AS size FROM stored.${hasProblems ? 'set_problems' : 'members'} WHERE set_name = $set GROUP BY ALL) p
     JOIN stored.repos r ON r.id = p.repo_id LEFT JOIN stored.environments e ON e.id = r.environment_id ORDER BY 1, 3`,
    { set },
  );
  const runs = await rowsOf<Row>(
    index,
    `SELECT run, agent, string_agg(DISTINCT mode, ' and ' ORDER BY mode) AS mode, max(sample) + 1 AS samples, ${Object.keys(
      AGENT_SETTINGS,
    )
      .map((name) => `${shownSetting(name)} AS ${name}`)
      .join(', ')}
     FROM results WHERE run IN (SELECT run FROM set_attempts WHERE set_name = $set) AND NOT is_imported GROUP BY ALL ORDER BY run`,
    { set },
  );
  const settings = describe({ ...(JSON.parse(made.selection) as Record<string, Value>), seed: made.seed });
  return html`${table(['Repository', 'Source', 'Snapshot', 'Python', 'Graded tests', hasProblems ? 'Problems' : 'Functions'], repos.map(Object.values), 4)}
<p>Selected on ${made.created_at.slice(0, 10)} with ${settings}, from:</p>
<pre>${made.sql.trim()}</pre>
${hasProblems && table(['Method', 'Corruptions', 'Problems', 'Least failing tests asked for'], methods.map(Object.values))}
${
  runs.length > 0 &&
  table(
    ['Run', 'Agent', 'Settings'],
    runs.map(({ run = null, agent = null, ...rest }) => [run, agent, describe(rest)]),
    3,
  )
}`;
}

export async function provenance(index: Connection, set: string): Promise<Html> {
  const files = await rowsOf<Row>(
    index,
    'SELECT file, format, left(sha256, 12), left(imported_at, 10), attempts FROM imports WHERE set_name = $set ORDER BY imported_at, file',
    { set },
  );
  return html`<h3>Provenance of ${set}</h3>
${await selection(index, set)}
${
  files.length > 0 &&
  html`<p>Imported results are taken directly from their files. They were not graded in this workspace.</p>
${table(['File', 'Format', 'SHA-256', 'Imported on', 'Attempts'], files.map(Object.values), 4)}`
}`;
}
