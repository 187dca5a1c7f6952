// The page of the call graph in Chromium.
import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { settled, startServer } from '../../scripts/bench/explorer/browser.js';
import { add, analyze, importResults, plot } from '../../src/index.js';
import { newFolder, newPath } from '../support/folders.js';
import { shopSet } from '../support/shop-set.js';
import { fileOf } from '../support/studies.js';
import { downloaded, pageTest, soon } from './page.js';

async function served(workspace: string): Promise<string> {
  const server = await startServer(workspace);
  onTestFinished(() => server.stop());
  return server.url;
}

const circle = (page: Page, name: string) =>
  page.locator('.picture').getByRole('link', { name, exact: true });
const details = (page: Page) => page.getByRole('complementary', { name: 'Details' }).innerText();
const caption = (page: Page) => page.locator('figcaption').innerText();

pageTest(
  'the call graph is linked from a repository, a problem and a function, and names what is under the pointer',
  async (page, visit) => {
    const { workspace, rows, make } = shopSet();
    await make();
    const problems = await rows('SELECT DISTINCT problem_id, qualname FROM problems ORDER BY 2');
    const [discount, total] = problems.map(({ problem_id }) => String(problem_id));
    await importResults({ workspace, files: [fileOf([{ agent: 'model', problem_id: total, solved: 0 }])] });
    const url = await served(workspace);

    await visit(url, '');
    await page.getByRole('table', { name: 'Repositories' }).getByRole('link', { name: 'call graph' }).click();
    await circle(page, 'total').hover();
    await soon(() => page.locator('.spotlight text').textContent()).toBe('total');
    expect(await details(page)).toMatch(/src\/shop\/prices.py.*Calls 1 function\s+discount/s);

    await page.getByLabel('Colour').selectOption('solve_rate');
    await soon(() => caption(page)).toContain('solve rate of "model"');
    await circle(page, 'total').hover();
    await soon(() => details(page)).toContain('0% of 1 attempt');
    await circle(page, 'discount').hover();
    await soon(() => details(page)).toContain('no attempts');

    await circle(page, 'discount').click();
    await soon(() => page.locator('h1').textContent()).toBe('discount');
    await page.getByRole('link', { name: 'Show in the call graph' }).click();
    await page.mouse.move(0, 0);
    await soon(() => page.locator('.spotlight text').textContent()).toBe('discount');

    await visit(url, 'problem', { id: discount });
    await page.getByRole('link', { name: 'Show in the call graph' }).click();
    await soon(() => caption(page)).toContain(`the problem ${discount} corrupts: "discount"`);
    expect(await page.locator('[data-copy=command]').textContent()).toContain(
      `plot call-graph --repo shop --problem ${discount}`,
    );
    const { path } = await plot({
      workspace,
      figure: 'call-graph',
      problem: discount,
      out: newPath('graph.svg'),
    });
    expect((await downloaded(page, page.getByRole('button', { name: 'SVG' }))).toString()).toBe(
      readFileSync(path, 'utf8'),
    );
  },
  ['slow'],
);

pageTest(
  'a large repository is shown by module, and a click opens a module or a folder',
  async (page, visit) => {
    const workspace = newPath();
    const url = await served(workspace);
    await visit(url, 'graph');
    expect(await page.locator('.empty').innerText()).toContain('breakpoint analyze');

    const source = Array.from(
      { length: 90 },
      (_, at) => `def f${at}():\n    return f${(at + 1) % 90}()\n`,
    ).join('\n');
    const paths = Array.from({ length: 12 }, (_, at) => `large/p${at % 3}/m${at}.py`);
    const files = { 'large/__init__.py': '', ...Object.fromEntries(paths.map((path) => [path, source])) };
    await add({ workspace, sources: [newFolder(files, 'large')] });
    await analyze({ workspace, jobs: 1 });
    await soon(() => caption(page)).toContain(
      '1,080 functions and 1,080 calls. The functions are grouped into 12 modules',
    );

    await circle(page, 'large/p1/m4.py').click();
    await soon(() => caption(page)).toContain('large/p1/m4.py in large, with 90 functions');
    await page.getByRole('navigation', { name: 'Path' }).getByRole('link', { name: 'p1' }).click();
    await soon(() => caption(page)).toContain('large/p1 in large, with 360 functions');
    await circle(page, 'Open m7').press('Enter');
    await soon(() => caption(page)).toContain('large/p1/m7.py in large');
    await page.goBack();
    await soon(() => caption(page)).toContain('large/p1 in large');
    await settled(page);
  },
  ['slow'],
);
