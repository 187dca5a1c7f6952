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
  SELECT set_name AS name FROM sets UNION SELECT set_name FROM memory.attempts
  UNION SELECT regexp_replace(set_name, '-test$', '') FROM sets WHERE (selection->>'split') IS NOT NULL
  ORDER BY 1`;

export async function figureChoices(snapshot: Snapshot): Promise<FigureChoices> {
  const [sets, runs, metrics, repos] = await Promise.all([
    snapshot.names(SETS),
    snapshot.names('SELECT DISTINCT run AS name FROM memory.attempts ORDER BY 1'),
    snapshot.names(METRICS),
    snapshot.names('SELECT repo AS name FROM functions LIMIT 1'),
  ]);
  const figures = FIGURES.map(({ name, title, takes = [] }) => ({ name, title, takes }));
  return { figures, sets, runs, metrics, hasFunctions: repos.length > 0 };
}
