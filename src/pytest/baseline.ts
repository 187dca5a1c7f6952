// Runs the untouched suite several times, to learn which tests can be trusted.
import { posix } from 'node:path';
import { sum } from '../core/collections.js';
import { withoutWrittenSecrets } from '../core/secrets.js';
import { counted, lastLines, shellWord } from '../core/wording.js';
import { addAgain } from '../repos/add-again.js';
import type { Complaints } from '../repos/environment/missing.js';
import { SetupError } from '../repos/setup-error.js';
import { findTestFiles } from '../repos/test-files.js';
import type { Tree } from '../repos/tree.js';
import { forOwnCode } from '../sandbox/sandbox.js';
import type { RecordBody, Repo } from '../schema/subjects.js';
import { addPackages, adviceOn, headlineOf, usualAdvice, warningOn } from './causes.js';
import { readReport, type SuiteReport } from './report.js';
import { type Host, runSession, type Session } from './session.js';

type BaselineBody = RecordBody<'baseline'>;
/** How the tests are run and named. */
type TestCommand = Pick<BaselineBody, 'command' | 'has_full_ids'>;
export type BaselineRun = SuiteReport & { session: Session };

const PYTEST = 'python -m pytest';

/**
 * The test commands to try, in order. If plain pytest finds no tests, we name the test files, and then try doctests.
 */
export function commandsFor(repo: Repo, tree: Tree): string[] {
  if (repo.settings.test_command) return [repo.settings.test_command];
  const tests = [...findTestFiles({ paths: tree.pythonFiles(), text: (path) => tree.text(path) })].filter(
    (path) => !/^(__\w+__|conftest)\.py$/.test(posix.basename(path)) && /^\s*def test/m.test(tree.text(path)),
  );
  const doctests = repo.source_files.filter((path) => /^\s*>>> /m.test(tree.text(path)));
  const over = (flags: string, files: string[]): string[] =>
    files.length ? [`${PYTEST} ${flags}${files.map(shellWord).join(' ')}`] : [];
  return [PYTEST, ...over('', tests), ...over('--doctest-modules ', doctests)];
}

/** Whether a run that reached its time limit spent most of that time in tests that finished. */
export const isOnlySlow = ({ tests, session }: BaselineRun): boolean =>
  sum([...tests.values()].map(({ seconds }) => seconds)) > session.seconds / 2;

/** Tests that wait for a server which is not there can use up the whole time limit. */
function slowFailures(host: Host, tree: Tree, run: BaselineRun): string {
  const failed = [...run.tests.values()]
    .filter(({ outcome }) => outcome === 'failed')
    .sort((a, b) => b.seconds - a.seconds);
  const seconds = sum(failed.map((test) => test.seconds));
  if (!failed[0] || seconds < run.session.seconds / 3) return '';
  const message = failed[0].message ?? '';
  const advice = adviceOn(host, tree, message, complaintsOf(run)) ?? '';
  return `\nTests that failed took ${Math.round(seconds)} s of that time, such as ${failed[0].id}: ${headlineOf(message)}\n${advice}`;
}

function checkRun(host: Host, tree: Tree, command: string, run: BaselineRun): void {
  const { repo } = host;
  const where = run.interrupted ? ` in ${run.interrupted}` : '';
  const skipIt = addAgain(repo, `--test-command "pytest --deselect ${run.interrupted ?? 'TEST'}"`);
  const output = lastLines(run.session.output);
  if (run.ending === 'timeout') {
    const limit = repo.settings.test_timeout;
    if (isOnlySlow(run))
      throw new SetupError(
        'timeout',
        `The suite needs more than its limit of ${limit} s. ${counted(run.tests.size, 'test')} had finished by then.${slowFailures(host, tree, run)} Allow more time, or choose fewer tests with --test-command: ${addAgain(repo, `--test-timeout ${Math.ceil(3 * limit)}`)}`,
      );
    throw new SetupError(
      'timeout',
      `The tests were still running${where} after ${limit} s. Raise --test-timeout, or leave that test out: ${skipIt}`,
    );
  }
  if (run.ending === 'crashed') {
    const cause = run.excess ?? 'died';
    throw new SetupError('crashed', `pytest ${cause}${where}:\n${output}\nLeave that test out: ${skipIt}`);
  }
  if (!run.session.started || (run.sessions === 0 && run.session.exitCode === 0)) {
    throw new SetupError(
      'no_tests',
      `"${withoutWrittenSecrets(command)}" did not run pytest from the repository's environment:\n${output}\nGive a command that does: ${addAgain(repo, '--test-command pytest')}`,
    );
  }
  if (
    /: error: unrecognized arguments|^ERROR: (file or directory )?not found/m.test(run.session.output) &&
    run.tests.size === 0
  ) {
    throw new SetupError(
      'broken_collection',
      `pytest refused its arguments:\n${output}\nCorrect them with --test-command, or install the plugin that takes them: ${addPackages(host, tree, ['PLUGIN'])}`,
    );
  }
  if (run.ending === 'uncollected' || (run.tests.size === 0 && run.collectionErrors.length > 0)) {
    const cause = run.collectionErrors[0]?.message ?? run.session.output;
    const advice = adviceOn(host, tree, cause, complaintsOf(run)) ?? usualAdvice(host, tree);
    throw new SetupError(
      'broken_collection',
      `pytest cannot collect the tests:\n${lastLines(cause)}\n${advice}`,
    );
  }
  const [module, file] = run.foreign[0] ?? [];
  if (module) {
    throw new SetupError(
      'wrong_import',
      `The tests import ${module} from ${file}, so they would not see a corruption. Give the path of the code that the tests import: ${addAgain(repo, '--code-path PATH')}`,
    );
  }
}

