import type { View, ViewColumns } from './view.js';

/** The share of rows below, plus half of the ties. */
function midRank(value: string, within?: string): string {
  const partition = within ? `PARTITION BY ${within}` : '';
  const ties = `count(*) OVER (PARTITION BY ${within ? `${within}, ` : ''}${value})`;
  return `(rank() OVER (${`${partition} ORDER BY ${value}`.trim()}) - 1 + ${ties} / 2) / count(*) OVER (${partition})`;
}

const zScore = (value: string): string =>
  `coalesce((${value} - avg(${value}) OVER ()) / nullif(stddev_pop(${value}) OVER (), 0), 0)`;

/** From SQL for the two z-scores. */
export const blendOf = (size: string, harmonic: string): string => `0.8 * ${size} + 0.2 * ${harmonic}`;

export const SCORE_COLUMNS: ViewColumns = {
  difficulty: [
    midRank('blend'),
    'Percentile, 0 to 1, of 0.8 z(log code lines) + 0.2 z(harmonic) in the workspace',
  ],
  local_difficulty: [midRank('size'), 'Percentile of log code lines in the workspace'],
  system_difficulty: [midRank('harmonic'), 'Percentile of harmonic in the workspace'],
  local_difficulty_in_repo: [midRank('size', 'repo'), 'Percentile of log code lines in its repository'],
  system_difficulty_in_repo: [midRank('harmonic', 'repo'), 'Percentile of harmonic in its repository'],
};

export const difficultyScores: View = {
  name: 'difficulty_scores',
  comment:
    'One row per function that has metrics: its difficulty percentiles, by mid-rank. They move as repositories are added',
  with: `measured AS (
  -- Rounding keeps equal sums tied, in whatever order their terms were added.
  SELECT r.name AS repo, f.function_id, ln(f.code_line_count) AS size, round(f.harmonic, 14) AS harmonic
  FROM stored.current_repos r JOIN stored.functions f USING (analysis_id) WHERE f.code_line_count IS NOT NULL
), blended AS (
  SELECT *,
    ${blendOf(zScore('size'), zScore('harmonic'))} AS blend
  FROM measured
)`,
  columns: { function_id: ['function_id', 'The function'], ...SCORE_COLUMNS },
  from: 'blended',
};
