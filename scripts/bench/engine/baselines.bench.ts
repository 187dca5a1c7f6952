// How many of the corpus's packages reach a usable baseline with no settings of their own, and why the rest do not.
import { packagePath } from '../../../src/core/package.js';
import { withScratchFolder } from '../../../src/core/scratch.js';
import { add, screen, sql } from '../../../src/index.js';
import { checkNone, printTable } from './setup.js';

/** Shorter than the default, to bound the benchmark. */
const TEST_TIMEOUT = 120;

export function run(): Promise<void> {
  return withScratchFolder(async (workspace) => {
    checkNone(
      (await add({ workspace, from: packagePath('data', 'corpus.toml'), testTimeout: TEST_TIMEOUT }))
        .failures,
    );
    const { repos, failures } = await screen({ workspace, baselineOnly: true });
    const query =
      'SELECT repo, outcome, passing_tests, failing_tests, flaky_tests, seconds FROM baselines ORDER BY repo';
    printTable((await sql({ workspace, query })).rows);
    for (const { repo, message } of failures) console.log(`${repo}: ${message}\n`);
    console.log(`${repos.length} of ${repos.length + failures.length} packages have a usable baseline.`);
  });
}
