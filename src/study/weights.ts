// Turns a study into an estimate for the pools that its sets were drawn from.
import { InputError } from '../core/errors.js';
import { counted, someNames } from '../core/wording.js';
import { rowsOf } from '../db/read.js';
import { type Notice, noticesOf } from './notices.js';
import { attemptsOn } from './other-sets.js';
import type { Study, StudyFilters } from './study.js';

/** A temporary table with the weight and the cell of each problem in each run. */
export const DESIGN = 'study_design';

async function checkWeights({ index }: Study): Promise<void> {
  const sets = await rowsOf<{ set_name: string }>(
    index,
    `SELECT DISTINCT set_name FROM study ANTI JOIN (FROM stored.set_problems WHERE weight IS NOT NULL) USING (set_name, problem_id) ORDER BY 1`,
  );
  if (sets.length === 0) return;
  throw new InputError(
    `--weighted needs a random sample that "select" drew, and the problems of ${someNames(sets.map(({ set_name }) => set_name))} have no weights. ` +
      'A set has none if it came from another tool, or was loaded, selected for a target solve rate, or selected by release 0.1.0. Choose another set with --set, or leave out --weighted.',
  );
}

/** A cell in which a run has no result is missing from its estimate, so the estimate is not for the whole pool. */
async function gapNotices({ index }: Study): Promise<Notice[]> {
  const gaps = await rowsOf<{ run: string; cells: number; share: number }>(
    index,
    `SELECT r.run, count(*) FILTER (d.run IS NULL) AS cells, sum(available) FILTER (d.run IS NULL) / sum(available) AS share
     FROM (SELECT DISTINCT run, set_name FROM study) r JOIN stored.cells c ON c.set_name = r.set_name AND available > 0
     LEFT JOIN (SELECT DISTINCT run, set_name, "#stratum" FROM ${DESIGN} WHERE "#weight" IS NOT NULL) d
       ON d.run = r.run AND d.set_name = c.set_name AND d."#stratum" IS NOT DISTINCT FROM c.stratum
     GROUP BY r.run HAVING share > 0 ORDER BY share DESC, r.run`,
  );
  const [worst] = gaps;
  return noticesOf([
    'left_out',
    worst !== undefined &&
      `The estimate for ${someNames(
        gaps.map(({ run }) => run),
        3,
      )} does not cover the whole pool. ${JSON.stringify(worst.run)} has no result in ${counted(worst.cells, 'cell')} with ${(100 * worst.share).toFixed(1)}% of the pool's rows, and its rate describes only the other cells.`,
  ]);
}

/**
 * If a run has no result on some problems, because of errors or --limit, their weight goes to its other problems in the
 * same cell. This is done before --where, so that a filter picks a part of the pool and changes no weight.
 */
export async function weighted(study: Study, { errors, set }: StudyFilters): Promise<Study> {
  await checkWeights(study);
  await study.index.run(`CREATE OR REPLACE TEMP TABLE ${DESIGN} AS
    WITH sampled AS (
      SELECT set_name, problem_id, stratum, weight, dense_rank() OVER (ORDER BY set_name, recipe, stratum) AS cell,
        sum(weight) OVER own AS whole, count(*) OVER own AS kept, coalesce(tried, count(*) OVER own) AS tried
      FROM stored.set_problems WINDOW own AS (PARTITION BY set_name, recipe, stratum)
    ), attempted AS (
      SELECT run, set_name, problem_id, bool_or(status = 'graded' OR ${errors === 'fail'}) AS has_result
      FROM ${await attemptsOn(study.index, set)} GROUP BY 1, 2, 3
    )
    SELECT run, set_name, problem_id, stratum AS "#stratum", cell AS "#cell",
      weight * whole / sum(weight) FILTER (has_result) OVER own AS "#weight",
      tried * count(*) FILTER (has_result) OVER own / kept AS "#drawn"
    FROM attempted JOIN sampled USING (set_name, problem_id) WINDOW own AS (PARTITION BY run, cell)`);
  const about: Notice = {
    kind: 'weighted',
    message:
      "These rates use the sampling weights. They estimate the rate on every problem that the set's query could give, so they can differ from solved / counted.",
  };
  return { ...study, isWeighted: true, notices: [...study.notices, about, ...(await gapNotices(study))] };
}
