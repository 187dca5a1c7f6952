// How many popular packages reach a good baseline from `add pypi:NAME==VERSION` alone, and why the rest do not.
// Give names to run only those packages. A package that has a result is not run again, unless you pass --again.
// --baseline-runs is passed to `add`.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { sum } from '../../../src/core/collections.js';
import { packagePath } from '../../../src/core/package.js';
import { add, screen, sql } from '../../../src/index.js';
import { GOOD_SHARE, testsIn } from '../../../src/pytest/causes.js';
import { currentRepos } from '../../../src/repos/catalog.js';
import { treeOf } from '../../../src/repos/snapshot.js';
import { writeAtomically } from '../../../src/store/atomic.js';
import { findRecord } from '../../../src/store/records.js';
import { Workspace } from '../../../src/store/workspace.js';
import { describeMachine, printTable } from './setup.js';

const FOLDER = packagePath('.cache', 'bench', 'baselines');

interface Result {
  package: string;
  outcome: string;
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

/** Each package has a workspace of its own, so that several processes can share the list. */
async function measure(release: string, commit: string, baselineRuns: number | undefined): Promise<Result> {
  const started = performance.now();
  const workspace = join(FOLDER, nameOf(release));
  rmSync(workspace, { recursive: true, force: true });
  const added = await add({ workspace, sources: [`pypi:${release}`], baselineRuns });
  const { failures } = added.failures.length
    ? added
    : await screen({ workspace, baselineOnly: true, jobs: 1 });
  const [row] = added.failures.length ? [] : (await sql({ workspace, query: 'FROM baselines' })).rows;
  const store = new Workspace(workspace);
  const uncollected = currentRepos(store).flatMap((repo) =>
    (findRecord(store, 'baseline', repo.environment_id)?.collection_errors ?? []).map(({ test }) =>
      testsIn(treeOf(store, repo), test),
    ),
  );
  const total = (...columns: string[]): number => sum(columns.map((name) => Number(row?.[name] ?? 0)));
  rmSync(store.path('cache'), { recursive: true, force: true });
  return {
    package: release,
    outcome: String(row?.outcome ?? 'error'),
    // A test that is set aside passes on the original code.
    passing: failures.length ? 0 : total('passing_tests', 'set_aside_tests'),
    not_passing: total('failing_tests', 'flaky_tests') + sum(uncollected),
    skipped: total('skipped_tests'),
    python: String(row?.python_version ?? ''),
    versions: String(row?.dependency_date ?? row?.lock_file ?? 'newest'),
    added: String(row?.added_packages ?? '').replaceAll('\n', ' '),
    seconds: Math.round((performance.now() - started) / 1000),
    commit,
    message: failures[0]?.message ?? String(row?.message ?? ''),
  };
}

export async function run(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { again: { type: 'boolean' }, 'baseline-runs': { type: 'string' } },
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
  const runs = values['baseline-runs'] === undefined ? undefined : Number(values['baseline-runs']);
  const results: Result[] = [];
  for (const release of all.filter((one) => positionals.length === 0 || positionals.includes(nameOf(one)))) {
    const file = resultFile(release);
    if (values.again || !existsSync(file))
      writeAtomically(file, JSON.stringify(await measure(release, commit, runs)));
    results.push(JSON.parse(readFileSync(file, 'utf8')) as Result);
  }
  printTable(results.map(({ message: _message, ...row }) => row));
  for (const result of results.filter((one) => !isUsable(one)))
    console.log(`${result.package}: ${result.message}\n`);
  console.log(
    `In ${results.filter(isUsable).length} of ${results.length} packages, at least 90% of the tests pass.`,
  );
}
