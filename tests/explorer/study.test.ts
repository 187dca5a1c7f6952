// The page on a workspace with several sets, imported results, errors, costs, and runs that stop. The model is scripted.
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, vi } from 'vitest';
import { type Served, settled, startServer } from '../../scripts/bench/explorer/browser.js';
import { percent, span } from '../../src/figures/tables/sheet.js';
import { analyze, corrupt, evaluate, importResults, select, sql } from '../../src/index.js';
import { startCli } from '../support/cli.js';
import { addWithPytest } from '../support/fixtures.js';
import { newPath } from '../support/folders.js';
import { commit } from '../support/git.js';
import { scriptedModel } from '../support/model-server.js';
import { SANDBOX } from '../support/sandbox.js';
import { startScriptedServer } from '../support/scripted-server.js';
import { fileOf, outcomes, statsOf } from '../support/studies.js';
import { downloaded, pageTest, rowsOf, section, soon, textOf } from './page.js';

const CLASSES = ['Incoming', 'Outgoing'].map((word) => `${word}InternationalShipmentCustomsDeclaration`);
const CALLER = 'from shop.steps import first\n\n\ndef run():\n    return first(0)\n';
const FILES = {
  'shop/__init__.py': '',
  'shop/one.py': CALLER,
  'shop/two.py': CALLER,
  'shop/steps.py': [
    `def first(x):\n${'    x += 1\n'.repeat(420)}    return second(x)\n`,
    'def second(x):\n    return x - 420\n',
    'def third(x):\n    y = x + 3\n    return y\n',
    ...CLASSES.map((name) => `class ${name}:\n    def validate_and_submit(self):\n        return first(1)\n`),
  ].join('\n\n'),
  'tests/test_steps.py': ['first(1) == 1', 'second(420) == 0', 'third(0) == 3']
    .map((claim, at) => `from shop.steps import *\n\n\ndef test_${at}():\n    assert ${claim}\n`)
    .join('\n\n'),
};

const workspace = newPath();
const TESTS = { workspace, sandbox: SANDBOX, gradeRuns: 1, jobs: 1 };
let server: Served;

const idOf = async (query: string) => ({
  id: String(Object.values((await sql({ workspace, query })).rows[0])[0]),
});
const runRow = async (page: Page, run: string) =>
  (await rowsOf(page, 'Runs')).find(([name]) => name.startsWith(run));

/** It solves first, gives a wrong patch for second, and meets an error on third. */
async function runModel(): Promise<void> {
  const { baseUrl, close } = await startScriptedServer(({ brief }) => {
    if (brief.includes('body of third')) return { status: 400, message: 'The provider is unwell.' };
    const name = brief.includes('body of first') ? 'first' : 'second';
    return [['submit_attempt', { code: `def ${name}(x):\n    return 1\n` }]];
  });
  vi.stubEnv('OPENAI_API_KEY', 'dummy');
  const prices = fileOf('"openai:scripted" = { input = 10, output = 100 }', 'prices.toml');
  await evaluate({
    ...TESTS,
    set: 'three',
    agent: 'openai:scripted',
    run: 'model',
    testBudget: 1,
    baseUrl,
    prices,
  }).finally(close);
}

