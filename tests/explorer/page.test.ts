// The page in Chromium, on a workspace that real pytest made. Only the model's replies are scripted.

import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, vi } from 'vitest';
import { CHROMIUM, type Served, settled, startServer } from '../../scripts/bench/explorer/browser.js';
import { toCsv } from '../../src/core/csv.js';
import { packagePath } from '../../src/core/package.js';
import {
  add,
  analyze,
  corrupt,
  evaluate,
  importResults,
  plot,
  screen,
  select,
  sql,
} from '../../src/index.js';
import { addWithPytest } from '../support/fixtures.js';
import { newFolder, newPath } from '../support/folders.js';
import { scriptedModel } from '../support/model-server.js';
import { SANDBOX } from '../support/sandbox.js';
import { selection } from './map.js';
import { downloaded, drag, pageTest, rowsOf, runQuery, section, soon, textOf } from './page.js';

/** Were it ever taken as markup, it would leave an element, and a failed request in the console. */
const MARKUP = '<img src=/markup id=markup>';
const REPO = "o'shop";
const FILES = {
  'shop/__init__.py': '',
  'shop/prices.py': `
    def discount(cents, percent):
        """${MARKUP}"""
        if cents < 0:
            refuse()
        return cents * (100 - percent) // 100


    def refuse():
        raise ValueError


    def total(items, percent=0):
        cents = 0
        for price in items:
            cents += price
        return discount(cents, percent)


    def by_name(name, *args):
        return eval(name)(*args)
    `,
  'tests/test_prices.py': `
    import pytest
    from shop.prices import by_name, discount, total


    @pytest.mark.parametrize("note", ["${MARKUP}"])
    def test_discount(note):
        assert discount(100, 10) == 90


    def test_total():
        assert total([100, 50]) == 150


    def test_by_name():
        assert by_name("discount", 0, 5) == 0
    `,
};

const workspace = newPath();
let server: Served;
const rows = async (query: string) => (await sql({ workspace, query })).rows;

/** It fails on discount, in three turns. It solves total in one, once `gate` opens. */
async function runModel(gate?: Promise<void>): Promise<void> {
  const { baseUrl } = await scriptedModel(async ({ brief, turn }) => {
    if (!brief.includes('body of discount')) {
      await gate;
      return [['submit_attempt', { code: 'def total(items, percent=0):\n    return 150\n' }]];
    }
    if (turn === 0) return `I think ${MARKUP}`;
    if (turn === 1) return [['search_code', { pattern: 'img' }]];
    return [['submit_attempt', { code: `def discount(cents, percent):\n    return cents  # ${MARKUP}\n` }]];
  });
  const prices = join(
    newFolder({ 'prices.toml': '"openai:scripted" = { input = 10, output = 100 }' }),
    'prices.toml',
  );
  const settings = { testBudget: 1, gradeRuns: 1, jobs: 2, sandbox: SANDBOX, baseUrl, prices };
  await evaluate({ workspace, set: 'two', agent: 'openai:scripted', run: 'scripted', ...settings });
}

let scripted: Promise<void> | undefined;
const withModelRun = (gate?: Promise<void>): Promise<void> => {
  scripted ??= runModel(gate);
  return scripted;
};

beforeAll(async () => {
  if (!CHROMIUM) return;
  vi.stubEnv('OPENAI_API_KEY', 'dummy');
  await addWithPytest(workspace, FILES, 'project', { name: REPO });
  await screen({ workspace, sandbox: SANDBOX });
  await select({ workspace, set: 'two', sql: "FROM functions WHERE qualname IN ('discount', 'total')" });
  await corrupt({ workspace, set: 'two', minFailing: 1, sandbox: SANDBOX });
  // These two runs share their attempts.
  for (const run of ['oracle', 'same'])
    await evaluate({ workspace, set: 'two', agent: 'oracle', run, gradeRuns: 1, sandbox: SANDBOX });
  server = await startServer(workspace);
});
afterAll(() => server?.stop());

