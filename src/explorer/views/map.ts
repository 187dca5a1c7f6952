// The difficulty map. One request gives its points, and the count, the list and the query of the functions in its box.
// All of them come from one SQL condition, so they cannot disagree.
import { z } from 'zod';
import { sum } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { counted } from '../../core/wording.js';
import { sqlName, sqlString } from '../../db/connection.js';
import type { Snapshot } from '../../db/explorer/snapshot.js';
import { isNumeric } from '../../schema/own-column.js';
import { type DifficultyMap, isOwnAxis, type MapPoint, type MapRow, nearestPage, PAGE_ROWS } from '../api.js';
import { mapRates, ratedRuns } from './map-rates.js';
import { ownFunctionColumns } from './prepare.js';

const bound = z.coerce.number().optional();

export const mapSchema = z.object({
  x: z.string(),
  y: z.string(),
  repo: z.string().optional(),
  run: z.string().optional(),
  corruptions: z.enum(['one', 'several']).optional(),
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

interface Axis {
  column: string;
  isLinear: boolean;
  /** The box's bounds, as SQL. */
  low: string | undefined;
  high: string | undefined;
}

/** DuckDB reads 0.1 as a decimal, and a decimal with many digits may not convert to the same double. */
const literal = (value: number | undefined): string | undefined =>
  String(value).length > 15 ? value?.toExponential() : value?.toString();

function axisOf(name: string, own: string[], low: number | undefined, high: number | undefined): Axis {
  const isLinear = isOwnAxis(name);
  if (isLinear && !own.includes(name))
    throw new InputError(
      `The map has no axis ${JSON.stringify(name)}. Choose a metric, or a numeric column of your own.`,
    );
  return { column: isLinear ? sqlName(name) : name, isLinear, low: literal(low), high: literal(high) };
}

/** A function without a value is not drawn, so the box must not select it. */
function conditionsOn({ column, low, high }: Axis, hasGaps: boolean): string[] {
  if (low && high) return [`${column} BETWEEN ${low} AND ${high}`];
  return [
    low && `${column} >= ${low}`,
    high && `${column} <= ${high}`,
    hasGaps && `isfinite(${column})`,
  ].filter((condition) => typeof condition === 'string');
}

const where = (conditions: string[]): string =>
  conditions.length ? ` WHERE ${conditions.join(' AND ')}` : '';

/**
 * SQL for the keys that group functions along one axis. `name` is x or y. The grid is evenly spaced on the page's scale,
 * and the box's edges cut it. So a point is drawn inside the box exactly if all of its functions are in the box.
 */
function groupsAlong(name: 'x' | 'y', { isLinear, low, high }: Axis): string {
  const scaled = (value: string): string =>
    isLinear ? value : name === 'x' ? `ln(1 + ${value})` : `sqrt(${value})`;
  const [value, least, most] = [`shown.${name}`, `least_${name}`, `most_${name}`].map(scaled);
  return [
    `floor(${name === 'x' ? 1.5 : 1} * cells * (${value} - ${least}) / nullif(${most} - ${least}, 0))`,
    ...(low ? [`shown.${name} < ${low}`] : []),
    ...(high ? [`shown.${name} > ${high}`] : []),
  ].join(', ');
}

/** Rounding can put the mean of equal values beside them. */
const middle = (name: string): string => `greatest(min(${name}), least(max(${name}), avg(${name})))`;

/** `shown` is SQL for the functions. The grid is coarser if there are many of them. */
const pointsQuery = (shown: string, x: Axis, y: Axis): string => `
  WITH shown AS (FROM (${shown}) WHERE isfinite(x) AND isfinite(y)), grid AS (
    SELECT if(count(*) > 2500, 48, 200) AS cells, min(x) AS least_x, max(x) AS most_x, min(y) AS least_y, max(y) AS most_y FROM shown
  )
  SELECT ${middle('x')} AS x, ${middle('y')} AS y, min(x) AS x0, max(x) AS x1, min(y) AS y0, max(y) AS y1,
    count(*) AS functions, is_selected,
    CASE WHEN count(*) = 1 THEN any_value(function_id) END AS function_id,
    CASE WHEN count(*) = 1 THEN any_value(qualname) END AS qualname,
    coalesce(sum(graded), 0) AS graded, coalesce(sum(solved), 0) AS solved
  FROM shown, grid GROUP BY is_selected, graded IS NULL, ${groupsAlong('x', x)}, ${groupsAlong('y', y)}
  ORDER BY sum(graded) IS NOT NULL, functions DESC, x0, y0`;

async function choices(
  snapshot: Snapshot,
): Promise<Pick<DifficultyMap, 'repos' | 'unanalysed' | 'own' | 'runs'>> {
  return {
    repos: await snapshot.names('SELECT DISTINCT repo AS name FROM memory.functions ORDER BY 1'),
    unanalysed: await snapshot.names(
      'SELECT name FROM stored.current_repos WHERE analysis_id IS NULL ORDER BY 1',
    ),
    own: (await snapshot.once(ownFunctionColumns)).flatMap(({ name, type }) => (isNumeric(type) ? name : [])),
    runs: await ratedRuns(snapshot),
  };
}

export async function difficultyMap(
  snapshot: Snapshot,
  input: z.infer<typeof mapSchema>,
): Promise<DifficultyMap> {
  const names = await snapshot.once(choices);
  const x = axisOf(input.x, names.own, input.x0, input.x1);
  const y = axisOf(input.y, names.own, input.y0, input.y1);
  const inRepo = input.repo === undefined ? [] : [`repo = ${sqlString(input.repo)}`];
  const lacks = ({ column }: Axis): string => `isfinite(${column}) IS NOT TRUE`;
  const [gaps = { x: 0, y: 0, either: 0 }] = await snapshot.rows<Record<'x' | 'y' | 'either', number>>(
    `SELECT count(*) FILTER (${lacks(x)}) AS x, count(*) FILTER (${lacks(y)}) AS y,
       count(*) FILTER (${lacks(x)} OR ${lacks(y)}) AS either FROM memory.functions${where(inRepo)}`,
  );
  const conditions = [...inRepo, ...conditionsOn(x, gaps.x > 0), ...conditionsOn(y, gaps.y > 0)];
  const { rates, notices, ...colour } = await mapRates(snapshot, input);
  const shown = `
    FROM (
      SELECT function_id, qualname, repo, path, ${x.column} AS x, ${y.column} AS y, difficulty, failing_tests,
        ${conditions.join(' AND ') || 'true'} AS is_selected
      FROM memory.functions${where(inRepo)}
    ) LEFT JOIN ${rates} USING (function_id)`;
  const points = await snapshot.rows<MapPoint>(pointsQuery(shown, x, y));
  const total = sum(points.map((point) => (point.is_selected ? point.functions : 0)));
  const page = nearestPage(input.page, total, PAGE_ROWS);
  const rows = await snapshot.rows<MapRow>(`
    SELECT *, solved / graded AS solve_rate FROM (${shown}) WHERE is_selected
    ORDER BY ${input.sort} ${input.descending ? 'DESC' : 'ASC'} NULLS LAST, function_id
    LIMIT ${PAGE_ROWS} OFFSET ${page * PAGE_ROWS}`);
  const notDrawn = `The map leaves out ${counted(gaps.either, 'function')} with no value on one of its axes.`;
  return {
    ...names,
    ...colour,
    x: input.x,
    y: input.y,
    points,
    notices: gaps.either ? [...notices, notDrawn] : notices,
    selected: { rows, page, total, sql: `SELECT function_id FROM functions${where(conditions)}` },
  };
}
