// The difficulty map, and the functions in a region of it.
import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import { counted } from '../../core/wording.js';
import { sqlName, sqlString } from '../../db/connection.js';
import type { Snapshot } from '../../db/explorer/snapshot.js';
import { rowsOf } from '../../db/read.js';
import { isNumeric } from '../../schema/own-column.js';
import { evenPart } from '../../study/coverage.js';
import { messagesOf } from '../../study/notices.js';
import { openResults, openStudy } from '../../study/open-study.js';
import {
  type DifficultyMap,
  isOwnAxis,
  type MapPoint,
  nearestPage,
  PAGE_ROWS,
  type Region,
  type RegionRow,
} from '../api.js';
import { ownFunctionColumns } from './prepare.js';

export const mapSchema = z.object({
  x: z.string(),
  y: z.string(),
  repo: z.string().optional(),
  run: z.string().optional(),
});

const bound = z.coerce.number().optional();

export const regionSchema = mapSchema.extend({
  x0: bound,
  x1: bound,
  y0: bound,
  y1: bound,
  sort: z
    .enum(['qualname', 'repo', 'path', 'x', 'y', 'difficulty', 'failing_tests', 'graded', 'solve_rate'])
    .default('difficulty'),
  descending: z.stringbool().default(true),
  page: z.coerce.number().int().nonnegative().default(0),
});

type MapInput = z.infer<typeof mapSchema>;
type RegionInput = z.infer<typeof regionSchema>;

/** A problem with several corruptions says little about the difficulty of any one function. */
const SINGLE = 'n_corruptions = 1 AND function_id IS NOT NULL';
const RATED = `memory.attempts WHERE solved IS NOT NULL AND ${SINGLE}`;

/**
 * Fills the table memory.pooled with the attempts that may be pooled, by the rule in study/coverage.ts. Returns the
 * notices about these attempts.
 */
function pool(snapshot: Snapshot): Promise<string[]> {
  return snapshot.withConnection(async (index) => {
    await index.run('CREATE OR REPLACE TABLE memory.pooled (attempt_id TEXT, function_id TEXT, solved BOOL)');
    if ((await rowsOf(index, `FROM ${RATED} AND NOT is_check LIMIT 1`)).length === 0) return [];
    try {
      const { part, notices } = await evenPart(await openStudy(await openResults(index), { within: SINGLE }));
      await index.run(
        `INSERT INTO memory.pooled SELECT attempt_id, function_id, solved FROM ${part.attempts()} WHERE y IS NOT NULL`,
      );
      return messagesOf(notices);
    } catch (error) {
      if (error instanceof InputError) return [error.message];
      throw error;
    }
  });
}

/** oracle and noop are counted only if the user selects one of their runs. */
const ratesOf = (run: string | undefined): string => `(
  SELECT function_id, count(*) AS graded, count(*) FILTER (solved) AS solved
  FROM ${run === undefined ? 'memory.pooled' : `${RATED} AND run = ${sqlString(run)}`} GROUP BY function_id)`;

const ownAxes = async (snapshot: Snapshot): Promise<string[]> =>
  (await snapshot.once(ownFunctionColumns)).flatMap(({ name, type }) => (isNumeric(type) ? name : []));

/** The same input, with each axis as SQL. */
async function withSqlAxes<Input extends MapInput>(snapshot: Snapshot, input: Input): Promise<Input> {
  const own = await ownAxes(snapshot);
  const [x, y] = [input.x, input.y].map((name) => {
    if (!isOwnAxis(name)) return name;
    if (own.includes(name)) return sqlName(name);
    throw new InputError(
      `The map has no axis ${JSON.stringify(name)}. Choose a metric, or a numeric column of your own.`,
    );
  });
  return { ...input, x, y };
}

function between(column: string, low: number | undefined, high: number | undefined): string[] {
  if (low !== undefined && high !== undefined) return [`${column} BETWEEN ${low} AND ${high}`];
  if (low !== undefined) return [`${column} >= ${low}`];
  return high === undefined ? [] : [`${column} <= ${high}`];
}

function whereOf({ x, y, repo, x0, x1, y0, y1 }: MapInput & Partial<RegionInput>): string {
  const conditions = [
    ...(repo === undefined ? [] : [`repo = ${sqlString(repo)}`]),
    ...between(x, x0, x1),
    ...between(y, y0, y1),
  ];
  return conditions.length ? ` WHERE ${conditions.join(' AND ')}` : '';
}