describe('a study', { tags: ['slow'] }, () => {
  beforeAll(async () => {
    const checkout = newPath('shop');
    commit(checkout, FILES, '2021-03-04');
    await addWithPytest(workspace, {}, '', { sources: [checkout] } as object);
    await analyze({ workspace, history: true });
    await select({
      workspace,
      set: 'three',
      sql: "FROM functions WHERE qualname IN ('first', 'second', 'third')",
    });
    await corrupt({ workspace, sandbox: SANDBOX, set: 'three', minFailing: 1 });
    await select({ workspace, set: 'pair', sql: "FROM functions WHERE qualname IN ('first', 'second')" });
    await corrupt({ workspace, sandbox: SANDBOX, set: 'pair', minFailing: 1, multi: 2 });
    await runModel();
    await evaluate({ ...TESTS, set: 'pair', agent: 'noop', run: 'on-pair' });
    await evaluate({ ...TESTS, set: 'three', agent: 'oracle', run: 'chosen', adaptive: 2 });
    // "uneven" has four samples of one problem, so its rate is 1/12, and solved / graded is 4/15.
    const again = [1, 2, 3].flatMap((sample) => outcomes('uneven', '1', () => ({ sample })));
    const once = Object.entries({ uneven: '100000000000', other: '111111000000' }).flatMap(([agent, marks]) =>
      outcomes(agent, marks, (at) => ({ sample: 0, size: at })),
    );
    const rows = [...once, ...again.map((row) => ({ ...row, size: 0 }))];
    await importResults({ workspace, files: [fileOf(rows)], set: 'theirs' });
    server = await startServer(workspace);
  });
  afterAll(() => server?.stop());

  pageTest(
    'has the rates of stats, its imported set, and an estimate for its adaptive run',
    async (page, visit) => {
      await visit(server.url, '');
      const { rows } = await statsOf(workspace);
      expect(rows).toHaveLength(4);
      for (const { run, rate, low, high } of rows)
        expect((await runRow(page, String(run)))?.slice(6, 8)).toEqual([
          expect.stringContaining(percent(rate)),
          span(low, high),
        ]);
      expect((await runRow(page, 'uneven'))?.slice(3, 7)).toEqual(['15', '0', '4', '8.3%']);
      expect((await runRow(page, 'model'))?.slice(2)).toEqual([
        ...['done', '2', '1', '1', '50.0%33.3% to 66.7% with errors', '9.5% to 90.5%', '$0.0040'],
      ]);
      const [{ estimated_rate }] = (await sql({ workspace, query: 'FROM runs WHERE is_adaptive' })).rows;
      expect(await runRow(page, 'chosen')).toEqual([
        ...[expect.stringContaining('adaptive'), 'three', 'done', '2', '0', '2'],
        ...[percent(Number(estimated_rate)), expect.stringContaining('(estimate)'), '–'],
      ]);
      expect(await rowsOf(page, 'Sets')).toContainEqual(['theirs', 'results', '–', '12']);
      await page.getByLabel('Set', { exact: true }).selectOption('theirs');
      await soon(async () => (await rowsOf(page, 'Runs')).map((row) => row[6])).toEqual(['50.0%', '8.3%']);
    },
  );

  pageTest('steps through a set, to attempts with a patch, a cost and an error', async (page, visit) => {
    const open = async (link: ReturnType<Page['locator']>, title: string): Promise<void> => {
      await link.click();
      await soon(() => textOf(page, 'h1')).toEqual([title]);
    };
    const [next, previous] = ['Next →', '← Previous'].map((name) => page.getByRole('link', { name }));
    const attempt = section(page, 'Attempts').getByRole('row', { name: 'model' }).getByRole('link').first();
    for (const [set, titles] of Object.entries({
      theirs: ['p0', 'p1', 'p10'],
      three: ['first', 'third', 'second'],
    })) {
      await visit(server.url, '');
      await section(page, 'Sets').getByRole('link', { name: set }).click();
      await open(section(page, 'Result').getByRole('link').first(), titles[0]);
      expect(await previous.count()).toBe(0);
      for (const title of titles.slice(1)) await open(next, title);
    }
    expect(await next.count()).toBe(0);
    expect(await textOf(page, 'nav.toolbar span')).toContain('Problem 3 of 3 in the set three');

    await open(attempt, 'openai:scripted on second');
    expect(await textOf(page, '.title .badge')).toEqual(['not solved']);
    expect(await section(page, "The agent's patch").locator('.added .text').allTextContents()).toEqual([
      '    return 1',
    ]);
    expect(await textOf(page, '.facts div')).toContain('Cost$0.0020');
    await page.goBack();
    await open(previous, 'third');
    await open(attempt, 'openai:scripted on third');
    expect(await textOf(page, '.title .badge, .alert')).toEqual([
      'error',
      expect.stringContaining('The provider is unwell.'),
    ]);
  });

  pageTest('shows both bugs of a problem, and a run on it on the map', async (page, visit) => {
    await visit(server.url, 'problem', await idOf("SELECT problem_id FROM problems WHERE set_name = 'pair'"));
    expect(await textOf(page, '.diff .removed .text')).toContain('    return x - 420');
    expect(await page.locator('.diff').evaluate((diff) => diff.scrollHeight - diff.clientHeight)).toBe(0);

    const rated = async () =>
      (await rowsOf(page, 'Functions')).flatMap((row) =>
        row.at(-1) === '–' ? [] : `${row[0]} ${row.at(-1)}`,
      );
    await visit(server.url, 'map');
    expect(await rated()).toEqual(['first 100%', 'second 0%']);
    await page.getByLabel('Solve rate of').selectOption('on-pair');
    await soon(rated).toEqual(['first 0%', 'second 0%']);
    expect(await textOf(page, '.caption')).toEqual([
      expect.stringContaining('on problems with several corruptions'),
    ]);
  });

  pageTest(
    "shows a function's date, its predicted difficulty, and its callers' whole names",
    async (page, visit) => {
      const [found] = (await sql({ workspace, query: "FROM functions WHERE qualname = 'first'" })).rows;
      await visit(server.url, 'function', { id: String(found.function_id) });
      expect(await textOf(page, '.facts div')).toEqual(
        expect.arrayContaining([
          expect.stringContaining('Changed on2021-03-04'),
          expect.stringContaining(
            `Predicted difficulty${Number(found.predicted_difficulty).toFixed(2)} logits (`,
          ),
        ]),
      );
      expect((await textOf(page, '.callers li')).sort()).toEqual([
        ...CLASSES.map((name) => `${name}.validate_and_submit`),
        ...['runshop/one.py:4', 'runshop/two.py:4'],
      ]);
      const hidden = await page
        .locator('.graph, .graph :is(ul, li, a)')
        .evaluateAll((parts) => parts.map((part) => part.scrollWidth - part.clientWidth));
      expect(new Set(hidden)).toEqual(new Set([0]));
    },
  );

  pageTest('draws one set by default, and names each download after its figure', async (page, visit) => {
    await visit(server.url, 'figures', { name: 'contrast' });
    await settled(page, 'figure img');
    expect(await textOf(page, '[data-copy]')).toEqual([
      expect.stringContaining('on shared problems'),
      `breakpoint plot contrast --set theirs --workspace ${workspace}`,
    ]);
    expect(await page.getByLabel('Baseline').locator('option').allTextContents()).toEqual([
      'second best',
      'other',
      'uneven',
    ]);
    await visit(server.url, 'figures', { name: 'metric', metric: 'size', columns: '1' });
    const file = await downloaded(
      page,
      page.getByRole('button', { name: 'PDF' }),
      'metric-theirs-size-narrow.pdf',
    );
    expect(String(file)).toMatch(/^%PDF/);
    await page.getByRole('link', { name: 'Solve rate by agent' }).click();
    await page.getByLabel('Set', { exact: true }).selectOption('');
    await soon(() => textOf(page, '[data-copy="command"]')).toEqual([
      `breakpoint plot agents --columns 1 --workspace ${workspace}`,
    ]);
  });

  pageTest('shows a run as running only while its command lives', async (page, visit) => {
    const { baseUrl } = await scriptedModel(() => new Promise(() => {}));
    const progress = async (run: string) => (await runRow(page, run))?.[2];
    const start = async (run: string) => {
      const flags = [
        '--agent',
        `openai:${run}`,
        '--run',
        run,
        '--base-url',
        baseUrl,
        '--sandbox',
        SANDBOX,
        '--jobs',
        '1',
      ];
      const command = startCli(workspace, ['eval', 'three', ...flags], { OPENAI_API_KEY: 'dummy' });
      onTestFinished(async () => {
        command.child.kill('SIGINT');
        await command.finished;
      });
      await soon(() => progress(run)).toBe('0 of 3');
      return command;
    };
    await visit(server.url, '');
    (await start('killed')).child.kill('SIGKILL');
    await soon(() => progress('killed')).toBe('stopped 0 of 3');
    await start('living');
    expect(await progress('killed')).toBe('stopped 0 of 3');
    expect(await page.getByRole('progressbar').count()).toBe(1);
  });
});
