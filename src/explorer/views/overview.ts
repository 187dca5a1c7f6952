// The overview. Its rates come from the code that `stats` runs.
import { groupBy } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import type { Snapshot } from '../../db/explorer/snapshot.js';
import { nextCommand, REPO_SUMMARY, SET_SUMMARY } from '../../pipeline/status/status.js';
import { runMark } from '../../store/running.js';
import { ESTIMATE_OF_RUN } from '../../study/adaptive-runs.js';
import { messagesOf } from '../../study/notices.js';
import { openResults, openStudy } from '../../study/open-study.js';
import { type RateRow, solveRates } from '../../study/rate-table.js';
import { type Overview, RATES_BY, type RepoRow, type RunRow, type SetRow } from '../api.js';

/** One row for each row of `stats`, and for each run that has no finished attempt yet. */
const RUNS = `
  WITH made AS (
    SELECT set_name, run, agent, mode, bool_or(is_imported) AS is_imported, count(solved) AS graded,
      count(*) FILTER (status = 'error') AS errors, count(*) FILTER (solved) AS solved, coalesce(bool_or(had_network), false) AS had_network,
      CASE WHEN count(solved) = count(cost) FILTER (solved IS NOT NULL) THEN sum(cost) FILTER (solved IS NOT NULL) END AS cost
    FROM memory.attempts GROUP BY ALL
  ), own AS MATERIALIZED (
    SELECT set_name, run, agent, planned, pending, is_adaptive, ${ESTIMATE_OF_RUN} AS estimate FROM runs
  )
  SELECT r.*, coalesce(planned, 0) AS planned, coalesce(pending, 0) AS pending, coalesce(is_adaptive, false) AS is_adaptive, estimate
  FROM (
    FROM made
    UNION ALL SELECT set_name, run, agent, NULL, false, 0, 0, 0, false, NULL FROM own ANTI JOIN made USING (run)
  ) r LEFT JOIN own USING (set_name, run)
  ORDER BY set_name, run, agent, mode`;

/** Results can be imported without their tasks. Such a set is not in the view `sets`. */
const SETS_OF_RESULTS = `
  SELECT set_name, 'results' AS holds, NULL AS members, count(DISTINCT problem_id) AS problems
  FROM memory.attempts ANTI JOIN stored.sets s ON s.name = set_name GROUP BY set_name ORDER BY set_name`;

function ratesOf(snapshot: Snapshot): Promise<{ rows: RateRow[]; notices: string[] }> {
  return snapshot.withConnection(async (index) => {
    try {
      const study = await openStudy(await openResults(index), {});
      const { rows, notices } = await solveRates(study, { by: RATES_BY });
      // The overview shows no percentile.
      const relevant = study.notices.filter(({ kind }) => kind !== 'rescaled');
      return { rows, notices: messagesOf([...relevant, ...notices]) };
    } catch (error) {
      if (error instanceof InputError) return { rows: [], notices: [error.message] };
      throw error;
    }
  });
}

const keyOf = (row: object): string =>
  JSON.stringify(RATES_BY.map((name) => (row as Record<string, unknown>)[name]));

export async function overview(snapshot: Snapshot): Promise<Overview> {
  const [repos, sets, setsOfResults, listed] = await Promise.all([
    snapshot.rows<RepoRow>(REPO_SUMMARY),
    snapshot.rows<SetRow & { members: number }>(SET_SUMMARY),
    snapshot.rows<SetRow>(SETS_OF_RESULTS),
    snapshot.rows<RunRow>(RUNS),
  ]);
  const { rows, notices } = listed.length ? await ratesOf(snapshot) : { rows: [], notices: [] };
  const rated = groupBy(rows, keyOf);
  const runs = listed.flatMap((run): RunRow[] => {
    const plain = { ...run, mark: runMark(run.run), rate: run.estimate?.rate ?? null, counts: null };
    // `stats` has several rows for an imported run whose attempts had different settings.
    return (
      rated.get(keyOf(run))?.map((counts) => {
        const { graded, errors, solved, rate, solver } = counts;
        const isPart = graded + errors < run.graded + run.errors;
        return {
          ...plain,
          graded,
          errors,
          solved,
          rate,
          counts,
          ...(isPart && solver && { agent: String(solver), cost: null }),
        };
      }) ?? [plain]
    );
  });
  const own = runs.filter(({ planned }) => planned > 0);
  return {
    repos,
    sets: [...sets, ...setsOfResults],
    runs,
    notices,
    next: nextCommand({ repos, sets, runs, imported: runs.length - own.length }),
  };
}
