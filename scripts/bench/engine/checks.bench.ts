// What a repository's checks of the test engine cost, beside tracing and screening it, and what they found.
import { sum } from '../../../src/core/collections.js';
import { readRows } from '../../../src/db/read.js';
import { screen } from '../../../src/index.js';
import type { Executor } from '../../../src/jobs/executor.js';
import { withLocalPool } from '../../../src/jobs/local-pool.js';
import { listTargets, screenMissing } from '../../../src/pipeline/screen/screening.js';
import { openStage } from '../../../src/pipeline/stage.js';
import { compareWithPlain } from '../../../src/pytest/plain.js';
import { openSuite } from '../../../src/pytest/suite.js';
import { namedRepos } from '../../../src/repos/catalog.js';
import { chooseSandbox } from '../../../src/sandbox/choose.js';
import { analysisId } from '../../../src/schema/ids.js';
import { describeMachine, forgetScreening, preparePackages, printTable } from './setup.js';

async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

export async function run(args: string[]): Promise<void> {
  describeMachine();
  const { workspace, repos } = await preparePackages('screening', args);
  forgetScreening(workspace);
  const stage = openStage({ workspace: workspace.root });
  const context = {
    workspace,
    sandbox: await chooseSandbox('auto', false),
    signal: stage.signal,
    threads: 1,
  };
  const rows = [];
  for (const repo of namedRepos(workspace, repos)) {
    const suite = await openSuite(context, repo);
    const targets = await listTargets(stage, repo, analysisId(repo));
    const row = { repo: repo.name, screening: 0, plain_pytest: 0, neutral_edit: 0, fast_path: 0 };
    await withLocalPool(context, 1, async (pool) => {
      const run: Executor['run'] = async (spec, advance) => {
        const result = pool.run(spec, advance);
        if (spec.kind === 'check_screening') row.fast_path += await secondsOf(() => result);
        return result;
      };
      row.plain_pytest = await secondsOf(() => compareWithPlain(suite, suite.tree, suite.baseline));
      row.neutral_edit = await secondsOf(() =>
        run({ kind: 'transform', repo_id: repo.id, transform: 'neutral_edit' }),
      );
      const all = await secondsOf(() =>
        screenMissing(stage, { ...pool, run }, repo, analysisId(repo), targets),
      );
      row.screening = all - row.fast_path;
    });
    rows.push({ ...row, added: (row.plain_pytest + row.neutral_edit + row.fast_path) / row.screening });
  }
  console.log('Seconds, with one job:');
  printTable(rows);
  const added = sum(rows.map((row) => row.added * row.screening)) / sum(rows.map((row) => row.screening));
  console.log(`The checks add ${(100 * added).toFixed(1)}% in all.\n`);
  await screen({ workspace: workspace.root, repos, baselineOnly: true });
  printTable(await readRows<object>(workspace, 'FROM repo_checks ORDER BY ALL'));
}