pageTest(
  'the overview follows an evaluation while it writes',
  async (page, visit) => {
    await visit(server.url, '');
    expect(await rowsOf(page, 'Repositories')).toEqual([
      [REPO, expect.any(String), 'usable', '4', '4', '3', 'call graph'],
    ]);
    expect(await rowsOf(page, 'Sets')).toEqual([['two', 'functions', '2', '2']]);
    const runRow = async () =>
      (await rowsOf(page, 'Runs')).find(([run]) => run.startsWith('scripted'))?.slice(2);

    let open = (): void => {};
    const running = withModelRun(
      new Promise((resolve) => {
        open = resolve;
      }),
    );
    await soon(runRow).toEqual(['1 of 2', '1', '0', '0', '0.0%', '0.0% to 79.3%', '$0.0060']);
    await visit(server.url, 'sql', { q: "SELECT count(*) FROM results WHERE run = 'scripted'" });
    expect(await rowsOf(page, 'Result')).toEqual([['1']]);

    open();
    await running;
    await page.getByRole('button', { name: 'Run it again' }).click();
    await soon(() => rowsOf(page, 'Result')).toEqual([['2']]);
    await visit(server.url, '');
    await soon(runRow).toEqual(['done', '2', '0', '1', '50.0%', '9.5% to 90.5%', '$0.0080']);
  },
  ['slow'],
);

pageTest(
  'the keyboard goes from a query to a function to an attempt, and text stays text',
  async (page, visit) => {
    const follow = async (link: ReturnType<Page['locator']>, ready: string) => {
      await link.press('Enter');
      await settled(page, ready);
      expect(await page.locator('#markup').count()).toBe(0);
    };
    await withModelRun();
    await visit(server.url, 'sql');
    await runQuery(
      page,
      `SELECT function_id, '${MARKUP}' AS "${MARKUP}" FROM functions WHERE qualname = 'discount'`,
    );
    await soon(() => rowsOf(page, 'Result')).toEqual([[expect.any(String), MARKUP]]);
    await follow(section(page, 'Result').getByRole('link'), '.source');

    expect(await textOf(page, 'h1')).toEqual(['discount']);
    expect(await textOf(page, '.source .text')).toEqual([
      'def discount(cents, percent):',
      `    """${MARKUP}"""`,
      '    if cents < 0:',
      '        refuse()',
      '    return cents * (100 - percent) // 100',
    ]);
    // The four functions have 2, 2, 5 and 5 code lines, and complexities of 1, 1, 2 and 2. Only this one has a docstring.
    expect(await rowsOf(page, 'Metrics')).toEqual(
      expect.arrayContaining([
        ['code_line_count', '5', '75%', '75%'],
        ['docstring_lines', '1', '88%', '88%'],
      ]),
    );
    expect(await textOf(page, '.graph a')).toEqual(['total', 'by_name', 'refuse']);
    expect(
      await page.locator('.graph .edge').evaluateAll((edges) => edges.map((edge) => edge.classList[1])),
    ).toEqual(['both', 'observed', 'static']);
    expect(await rowsOf(page, 'Covering tests')).toEqual([
      ['tests/test_prices.py::test_by_name', 'fails'],
      [`tests/test_prices.py::test_discount[${MARKUP}]`, 'fails'],
      ['tests/test_prices.py::test_total', 'fails'],
    ]);
    expect(await rowsOf(page, 'Problems')).toEqual([[expect.any(String), 'two', 'remove', '–', '1', '3']]);
    await follow(
      section(page, 'Attempts').getByRole('row', { name: 'scripted' }).getByRole('link').first(),
      '.transcript',
    );

    expect(await textOf(page, '.title > *')).toEqual(['openai:scripted on discount', 'not solved']);
    expect(await section(page, 'The bug').locator('.added .text').allTextContents()).toEqual(['    pass']);
    expect(await section(page, "The agent's patch").locator('.added .text').allTextContents()).toEqual([
      `    return cents  # ${MARKUP}`,
    ]);
    expect(
      (await rowsOf(page, 'Tests')).map(([test, outcome]) => [/::(\w+)/.exec(test ?? '')?.[1], outcome]),
    ).toEqual([
      ['test_discount', 'still failing'],
      ['test_total', 'fixed'],
      ['test_by_name', 'fixed'],
    ]);
    expect(await textOf(page, 'details.test pre')).toEqual([expect.stringContaining('100 == 90')]);
    expect(await textOf(page, '.transcript .aside')).toEqual(
      Array(3).fill(expect.stringMatching(/^100 tokens in · 10 out · \$0\.0020/)),
    );
    expect(await textOf(page, '.said')).toEqual([`I think ${MARKUP}`]);
    await page.locator('summary', { hasText: 'search_code' }).press('Enter');
    await soon(() => textOf(page, '.folded pre')).toEqual(['img', expect.stringContaining(MARKUP)]);

    await follow(page.getByRole('link', { name: 'every column' }), '[aria-label="Result"]');
    expect(await rowsOf(page, 'Result')).toContainEqual(['stop_reason', 'test_budget']);
    await page.goBack();
    await follow(page.locator('.heading .id'), '[aria-label="Failing tests"]');
    expect((await rowsOf(page, 'Attempts')).map(([, run, , , , , outcome]) => [run, outcome])).toEqual([
      ['scripted', 'not solved'],
      ['oracle, same', 'solved'],
    ]);
    await section(page, 'Attempts').getByRole('button', { name: 'Run' }).press('Enter');
    await follow(section(page, 'Attempts').getByRole('table').getByRole('link').first(), '.title');
    await page.goBack();
    await settled(page, '[aria-label="Failing tests"]');
    expect((await rowsOf(page, 'Attempts')).map(([, run]) => run)).toEqual(['oracle, same', 'scripted']);
    await page.keyboard.press('/');
    await page.keyboard.type('REFU\n');
    await soon(async () => (await rowsOf(page, 'Result')).map(([, name]) => name)).toEqual(['refuse']);
  },
  ['slow'],
);

