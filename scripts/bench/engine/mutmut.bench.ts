// mutmut's mutants per second beside our removals per second, each with one job. The work differs: mutmut
// stops at a mutant's first failing test, and we find every failing test.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withScratchFolder } from '../../../src/core/scratch.js';
import { lastLines } from '../../../src/core/wording.js';
import { screen } from '../../../src/index.js';
import { openSuite, type Suite } from '../../../src/pytest/suite.js';
import { namedRepos } from '../../../src/repos/catalog.js';
import { Installer } from '../../../src/repos/environment/installer.js';
import { runProcess } from '../../../src/sandbox/process.js';
import { readRecord } from '../../../src/store/records.js';
import { writeCheckout } from './plain.js';
import { checkNone, describeMachine, forgetScreening, preparePackages, printTable } from './setup.js';

const MUTMUT = 'mutmut==3.10.0';
/** mutmut is timed for this long from its first verdict, so its set-up costs it nothing. */
const WINDOW_SECONDS = 30;
const SETUP_SECONDS = 600;

function countVerdicts(folder: string): number {
  if (!existsSync(folder)) return 0;
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) =>
    name.endsWith('.py.meta'),
  );
  const verdicts = (text: string): number =>
    /"exit_code_by_key":\s*\{([^}]*)/.exec(text)?.[1]?.match(/":\s*-?\d/g)?.length ?? 0;
  return files.reduce((total, name) => total + verdicts(readFileSync(join(folder, name), 'utf8')), 0);
}

/** Says why, where mutmut cannot share an environment with the package, as with click, which it needs itself. */
async function prepare(suite: Suite, venv: string, folder: string): Promise<string | undefined> {
  const { repo, workspace, tree } = suite;
  writeCheckout(suite, folder);
  const places = { venv, copy: folder, scratch: join(folder, '..') };
  const installer = new Installer({ ...suite, ...places, interpreter: suite.environment.interpreter });
  await installer.create(false);
  const { frozen } = readRecord(workspace, 'environment', repo.environment_id);
  const installed = await installer.install([
    MUTMUT,
    '--editable',
    folder,
    ...frozen.filter((pin) => !/^(pip|setuptools)==/.test(pin)),
  ]);
  if (installed.exitCode !== 0) return lastLines(installed.output);
  const tests = tree.files().filter((path) => path.endsWith('.py') && !repo.source_files.includes(path));
  const settings = { source_paths: repo.code_paths, do_not_mutate: tests };
  const lines = Object.entries(settings).map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
  writeFileSync(
    join(folder, 'pyproject.toml'),
    `${tree.text('pyproject.toml')}\n[tool.mutmut]\n${lines.join('')}`,
  );
  return undefined;
}

/** Mutants a second, or the end of what mutmut said where it gave no verdict. */
function mutmutRate(suite: Suite): Promise<number | string> {
  return withScratchFolder(async (scratch) => {
    const [venv, folder] = [join(scratch, 'venv'), join(scratch, 'repo')];
    const fault = await prepare(suite, venv, folder);
    if (fault !== undefined) return fault;
    const stop = new AbortController();
    const seen: { count: number; at: number }[] = [];
    const timer = setInterval(() => {
      const count = countVerdicts(join(folder, 'mutants'));
      if (count > (seen.at(-1)?.count ?? 0)) seen.push({ count, at: performance.now() / 1000 });
      if (seen[0] && performance.now() / 1000 - seen[0].at > WINDOW_SECONDS) stop.abort();
    }, 1000);
    const env = { PATH: `${join(venv, 'bin')}:/usr/bin:/bin`, LANG: 'C.UTF-8' };
    const options = { cwd: folder, env, timeoutSeconds: SETUP_SECONDS, signal: stop.signal, endStrays: true };
    const result = await runProcess([join(venv, 'bin', 'mutmut'), 'run', '--max-children', '1'], options)
      .catch((error: unknown) => (stop.signal.aborted ? undefined : Promise.reject(error)))
      .finally(() => clearInterval(timer));
    const [first, last] = [seen[0], seen.at(-1)];
    return first && last && last !== first
      ? (last.count - first.count) / (last.at - first.at)
      : lastLines(result?.output ?? '', 4);
  });
}

export async function run(args: string[]): Promise<void> {
  describeMachine();
  const { workspace, repos } = await preparePackages('screening', args);
  forgetScreening(workspace);
  const rows = [];
  for (const repo of namedRepos(workspace, repos)) {
    const started = performance.now();
    const screened = await screen({ workspace: workspace.root, repos: [repo.name], jobs: 1 });
    checkNone(screened.failures);
    const ours = (screened.repos[0]?.functions ?? 0) / ((performance.now() - started) / 1000);
    const theirs = await mutmutRate(await openSuite({ workspace, sandbox: 'none' }, repo));
    if (typeof theirs === 'string') console.log(`mutmut gave no verdict on ${repo.name}:\n${theirs}\n`);
    rows.push({
      repo: repo.name,
      our_removals_per_second: ours,
      mutmut_mutants_per_second: typeof theirs === 'string' ? null : theirs,
    });
  }
  printTable(rows);
}
