// Grades the function bodies that real models wrote for DevEval, and checks the grader and the model of difficulty on them.
// Arguments: the workspace to keep, and `--write` to replace the shipped model. A second run resumes the first.
import { join } from 'node:path';
import { sheetsAsText } from '../../../src/cli/sheets.js';
import { packagePath } from '../../../src/core/package.js';
import { withIndex } from '../../../src/db/read.js';
import { fitRasch } from '../../../src/difficulty/irt.js';
import { ablationSheets } from '../../../src/figures/tables/ablation.js';
import { calibrate, sql } from '../../../src/index.js';
import { mean } from '../../../src/stats/moments.js';
import { isReason } from '../../../src/stats/reason.js';
import { Workspace } from '../../../src/store/workspace.js';
import { calibrationData } from '../../../src/study/calibration-data.js';
import { openResults, openStudy } from '../../../src/study/open-study.js';
import { printTable } from '../engine/setup.js';
import { checkVerdicts, gradeDevEval, SET } from './graded.js';
import { pilotRows } from './pilots.js';
import { crossFitted, FEATURES, writeShipped } from './shipped-fit.js';

const OURS = `FROM results WHERE set_name = '${SET}'`;

const COUNTS = `SELECT repo, count(DISTINCT problem_id) AS functions, count(solved) AS graded, count_if(solved) AS solves,
  count_if(solved AND safety_flags IS NOT NULL) AS "flagged solves", count_if(failure_kind = 'tampering') AS tampering,
  count_if(stop_reason = 'not_applied') AS "not applied" ${OURS} GROUP BY ROLLUP (repo) ORDER BY repo`;

const RATES = `SELECT p.agent, 100 * avg(solved::INT) AS ours, any_value(pass_at_1_percent) AS published
  FROM (${OURS}) r JOIN read_csv($published) p ON r.agent = 'replay:' || p.agent GROUP BY ALL ORDER BY published DESC`;

const midRank = (value: string): string =>
  `rank() OVER (ORDER BY ${value}) + count(*) OVER (PARTITION BY ${value}) / 2`;
const SPEARMAN = `SELECT corr(a, b) AS spearman FROM (SELECT ${midRank('ours')} AS a, ${midRank('published')} AS b FROM (${RATES}))`;

export async function run(args: string[]): Promise<void> {
  const data = process.env.BREAKPOINT_REFERENCE_DATA;
  if (!data)
    return console.log('Skipped: BREAKPOINT_REFERENCE_DATA does not name the folder of the real results.');
  const workspace = args.find((arg) => arg !== '--write') ?? packagePath('.cache', 'bench', SET);
  await gradeDevEval(join(data, SET), workspace);
  await checkVerdicts(workspace);
  const params = { published: join(data, SET, 'published_pass1.csv') };
  printTable((await sql({ workspace, query: COUNTS })).rows);
  for (const query of [RATES, SPEARMAN]) printTable((await sql({ workspace, query, params })).rows);

  for (const features of [undefined, FEATURES]) {
    console.log(features ? 'The features of the shipped model:' : 'The default features:');
    const { ablation = [], notices } = await calibrate({ workspace, set: SET, features, ablate: true });
    const rows = features ? ablation.slice(0, 3) : ablation;
    console.log(await sheetsAsText(ablationSheets(rows, notices), undefined));
  }
  const study = await withIndex(new Workspace(workspace), async (index) =>
    calibrationData(await openStudy(await openResults(index), { set: SET }), undefined),
  );
  if (isReason(study)) throw new Error(study.reason);
  const { predicted, spread } = crossFitted(study);
  const covered = fitRasch(study.responses).difficulty.map((value, at) =>
    Number(Math.abs(value - (predicted[at] as number)) <= 1.96 * (spread[at] as number)),
  );
  console.log(
    `On held-out packages, ${(100 * mean(covered)).toFixed(1)}% of the intervals contain the measured difficulty.\n`,
  );
  printTable(pilotRows(study));
  if (args.includes('--write')) writeShipped(study);
}
