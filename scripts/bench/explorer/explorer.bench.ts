// How soon each view of the explorer is usable, in Chromium, on a synthetic workspace.
// Arguments: the number of functions and of attempts (default 100,000), and `build` to stop once the workspace is made.
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser } from 'playwright-core';
import { packagePath } from '../../../src/core/package.js';
import { readRows } from '../../../src/db/read.js';
import { syncIndex } from '../../../src/db/sync.js';
import { FIGURES } from '../../../src/figures/figures.js';
import { Workspace } from '../../../src/store/workspace.js';
import { describeMachine, printTable } from '../engine/setup.js';
import { median } from '../graph/setup.js';
import { launch, settled, startServer } from './browser.js';
import { addSyntheticRepos } from './synthetic.js';
import { addSyntheticProblems, type MadeProblem, planRun } from './synthetic-runs.js';

const RUNS = 10;
const VISITS = 5;
const PROBLEMS = 'SELECT problem_id, difficulty FROM problems ORDER BY 1';
const CHARTED = 'SELECT code_line_count, harmonic FROM functions';

async function build(size: number): Promise<Workspace> {
  const root = packagePath('.cache', 'bench', `explorer-${size}`);
  if (existsSync(`${root}/built`)) return new Workspace(root);
  rmSync(root, { recursive: true, force: true });
  const workspace = new Workspace(root);
  await addSyntheticRepos(workspace, size);
  await addSyntheticProblems(workspace, size / RUNS);
  const problems = await readRows<MadeProblem>(workspace, PROBLEMS);
  for (let run = 0; run < RUNS; run++) {
    const attempt = planRun(workspace, `synthetic-${run}`, (run + 0.5) / RUNS, problems);
    while (attempt());
    await syncIndex(workspace);
  }
  writeFileSync(`${root}/built`, '');
  return workspace;
}

/** Each view's address for a visit, and what is on the page once it is usable. Visits differ, so no cache serves them. */
async function viewsOf(
  workspace: Workspace,
): Promise<Record<string, [address: (visit: number) => string, ready: string]>> {
  const picks = await readRows<Record<string, string>>(
    workspace,
    `SELECT DISTINCT ON (function_id) function_id, problem_id, attempt_id FROM results ORDER BY degree DESC, 1, 3 LIMIT ${VISITS}`,
  );
  const query =
    (sql: string) =>
    (_visit: number): string =>
      `sql?${new URLSearchParams({ q: sql })}`;
  const centralities = ['harmonic', 'pagerank', 'harmonic_in', 'degree', 'betweenness'];
  return {
    Overview: [() => '', 'table'],
    'SQL, every function by difficulty': [() => 'sql', 'table'],
    'SQL, solve rate by run': [query('SELECT run, avg(solved::INT) FROM results GROUP BY run'), 'table'],
    'SQL, every column of every attempt': [query('FROM results'), 'table'],
    'SQL, a chart': [(visit) => `${query(CHARTED)(visit)}&show=chart`, 'canvas'],
    'Difficulty map': [(visit) => `map?y=${centralities[visit]}`, '.points'],
    Function: [(visit) => `function?id=${picks[visit]?.function_id}`, '.source'],
    Problem: [(visit) => `problem?id=${picks[visit]?.problem_id}`, '.diff'],
    Attempt: [(visit) => `attempt?id=${picks[visit]?.attempt_id}`, '.transcript'],
    Figures: [
      (visit) => `figures?${['', 'columns=1', 'set=synthetic', 'columns=1&name=cost', 'name=cost'][visit]}`,
      'img',
    ],
  };
}

/** From the start of navigation in a new tab, with nothing cached, to the painted view. */
async function timeVisit(browser: Browser, address: string, ready: string): Promise<number> {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  // A person does not click while the last view's processes are still starting.
  await sleep(700);
  const started = performance.now();
  await page.goto(address, { waitUntil: 'commit' });
  await settled(page, ready);
  const elapsed = performance.now() - started;
  await page.close();
  return elapsed;
}

export async function run([given = '100000', only]: string[]): Promise<void> {
  describeMachine();
  const workspace = await build(Number(given));
  printTable(
    await readRows(
      workspace,
      'SELECT (SELECT count(*) FROM functions) AS "synthetic functions", count(*) AS "synthetic attempts" FROM results',
    ),
  );
  if (only === 'build') return;
  const views = await viewsOf(workspace);
  const started = performance.now();
  const server = await startServer(workspace.root);
  console.log(`The server was ready after ${Math.round(performance.now() - started)} ms.\n`);
  const browser = await launch();
  try {
    const rows = [];
    for (const [view, [address, ready]] of Object.entries(views)) {
      const times: number[] = [];
      for (let visit = 0; visit < VISITS; visit++)
        times.push(Math.round(await timeVisit(browser, `${server.url}#/${address(visit)}`, ready)));
      rows.push({ view, 'first ms': times[0], 'median ms': median(times), 'slowest ms': Math.max(...times) });
    }
    printTable(rows);
    const figures = [];
    for (const { name } of FIGURES) {
      const address = `${server.url}#/figures?name=${name}&set=synthetic&columns=1`;
      figures.push({ figure: name, ms: Math.round(await timeVisit(browser, address, 'img, .empty')) });
    }
    printTable(figures);
  } finally {
    await browser.close();
    await server.stop();
  }
}
