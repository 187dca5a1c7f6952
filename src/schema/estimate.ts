// Marks a run as adaptive, and holds the estimate of its solve rate on the whole set.
import { z } from 'zod';
import { count, idSchema, runName } from './fields.js';
import { type Subject, storedTable } from './table.js';

/** A run gets a revision before its first chosen problem, and another at the end of each command. */
const estimate = z.object({
  run: runName,
  revision: count,
  created_at: z.string(),
  /** The problems that the estimate covers, and the attempts of an ordinary run on them. */
  problems: count,
  attempts: count,
  /** The run has since tried all of those, so it is an ordinary run. */
  is_whole: z.boolean(),
  /** The run's counts when the estimate was made. If they have changed, the estimate is out of date and is not shown. */
  graded: count,
  solved: count,
  rate: z.number().nullable(),
  low: z.number().nullable(),
  high: z.number().nullable(),
});

export const ESTIMATE = {
  records: { estimate },
  tables: { estimates: storedTable(estimate, (record) => [record], { id: idSchema, ...estimate.shape }) },
  internalViews: {
    adaptive_runs: `
    FROM stored.estimates QUALIFY row_number() OVER (PARTITION BY run ORDER BY revision DESC, id) = 1 AND NOT is_whole`,
  },
} satisfies Subject;

/** True for an attempt `x` of an adaptive run. */
export const IS_ADAPTIVE = 'x.run IN (SELECT run FROM stored.adaptive_runs)';