pageTest(
  'the editor completes, and its result sorts, pages, downloads, charts and survives a reload',
  async (page, visit) => {
    await visit(server.url, 'sql', { q: 'FROM functions SELECT 1, ' });
    await page.getByRole('textbox', { name: 'Query' }).press('ControlOrMeta+End');
    await page.keyboard.type('cyclo');
    await soon(() => textOf(page, '.cm-completionInfo')).toEqual([
      'Cyclomatic complexity (1 plus the number of decision points), as the tool radon 6 counts it',
    ]);
    await page.getByRole('searchbox', { name: 'Find a column' }).fill('sonarsource');
    await soon(() => textOf(page, '.catalog details button')).toContain('cognitive');
    await page.getByRole('link', { name: 'hardest', exact: true }).click();
    await soon(async () => (await rowsOf(page, 'Result')).length).toBe(4);

    const query = `SELECT range AS n, '=' || range AS "a.b", range % 3 AS image FROM range($count::INT)`;
    await runQuery(page, query);
    await page.getByLabel('$count').fill('120');
    await page.keyboard.press('Enter');
    await soon(() => textOf(page, '.pager span')).toEqual(['1–50 of 120']);
    expect(await page.locator(':focus').getAttribute('name')).toBe('$count');
    await page.getByRole('button', { name: 'n', exact: true }).press('Enter');
    await soon(async () => (await rowsOf(page, 'Result'))[0]).toEqual(['119', '=119', '2']);
    await page.getByRole('button', { name: 'Last' }).press('Enter');
    await soon(() => textOf(page, '.pager span')).toEqual(['101–120 of 120']);
    await page.reload();
    await soon(async () => (await rowsOf(page, 'Result'))[0]).toEqual(['19', '=19', '1']);
    expect(await textOf(page, '.cm-line')).toEqual([query]);
    expect(String(await downloaded(page, page.getByRole('button', { name: 'Download CSV' })))).toBe(
      toCsv(await sql({ workspace, query: `${query} ORDER BY n DESC`, params: { count: 120 } })),
    );

    await page.getByRole('button', { name: 'Chart' }).click();
    await settled(page, '[aria-label="image against n"] canvas');
    await page.getByLabel('Across').selectOption('image');
    await page.getByLabel('Draw').selectOption('bars');
    await soon(() => textOf(page, '.note')).toEqual([
      expect.stringContaining('Several rows would share one bar'),
    ]);
    await visit(server.url, 'sql', { q: `SELECT '${MARKUP}' AS image, 1 AS "a.b"`, show: 'chart' });
    await settled(page, '[aria-label="a.b against image"] canvas');
    await page.locator('canvas').hover();
    await soon(() => textOf(page, '#vg-tooltip-element td')).toEqual(['image', MARKUP, 'a.b', '1']);
  },
  ['slow'],
);