async function choices(
  snapshot: Snapshot,
): Promise<Pick<DifficultyMap, 'repos' | 'unanalysed' | 'own' | 'runs'>> {
  const namesIn = (column: string, from: string): Promise<string[]> =>
    snapshot.names(`SELECT DISTINCT ${column} AS name FROM ${from} ORDER BY 1`);
  return {
    repos: await namesIn('repo', 'memory.functions'),
    unanalysed: await namesIn('name', 'stored.current_repos WHERE analysis_id IS NULL'),
    own: await ownAxes(snapshot),
    runs: await namesIn('run', RATED),
  };
}

/**
 * The page uses a logarithmic x axis and a square-root y axis. Functions are grouped on a grid that is evenly spaced on
 * those axes. The grid is coarser if there are many functions.
 */
export async function difficultyMap(snapshot: Snapshot, given: MapInput): Promise<DifficultyMap> {
  const input = await withSqlAxes(snapshot, given);
  const notices = input.run === undefined ? await snapshot.once(pool) : [];
  const across = isOwnAxis(given.x)
    ? '(shown.x - least) / nullif(widest - least, 0)'
    : 'ln(1 + shown.x) / nullif(ln(1 + widest), 0)';
  const up = isOwnAxis(given.y)
    ? '(shown.y - lowest) / nullif(highest - lowest, 0)'
    : 'sqrt(shown.y / nullif(highest, 0))';
  const points = snapshot.rows<MapPoint>(`
    WITH shown AS (
      FROM (SELECT function_id, qualname, ${input.x} AS x, ${input.y} AS y FROM memory.functions${whereOf(input)}) WHERE isfinite(x) AND isfinite(y)
    ), grid AS (
      SELECT CASE WHEN count(*) > 2500 THEN 48 ELSE 200 END AS cells, min(x) AS least, max(x) AS widest, min(y) AS lowest, max(y) AS highest FROM shown
    )
    SELECT avg(x) AS x, avg(y) AS y, min(x) AS x0, max(x) AS x1, min(y) AS y0, max(y) AS y1, count(*) AS functions,
      CASE WHEN count(*) = 1 THEN any_value(function_id) END AS function_id,
      CASE WHEN count(*) = 1 THEN any_value(qualname) END AS qualname,
      coalesce(sum(graded), 0) AS graded, coalesce(sum(solved), 0) AS solved
    FROM shown LEFT JOIN ${ratesOf(input.run)} USING (function_id), grid
    GROUP BY graded IS NULL, floor(1.5 * cells * ${across}), floor(cells * ${up})
    ORDER BY functions DESC, x0, y0`);
  const [found, names] = await Promise.all([points, snapshot.once(choices)]);
  const [{ missing = 0 } = {}] = await snapshot.rows<{ missing?: number }>(
    `SELECT count(*) FILTER ((isfinite(${input.x}) AND isfinite(${input.y})) IS NOT TRUE) AS missing FROM memory.functions${whereOf(input)}`,
  );
  const notDrawn = missing
    ? [`The map leaves out ${counted(missing, 'function')} with no value on one of its axes.`]
    : [];
  return { x: given.x, y: given.y, points: found, notices: [...notices, ...notDrawn], ...names };
}

/** The list uses the same SQL condition that the page offers for `select`, so the two always agree. */
export async function region(snapshot: Snapshot, given: RegionInput): Promise<Region> {
  const input = await withSqlAxes(snapshot, given);
  if (input.run === undefined) await snapshot.once(pool);
  const where = whereOf(input);
  const [{ total = 0 } = {}] = await snapshot.rows<{ total?: number }>(
    `SELECT count(*) AS total FROM memory.functions${where}`,
  );
  const page = nearestPage(input.page, total, PAGE_ROWS);
  const rows = await snapshot.rows<RegionRow>(`
    SELECT function_id, qualname, repo, path, ${input.x} AS x, ${input.y} AS y, difficulty, failing_tests, graded,
      solved / graded AS solve_rate
    FROM memory.functions LEFT JOIN ${ratesOf(input.run)} USING (function_id)${where}
    ORDER BY ${input.sort} ${input.descending ? 'DESC' : 'ASC'} NULLS LAST, function_id
    LIMIT ${PAGE_ROWS} OFFSET ${page * PAGE_ROWS}`);
  return { rows, page, total, sql: `SELECT function_id FROM functions${where}` };
}
