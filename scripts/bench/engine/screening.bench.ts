// The cost of screening every function, tracing included, beside the plain method. Then two jobs beside one.
import { sum } from '../../../src/core/collections.js';
import { packagePath } from '../../../src/core/package.js';
import { readRows } from '../../../src/db/read.js';
import { syncIndex } from '../../../src/db/sync.js';
import { openSuite } from '../../../src/pytest/suite.js';
import { namedRepos } from '../../../src/repos/catalog.js';
import type { Workspace } from '../../../src/store/workspace.js';
import { plainSeconds } from './plain.js';
import { describeMachine, forgetScreening, geometricMean, preparePackages, printTable } from './setup.js';
import { sizeMb, type Watched, watch } from './watch.js';

const screenCommand = (workspace: Workspace, repos: string[], jobs: number): Promise<Watched> =>
  watch(process.execPath, [
    packagePath('dist/cli/main.js'),
    'screen',
    ...repos,
    '--jobs',
    String(jobs),
    '--workspace',
    workspace.root,
  ]);

async function startOver(workspace: Workspace): Promise<void> {
  forgetScreening(workspace);
  await syncIndex(workspace);
}

export async function run(args: string[]): Promise<void> {
  describeMachine();
  const { workspace, repos } = await preparePackages('screening', args);
  await startOver(workspace);
  const speeds = [];
  const resources = [];
  for (const repo of namedRepos(workspace, repos)) {
    const recordsBefore = sizeMb(workspace.path('records'));
    const ours = await screenCommand(workspace, [repo.name], 1);
    const functions = (await readRows(workspace, 'FROM screenings WHERE repo = $repo', { repo: repo.name }))
      .length;
    const [plain = 0, quiet = 0] = await plainSeconds(await openSuite({ workspace, sandbox: 'none' }, repo), [
      [],
      ['--tb=no'],
    ]);
    const each = ours.seconds / functions;
    speeds.push({
      repo: repo.name,
      functions,
      seconds: ours.seconds,
      ours: each,
      plain,
      plain_tb_no: quiet,
      speedup: plain / each,
      over_tb_no: quiet / each,
    });
    resources.push({
      repo: repo.name,
      peak_memory_mb: Math.round(ours.peakMb),
      peak_temporary_mb: ours.peakTemporaryMb,
      left_temporary_mb: ours.leftTemporaryMb,
      records_mb: sizeMb(workspace.path('records')) - recordsBefore,
    });
  }
  console.log('Seconds for each function, with one job:');
  printTable(speeds);
  const [speedup, quiet] = [speeds.map((row) => row.speedup), speeds.map((row) => row.over_tb_no)].map(
    (values) => geometricMean(values).toFixed(1),
  );
  console.log(
    `Geometric mean: ${speedup} times as fast as the plain method, and ${quiet} times with --tb=no.\n`,
  );
  console.log("With one job. Memory is the whole process tree's, the suite's own included:");
  printTable(resources);

  await startOver(workspace);
  const [one, two] = [sum(speeds.map((row) => row.seconds)), await screenCommand(workspace, repos, 2)];
  console.log(
    `One job: ${one.toFixed(1)} s. Two jobs: ${two.seconds.toFixed(1)} s in ${Math.round(two.peakMb)} MB, ${(one / two.seconds).toFixed(2)} times as fast.`,
  );
}
