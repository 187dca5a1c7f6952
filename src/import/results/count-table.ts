// A row for each agent and problem, with counts of trials and successes.
import { faultAt, type Grid } from '../tables/grid.js';
import { checkAttemptCount, spreadCounts } from './counts.js';
import { Details } from './details.js';
import type { ReadOptions, ReadResults } from './format.js';
import { unclaimed, whoTried } from './long-table.js';
import type { Roles } from './roles.js';
import { checkNoSummary } from './summaries.js';

/**
 * In a table of counts, these columns could be totals or means. They are kept as extra columns, not as attempt details.
 */
const OF_ONE_ATTEMPT =
  /^(solved|sample|status|score|cost|seconds|\w+(?<!max)_tokens|tool_calls|submissions|solved_at_submission|right_function|stop_reason|error)$/;

export function readCounts(grid: Grid, given: Roles, agent: string, options: ReadOptions): ReadResults {
  const roles = new Map([...given].filter(([role]) => !OF_ONE_ATTEMPT.test(role)));
  const details = new Details(grid, roles, unclaimed(grid, roles), options);
  let total = 0;
  const counts = grid.rows.map((_, row) => {
    const [trials, successes] = ['trials', 'successes'].map(
      (role) => details.value(row, roles.get(role)?.[0] as number, 'INTEGER') as number | null,
    );
    if (!trials && !successes) return { trials: 0, successes: 0 };
    if (typeof trials !== 'number' || typeof successes !== 'number' || successes > trials)
      throw faultAt(
        grid,
        row,
        `it gives ${successes ?? 'no count of'} successes in ${trials ?? 'no count of'} trials. Correct the counts.`,
      );
    total += trials;
    return { trials, successes };
  });
  checkNoSummary(
    grid.file,
    counts.flatMap((count, row) => (count.trials ? { ...whoTried(grid, roles, row, agent), ...count } : [])),
    true,
  );
  checkAttemptCount(grid.file, total);
  const attempts = counts.flatMap((count, row) =>
    spreadCounts({ ...details.of(row), ...whoTried(grid, roles, row, agent) }, count),
  );
  return {
    format: 'table of counts',
    attempts,
    extraColumns: details.extraColumns,
    notAttempted: counts.filter(({ trials }) => trials === 0).length,
    notes: [],
  };
}