function summarize(runs: BaselineRun[]): BaselineBody['tests'] {
  const ids = new Set(runs.flatMap((run) => [...run.tests.keys()]));
  return [...ids].map((id) => {
    const results = runs.flatMap((run) => run.tests.get(id) ?? []);
    const [outcome = 'failed', other] = new Set(results.map((result) => result.outcome));
    const steady = ({ passed: 'passing', failed: 'failing', skipped: 'skipped' } as const)[outcome];
    const skips = Math.max(0, ...results.map((result) => result.skipped_subtests ?? 0));
    return {
      id,
      status: results.length < runs.length ? 'unstable_id' : other ? 'flaky' : steady,
      seconds: Math.max(0, ...results.map((result) => result.seconds)),
      message: results.find((result) => result.message)?.message ?? null,
      ...(skips > 0 && { skipped_subtests: skips }),
    };
  });
}

export async function runUnchecked(
  host: Host,
  tree: Tree,
  { command, has_full_ids }: TestCommand,
  hashSeed: number,
  tests: string[],
): Promise<BaselineRun> {
  const request = { kind: 'run', tests, has_full_ids, messages: 200 } as const;
  const session = await runSession(host, tree, {
    command,
    request,
    hashSeed,
    timeoutSeconds: host.repo.settings.test_timeout,
  });
  return { ...readReport(session), session };
}

export function complaintsOf({ collectionErrors, tests, session }: BaselineRun): Complaints {
  const messages = [...collectionErrors, ...tests.values()].flatMap(({ message }) => message ?? []);
  return {
    // If tests ran, the output also holds what passing tests printed, and their errors are no reason to install anything.
    errors: [...messages, ...(messages.length + tests.size === 0 ? [session.output] : [])].join('\n'),
    uncollected: collectionErrors.map(({ test }) => test),
  };
}

/**
 * Checks that some test fails when all the source is broken. Tests may run the source only in subprocesses, where we
 * cannot see the imports. If they ran a copy instead, no removal would be noticed.
 */
async function checkUsesSource(
  host: Host,
  tree: Tree,
  { command, has_full_ids }: TestCommand,
  tests: BaselineBody['tests'],
): Promise<void> {
  const { repo } = host;
  const broken = repo.source_files.reduce(
    (edited, path) => edited.with(path, Buffer.from('raise ImportError\n')),
    tree,
  );
  const request = { kind: 'run', tests: tests.map(({ id }) => id), has_full_ids, messages: 0 } as const;
  const report = readReport(
    await runSession(host, broken, { command, request, timeoutSeconds: repo.settings.test_timeout }),
  );
  if (tests.some(({ id, status }) => status === 'passing' && report.tests.get(id)?.outcome !== 'passed'))
    return;
  throw new SetupError(
    'wrong_import',
    `The tests pass without the code in ${repo.code_paths.join(', ')}, so they would not see a corruption. Give the path of the code that the tests use: ${addAgain(repo, '--code-path PATH')}`,
  );
}

/** `tried` has the first run of some commands, if they already ran in this environment. */
export async function measureBaseline(
  given: Host,
  tree: Tree,
  tried?: ReadonlyMap<string, BaselineRun>,
): Promise<BaselineBody> {
  // The baseline must be the same whether or not the command that measures it also runs a model's code.
  const host = { ...given, sandbox: forOwnCode(given.sandbox) };
  const { repo } = host;
  const runOnce = async (
    way: TestCommand,
    seed: number,
    tests: string[],
    done?: BaselineRun,
  ): Promise<BaselineRun> => {
    const run = done ?? (await runUnchecked(host, tree, way, seed, tests));
    checkRun(host, tree, way.command, run);
    return run;
  };
  for (const command of commandsFor(repo, tree)) {
    let first = await runOnce({ command }, 0, [], tried?.get(command));
    if (first.tests.size === 0) continue;
    const way: TestCommand = { command, ...(first.sessions > 1 && { has_full_ids: true }) };
    if (way.has_full_ids) first = await runOnce(way, 0, []);
    const runs = [first];
    while (runs.length < repo.settings.baseline_runs) {
      runs.push(await runOnce(way, runs.length, [...first.tests.keys()]));
    }
    const tests = summarize(runs);
    if (!tests.some((test) => test.status === 'passing')) {
      const example = tests.find((test) => test.message);
      const detail = example
        ? ` For example, ${example.id} says:\n${lastLines(example.message ?? '')}\n`
        : ' ';
      const advice =
        adviceOn(host, tree, example?.message ?? '', complaintsOf(first)) ?? usualAdvice(host, tree);
      throw new SetupError(
        'no_passing_tests',
        `None of the ${tests.length} tests passes in every baseline run.${detail}${advice}`,
      );
    }
    if (first.imported.length === 0) await checkUsesSource(host, tree, way, tests);
    const collection_errors = [
      ...new Map(runs.flatMap((run) => run.collectionErrors.map((error) => [error.test, error]))).values(),
    ];
    const warning = warningOn(host, tree, { tests, collection_errors }, complaintsOf(first));
    return {
      ...way,
      sandbox: host.sandbox,
      runs: runs.length,
      seconds: Math.max(...runs.map((run) => run.session.seconds)),
      sessions: first.sessions,
      imported: first.imported,
      collection_errors,
      tests,
      ...(warning && { warning }),
    };
  }
  const next = repo.origin.startsWith('pypi:')
    ? 'The source distribution on PyPI may not include the tests. Add the repository from its git URL.'
    : `Give the path of the tests: ${addAgain(repo, '--test-command "pytest PATH"')}`;
  throw new SetupError('no_tests', `pytest collected no tests. ${next}`);
}
