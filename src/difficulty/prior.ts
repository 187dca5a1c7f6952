// Breakpoint's prior estimate of a function's difficulty, before any agent has tried it. It uses the function's size
// and its harmonic centrality in the call graph.
import { mapValues } from '../core/collections.js';

/** SQL for a percentile: the share of rows with a lower value, plus half the share of rows with the same value. */
function midRank(value: string, within?: string): string {
  const partition = within ? `PARTITION BY ${within}` : '';
  const ties = `count(*) OVER (PARTITION BY ${within ? `${within}, ` : ''}${value})`;
  return `(rank() OVER (${`${partition} ORDER BY ${value}`.trim()}) - 1 + ${ties} / 2) / count(*) OVER (${partition})`;
}

function blendOf(size: string, harmonic: string, filter = ''): string {
  const zScore = (value: string): string =>
    `coalesce((${value} - avg(${value}) ${filter}OVER ()) / nullif(stddev_pop(${value}) ${filter}OVER (), 0), 0)`;
  return `0.8 * ${zScore(size)} + 0.2 * ${zScore(harmonic)}`;
}

/** Each score's SQL on the table `blended`, and its meaning. */
export const PRIOR_SCORES = {
  difficulty: [
    midRank('blend'),
    'An estimate of difficulty from size and centrality, from 0 to 1. It is the percentile of 0.8 z(ln(code_line_count)) + 0.2 z(harmonic) among all functions in the workspace, where z is the z-score',
  ],
  local_difficulty: [
    midRank('size'),
    'The percentile (0 to 1) of code_line_count among all functions in the workspace',
  ],
  system_difficulty: [
    midRank('harmonic'),
    'The percentile (0 to 1) of harmonic among all functions in the workspace',
  ],
  local_difficulty_in_repo: [
    midRank('size', 'repo'),
    'The percentile (0 to 1) of code_line_count among the functions in the same repository',
  ],
  system_difficulty_in_repo: [
    midRank('harmonic', 'repo'),
    'The percentile (0 to 1) of harmonic among the functions in the same repository',
  ],
} as const;

export const SCORE_COLUMNS = mapValues(PRIOR_SCORES, ([, comment]) => ['DOUBLE', comment] as const);
export const SCORE_NAMES = Object.keys(PRIOR_SCORES);

export const PRIOR_TABLES = `measured AS (
  -- Rounding keeps equal sums tied, in whatever order their terms were added.
  SELECT r.name AS repo, f.function_id, ln(f.code_line_count) AS size, round(f.harmonic, 14) AS harmonic
  FROM stored.current_repos r JOIN stored.functions f USING (analysis_id) WHERE f.code_line_count IS NOT NULL
), blended AS (
  SELECT *,
    ${blendOf('size', 'harmonic')} AS blend
  FROM measured
)`;

/**
 * SQL for the scores that each pair of size and harmonic centrality in `rows` would have among the workspace's current
 * functions. The given rows have weight 0, so they do not change the scale.
 */
export function scoresAmongFunctions(rows: string): string {
  const place = (value: string): string =>
    `(sum(weight) OVER (ORDER BY ${value}) - sum(weight) OVER (PARTITION BY ${value}) / 2) / sum(weight) OVER ()`;
  return `WITH measured AS (
      SELECT code_line_count AS lines, round(harmonic, 14) AS reach, 1 AS weight FROM functions WHERE code_line_count > 0
      UNION ALL SELECT DISTINCT code_line_count, round(harmonic, 14), 0 FROM (${rows}) WHERE code_line_count > 0 AND harmonic IS NOT NULL
    ), blended AS (SELECT *, ${blendOf('ln(lines)', 'reach', 'FILTER (weight = 1) ')} AS blend FROM measured)
    SELECT lines, reach, ${place('blend')} AS difficulty, ${place('lines')} AS local_difficulty, ${place('reach')} AS system_difficulty
    FROM blended QUALIFY weight = 0`;
}