pageTest(
  "bad SQL shows DuckDB's message at its place, and a slow query can be stopped",
  async (page, visit) => {
    await visit(server.url, 'sql', { q: "SELECT '😀é',\r\n  '😀', qualnam FROM functions" });
    expect(await textOf(page, '.alert')).toEqual([
      expect.stringMatching(/^Line 2, column 8Binder Error: Referenced column "qualnam" not found/),
    ]);
    await soon(() => textOf(page, '.cm-lintRange-error')).toEqual(['qualnam']);
    await runQuery(page, 'SELECT count(*) FROM range(1000000000000)');
    await page.getByRole('button', { name: 'Stop' }).click();
    await soon(() => textOf(page, '.note, .alert, .cm-lintRange-error')).toEqual(['The query was stopped.']);
  },
);

pageTest('a brushed region lists its functions, and its command makes them a set', async (page, visit) => {
  const listed = async () =>
    (await rowsOf(page, 'Functions')).map((row) => [row[0], ...row.slice(-2)]).sort();
  await withModelRun();
  await visit(server.url, 'map', { repo: REPO });
  await settled(page, '.points');
  // The oracle solved both, and does not count.
  const rated = [
    ['discount', '1', '0%'],
    ['total', '1', '100%'],
  ];
  await soon(listed).toEqual([['by_name', '–', '–'], rated[0], ['refuse', '–', '–'], rated[1]]);

  // A box over empty space keeps its size when it is moved, and stays after a click inside it.
  await drag(page, [160, 300], [400, 600]);
  await drag(page, [300, 400], [350, 380]);
  await page.mouse.click(300, 400);
  expect(await selection(page, workspace)).toMatchObject({ count: 0, sides: [210, 280, 450, 580] });
  // This drag starts outside both axes.
  await drag(page, [45, 710], [160, 240]);
  expect((await selection(page, workspace)).count).toBe(2);
  await drag(page, [500, 600], [950, 200]);
  await soon(listed).toEqual(rated);
  await page.getByLabel('Make it a set').fill('my $set');
  await soon(() => textOf(page, '[data-copy="command"]')).toEqual([expect.stringContaining('my $set')]);
  const [command = ''] = await textOf(page, '[data-copy="command"]');
  const cli = { NODE: process.execPath, MAIN: packagePath('dist/cli/main.js') };
  execFileSync('sh', ['-c', command.replace(/^breakpoint/, () => '"$NODE" "$MAIN"')], {
    env: { ...process.env, ...cli },
  });
  expect(await rows("SELECT qualname FROM set_members WHERE set_name = 'my $set' ORDER BY 1")).toEqual([
    { qualname: 'discount' },
    { qualname: 'total' },
  ]);

  await page.getByRole('button', { name: 'Clear the region' }).press('Enter');
  await page.getByLabel('code_line_count to').pressSequentially('2');
  await soon(async () => (await listed()).map(([name]) => name)).toEqual(['by_name', 'refuse']);
  await page.getByLabel('code_line_count to').fill('');
  await page.getByLabel('Solve rate of').selectOption('oracle');
  await soon(listed).toContainEqual(['discount', '1', '100%']);
});

pageTest(
  'the map does not pool an agent that tried only some problems',
  async (page, visit) => {
    await withModelRun();
    await evaluate({ workspace, set: 'two', agent: 'search', limit: 1, sandbox: SANDBOX });
    await visit(server.url, 'map', { repo: REPO });
    await soon(() => textOf(page, '.caption')).toContainEqual(
      expect.stringContaining('Only "openai:scripted" on 2 problems'),
    );
    const graded = (await rowsOf(page, 'Functions')).map((row) => row.at(-2));
    expect(graded.sort()).toEqual(['1', '1', '–', '–']);
  },
  ['slow'],
);

