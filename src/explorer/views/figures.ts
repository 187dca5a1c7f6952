// The figures that the page offers, and the options that the page may pass to them.
import { z } from 'zod';
import type { Snapshot } from '../../db/explorer/snapshot.js';
import { FIGURES } from '../../figures/figures.js';
import type { FigureChoices } from '../api.js';

/**
 * `plot` accepts SQL expressions here. The page may pass only column names, because figures run without query limits.
 */
const column = z.string().regex(/^[a-z_]\w*$/i, 'Give the name of a column.');

export const figureSchema = z.object({
  name: z.string(),
  options: z.strictObject({
    set: z.string().optional(),
    columns: z.number().optional(),
    metric: column.optional(),
    metrics: z.array(column).optional(),
    runs: z.array(z.string()).optional(),
  }),
});

const METRICS = `
  SELECT column_name AS name FROM (DESCRIBE FROM problems UNION ALL BY NAME FROM functions) WHERE column_type IN ('INTEGER', 'BIGINT', 'DOUBLE')
    AND column_name NOT IN ('ordinal', 'start_line', 'end_line', 'weight')
  UNION SELECT name FROM stored.extra_columns WHERE type = 'DOUBLE' AND is_imported AND regexp_full_match(name, '[A-Za-z_]\\w*')
  ORDER BY 1`;

/** The name that was given to `select --split` stands for both sides. */
const SETS = `
  WITH named AS (
    SELECT set_name AS name FROM sets UNION SELECT set_name FROM memory.attempts
    UNION SELECT regexp_replace(set_name, '-test$', '') FROM sets WHERE (selection->>'split') IS NOT NULL
  )
  SELECT name, coalesce(list(DISTINCT run ORDER BY run) FILTER (run IS NOT NULL), []) AS runs
  FROM named LEFT JOIN (FROM memory.attempts WHERE solved IS NOT NULL AND NOT is_adaptive) ON set_name = name
  GROUP BY name ORDER BY count(*) FILTER (NOT is_check) DESC, count(run) DESC, name`;

export async function figureChoices(snapshot: Snapshot): Promise<FigureChoices> {
  const [sets, metrics, repos] = await Promise.all([
    snapshot.rows<FigureChoices['sets'][number]>(SETS),
    snapshot.names(METRICS),
    snapshot.names('SELECT repo AS name FROM memory.functions LIMIT 1'),
  ]);
  const figures = FIGURES.map((figure) => {
    const { name, title, takes = [] } = figure;
    return { name, title, takes, needsAttempts: 'draw' in figure };
  });
  return { figures, sets, metrics, hasFunctions: repos.length > 0 };
}
