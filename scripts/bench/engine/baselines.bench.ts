// How many popular packages reach a good baseline from `add pypi:NAME==VERSION` alone, and why the rest do not.
// Give names to run only those packages. A package that has a result is not run again, unless you pass --again.
// --quick runs each suite once, and leaves out the engine's checks.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { sum, tally } from '../../../src/core/collections.js';
import { packagePath } from '../../../src/core/package.js';
import { add, screen } from '../../../src/index.js';
import { measureBaseline } from '../../../src/pytest/baseline.js';
import { GOOD_SHARE, testsIn } from '../../../src/pytest/causes.js';
import { tryTests } from '../../../src/pytest/trial.js';
import { currentRepos } from '../../../src/repos/catalog.js';
import { prepareEnvironment } from '../../../src/repos/environment/environment.js';
import { SetupError } from '../../../src/repos/setup-error.js';
import { treeOf } from '../../../src/repos/snapshot.js';
import { chooseSandbox } from '../../../src/sandbox/choose.js';
import type { Repo } from '../../../src/schema/subjects.js';
import { writeAtomically } from '../../../src/store/atomic.js';
import { findRecord, publish } from '../../../src/store/records.js';
import { Workspace } from '../../../src/store/workspace.js';
import { checkNone, describeMachine, printTable } from './setup.js';

const FOLDER = packagePath('.cache', 'bench', 'baselines');

interface Result {
  package: string;
  passing: number;
  /** Tests that fail or are flaky, and the test functions in files that pytest cannot collect. */
  not_passing: number;
  skipped: number;
  python: string;
  versions: string;
  added: string;
  seconds: number;
  commit: string;
  message: string;
}

const nameOf = (release: string): string => release.split('==')[0] ?? '';
const resultFile = (release: string): string => join(FOLDER, `${nameOf(release)}.json`);
const isUsable = ({ passing, not_passing }: Result): boolean =>
  passing > 0 && passing >= GOOD_SHARE * (passing + not_passing);

/** Returns why there is no baseline, if there is none. */
async function screenBaseline(workspace: Workspace): Promise<string | undefined> {
  return (await screen({ workspace: workspace.root, baselineOnly: true, jobs: 1 })).failures[0]?.message;
}

/** The same without the engine's checks, which run the suite at least twice more and change no test's result. */
async function baselineAlone(workspace: Workspace, repo: Repo): Promise<string | undefined> {
  const context = { workspace, repo, sandbox: await chooseSandbox(undefined, false) };
  const tree = treeOf(workspace, repo);
  try {
    const { environment, trial } = await prepareEnvironment(context, repo, (candidate) =>
      tryTests({ ...context, environment: candidate }, tree),
    );
    const body = await measureBaseline({ ...context, environment }, tree, trial?.runs);
    publish(workspace, 'baseline', repo.environment_id, body);
    return undefined;
  } catch (error) {
    if (error instanceof SetupError) return error.message;
    throw error;
  }
}

/** Each package has a workspace of its own, so that several processes can share the list. */
async function measure(release: string, commit: string, isQuick: boolean): Promise<Result> {
  const started = performance.now();
  const workspace = new Workspace(join(FOLDER, nameOf(release)));
  const baselineRuns = isQuick ? 1 : undefined;
  checkNone((await add({ workspace: workspace.root, sources: [`pypi:${release}`], baselineRuns })).failures);
  const repo = currentRepos(workspace)[0] as Repo;
  const failure = await (isQuick ? baselineAlone : screenBaseline)(workspace, repo);
  const baseline = failure ? undefined : findRecord(workspace, 'baseline', repo.environment_id);
  const environment = findRecord(workspace, 'environment', repo.environment_id);
  const { passing = 0, skipped = 0, ...others } = tally(baseline?.tests.map(({ status }) => status) ?? []);
  const uncollected =
    baseline?.collection_errors.map(({ test }) => testsIn(treeOf(workspace, repo), test)) ?? [];
  rmSync(workspace.path('cache'), { recursive: true, force: true });
  return {
    package: release,
    passing,
    not_passing: sum([...Object.values(others), ...uncollected]),
    skipped,
    python: environment?.python_version ?? '',
    versions: environment?.dependency_date ?? environment?.lock_file ?? 'newest',
    added: environment?.added_packages?.join(' ') ?? '',
    seconds: Math.round((performance.now() - started) / 1000),
    commit,
    message: failure ?? baseline?.warning ?? '',
  };
}

export async function run(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { again: { type: 'boolean' }, quick: { type: 'boolean' } },
  });
  const all =
    readFileSync(new URL('popular-packages.txt', import.meta.url), 'utf8').match(/^[^#\s]\S*/gm) ?? [];
  const unknown = positionals.find((name) => !all.some((release) => nameOf(release) === name));
  if (unknown)
    throw new Error(`There is no package "${unknown}" here. Use some of: ${all.map(nameOf).join(', ')}.`);
  describeMachine();
  const commit = execFileSync('git', ['describe', '--always', '--dirty'], { cwd: packagePath() })
    .toString()
    .trim();
  const results: Result[] = [];
  for (const release of all.filter((one) => positionals.length === 0 || positionals.includes(nameOf(one)))) {
    const file = resultFile(release);
    if (values.again)
      for (const path of [file, join(FOLDER, nameOf(release))])
        rmSync(path, { recursive: true, force: true });
    if (!existsSync(file))
      writeAtomically(file, JSON.stringify(await measure(release, commit, values.quick ?? false)));
    results.push(JSON.parse(readFileSync(file, 'utf8')) as Result);
  }
  printTable(results.map(({ message: _message, ...row }) => row));
  for (const result of results.filter((one) => !isUsable(one)))
    console.log(`${result.package}: ${result.message}\n`);
  console.log(
    `In ${results.filter(isUsable).length} of ${results.length} packages, at least 90% of the tests pass.`,
  );
}