pageTest(
  "a figure's downloads are the files that plot writes",
  async (page, visit) => {
    await visit(server.url, 'figures', { name: 'agents', set: 'two', columns: '1' });
    expect(
      await page.locator('figure img').evaluate((image) => (image as { naturalWidth?: number }).naturalWidth),
    ).toBeGreaterThan(200);
    expect(await textOf(page, '[data-copy="command"]')).toEqual([
      `breakpoint plot agents --set two --columns 1 --workspace ${workspace}`,
    ]);
    for (const [label, format] of [
      ['SVG', 'svg'],
      ['PNG', 'png'],
      ['Vega-Lite', 'json'],
    ] as const) {
      const { path } = await plot({
        workspace,
        figure: 'agents',
        set: 'two',
        columns: 1,
        out: newPath(`figure.${format}`),
      });
      expect(
        (await downloaded(page, page.getByRole('button', { name: label }))).equals(readFileSync(path)),
      ).toBe(true);
    }
    expect(String(await downloaded(page, page.getByRole('button', { name: 'PDF' })))).toMatch(/^%PDF/);
    await page.getByRole('link', { name: 'pass@k' }).click();
    await soon(() => textOf(page, '.empty-title')).toEqual(['This figure cannot be drawn']);
    await visit(server.url, 'figures', { name: 'contrast' });
    await page.getByLabel('Baseline').selectOption('oracle');
    await soon(() => textOf(page, '.empty-title')).toEqual(['Choose both runs, or neither']);
  },
  ['slow'],
);

pageTest(
  'an empty workspace names the next command, and fills in with imported results and code',
  async (page, visit, complaints) => {
    const other = newPath("it's new");
    const { url, stop } = await startServer(other);
    onTestFinished(stop);
    const flag = ` --workspace '${other.replace("'", "'\\''")}'`;
    for (const [view, command] of [
      ['map', 'add FOLDER'],
      ['figures', 'import results FILE'],
      ['', 'add FOLDER'],
    ] as const) {
      await visit(url, view);
      await soon(() => textOf(page, '[data-copy]')).toContain(`breakpoint ${command}${flag}`);
    }

    const folder = newFolder({
      'theirs.csv': `agent,problem_id,solved\n${MARKUP},../a#1,true\n${MARKUP},b,false\n`,
    });
    await importResults({ workspace: other, files: [join(folder, 'theirs.csv')] });
    await soon(async () => (await rowsOf(page, 'Runs')).map((row) => [row[0], ...row.slice(3, 7)])).toEqual([
      [`${MARKUP} imported`, '2', '0', '1', '50.0%'],
    ]);
    await section(page, 'Runs').getByRole('link').click();
    await section(page, 'Result').getByRole('link', { name: '../a#1' }).click();
    await section(page, 'Attempts').getByRole('table').getByRole('link').first().click();
    await soon(() => textOf(page, '.title > *, .note')).toEqual([
      `${MARKUP} on ../a#1`,
      'solved',
      expect.stringContaining('was imported'),
    ]);
    await visit(url, 'figures');
    await settled(page, 'figure img');

    await add({ workspace: other, sources: [newFolder(FILES)] });
    await analyze({ workspace: other });
    await add({
      workspace: other,
      sources: [newFolder({ 'late/__init__.py': 'def f(): pass' })],
      name: 'late',
    });
    await visit(url, 'map');
    await soon(() => textOf(page, '.note')).toEqual([
      expect.stringContaining('so they are not shown: late.'),
    ]);
    await section(page, 'Functions').getByRole('link', { name: 'total' }).click();
    await soon(() => textOf(page, '[data-copy]')).toEqual([`breakpoint screen project${flag}`]);
    expect(complaints).toEqual([]);

    await stop();
    await soon(() => textOf(page, '.alert')).toEqual([expect.stringContaining('does not answer')]);
    expect(complaints.splice(0).join()).toContain('ERR_CONNECTION');
    await page.goto('about:blank');
    complaints.length = 0;
  },
  ['slow'],
);
