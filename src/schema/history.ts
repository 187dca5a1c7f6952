// When each function of a snapshot last changed, and what it was before.
import { z } from 'zod';
import { mapValues } from '../core/collections.js';
import { shortHash } from '../core/hash.js';
import { count, idOf, idSchema, jsonBlob, nullableText } from './fields.js';
import { type Subject, storedTable } from './table.js';
import type { ViewColumns } from './view.js';

/** Increase this when a change gives other dates or versions, so that the history is read again. */
export const HISTORY_VERSION = 1;

/** An earlier version of a function, with what it needs from the file that it was in. */
export const earlierVersionSchema = z.object({
  /** The function with its decorators, without indentation. */
  code: z.string(),
  /** The imports and definitions of the old file that the function uses, directly or through one another. */
  needs: z.array(
    z.object({
      name: z.string(),
      /** Null if the statement would mean something else inside a function. */
      code: nullableText,
      uses: z.array(z.string()),
    }),
  ),
  /** The first line of each versionchanged or versionadded note in the old file. */
  notes: z.array(z.string()),
});

export type EarlierVersion = z.infer<typeof earlierVersionSchema>;

/** By the function's id, newest first. */
export const earlierVersionsSchema = z.record(z.string(), z.array(earlierVersionSchema));

const history = z.object({
  source_id: idOf('source'),
  version: count,
  /** The record with the highest revision is current. */
  revision: count,
  /** What the checkout looked like. If that changes, more of the history may be known. */
  basis: z.string(),
  /** The commits or releases that were compared. */
  steps: count,
  /** Why some functions have no date. */
  notes: z.array(z.string()),
  dates: z.array(
    z.object({ function_id: idSchema, changed_on: nullableText, first_released_on: nullableText }),
  ),
  earlier: jsonBlob(earlierVersionsSchema),
});

export const historyId = (source: string, revision: number): string =>
  shortHash('history', { source, version: HISTORY_VERSION, revision });

const DATES = {
  changed_on: [
    'DATE',
    'The day of the last real change to the body, in UTC. For a package from the index, it is the earliest day on which the change can have been made, which is the day of the release before first_released_on. NULL if it is not known, and before "analyze --history"',
  ],
  first_released_on: [
    'DATE',
    'For a package from the index, the day of the first release with this body. The change was made between changed_on and this day. NULL for other repositories, and before "analyze --history"',
  ],
} as const;

/** The dates of a function or a problem in the repository `r`. `id` is the SQL for its id. */
export const dateColumns = (id: string, note = ''): ViewColumns =>
  mapValues(
    DATES,
    ([, comment], name) =>
      [
        `(SELECT h.${name} FROM stored.dates h WHERE h.source_id = r.source_id AND h.subject_id = ${id})`,
        comment + note,
      ] as const,
  );

/** A problem is only as new as its oldest function, so one unknown date makes the problem's date unknown. */
export const FILL_DATES = `DELETE FROM stored.dates;
  INSERT INTO stored.dates BY NAME SELECT source_id, function_id AS subject_id, ${Object.keys(DATES)}
  FROM stored.function_dates JOIN (
    SELECT source_id, arg_max(id, (version, revision)) AS history_id FROM stored.histories GROUP BY source_id
  ) USING (history_id);
  INSERT INTO stored.dates BY NAME SELECT source_id, problem_id AS subject_id,
    ${Object.keys(DATES).map((name) => `CASE WHEN count(${name}) = any_value(parts) THEN min(${name}) END AS ${name}`)}
  FROM (SELECT problem_id, function_id, count(*) OVER (PARTITION BY problem_id) AS parts FROM stored.parts)
  JOIN stored.dates ON subject_id = function_id GROUP BY problem_id, source_id`;

export const HISTORY = {
  records: { history },
  tables: {
    histories: storedTable(history, (record) => [record], {
      id: idSchema,
      source_id: history.shape.source_id,
      version: count,
      revision: count,
    }),
    function_dates: storedTable(
      history,
      ({ id, dates }) => dates.map((row) => ({ ...row, history_id: id })),
      {
        history_id: idSchema,
        function_id: idSchema,
        ...DATES,
      },
    ),
    // The current dates of each function and problem. FILL_DATES computes them once, so that no query has to.
    dates: { columns: { source_id: ['VARCHAR'], subject_id: ['VARCHAR'], ...DATES } },
  },
} satisfies Subject;
