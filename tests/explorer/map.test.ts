// The difficulty map in Chromium.
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect } from 'vitest';
import { CHROMIUM, settled } from '../../scripts/bench/explorer/browser.js';
import { sum } from '../../src/core/collections.js';
import { add, analyze, type Explorer, serve, sql } from '../../src/index.js';
import { newFolder, newPath } from '../support/folders.js';

import { drag, pageTest, rowsOf, soon, textOf } from './page.js';

/** The functions have 2 to 41 lines, and each calls an earlier one. */
const CODE = Array.from(
  { length: 300 },
  (_, at) =>
    `def f${at}(x):\n${'    x += 1\n'.repeat(Math.floor(40 ** (((at * 37) % 101) / 100)) - 1)}    return f${Math.floor(at * ((at % 7) / 7))}(x)\n`,
).join('\n');

const workspace = newPath();
let explorer: Explorer;

beforeAll(async () => {
  if (!CHROMIUM) return;
  await add({ workspace, sources: [newFolder({ 'lib/__init__.py': CODE })] });
  await analyze({ workspace, jobs: 1 });
  explorer = await serve({ workspace, port: 0 });
});
afterAll(() => explorer?.close());

interface Drawn {
  box: { left: number; top: number; right: number; bottom: number } | undefined;
  points: { x: number; y: number; functions: number }[];
}

/** Where the browser has put the marks, in pixels of the window. */
const drawnOn = (page: Page): Promise<Drawn> =>
  page.evaluate(`({
    box: document.querySelector('.plot .box')?.getBoundingClientRect().toJSON(),
    points: [...document.querySelectorAll('.points circle')].map((circle) => {
      const { x, y, width, height } = circle.getBoundingClientRect();
      return { x: x + width / 2, y: y + height / 2, functions: Number(circle.dataset.functions) };
    }),
  })`);

/** Checks that the drawing, the count, the list and the query agree, and returns what they say. */
async function selection(page: Page) {
  await settled(page, '.points');
  const { box, points } = await drawnOn(page);
  const inside = points.filter(
    ({ x, y }) => !box || (x >= box.left && x <= box.right && y >= box.top && y <= box.bottom),
  );
  const count = sum(inside.map(({ functions }) => functions));
  const [query = ''] = await textOf(page, '[data-copy="query"]');
  const listing = `${query.replace('function_id', 'qualname')} ORDER BY difficulty DESC, function_id`;
  const names = (await sql({ workspace, query: listing })).rows.map(({ qualname }) => qualname);
  expect(names).toHaveLength(count);
  expect(await textOf(page, '.box-panel h2')).toEqual([`${count} functions`]);
  expect((await rowsOf(page, 'Functions')).map(([name]) => name)).toEqual(names.slice(0, 50));
  return { count, query, sides: box && [box.left, box.top, box.right, box.bottom].map(Math.round) };
}

pageTest("the map's box, count, list and query are the same after every gesture", async (page, visit) => {
  await visit(explorer.url, 'map');
  await drag(page, [300, 300], [600, 500]);
  const first = await selection(page);
  expect(first.sides).toEqual([300, 300, 600, 500]);
  expect(first.count).toBeGreaterThan(20);

  await drag(page, [400, 400], [520, 450]);
  expect((await selection(page)).sides).toEqual([420, 350, 720, 550]);
  await drag(page, [520, 450], [400, 400]);
  const { points } = await drawnOn(page);
  const empty = [310, 330, 350, 370].find((at) => points.every(({ x }) => Math.abs(x - at) > 10)) as number;
  await page.mouse.click(empty, 400);
  expect(await selection(page)).toEqual(first);

  // The first drag starts outside both axes. The second box lies between the functions of 2 lines and those of 3.
  await drag(page, [45, 710], [290, 400]);
  expect(await selection(page)).toMatchObject({
    query: expect.stringMatching(/<= [\d.]+ AND harmonic <= [\d.]+$/),
  });
  await drag(page, [160, 245], [200, 670]);
  expect((await selection(page)).count).toBe(0);
});

pageTest(
  'Back returns to the box, the name and the scroll position, after a click on a point or beside the box',
  async (page, visit) => {
    await visit(explorer.url, 'map');
    await drag(page, [300, 400], [800, 600]);
    await page.getByLabel('Make it a set').fill('chosen');
    const chosen = await selection(page);
    await page.mouse.click(50, 300);
    await soon(() => textOf(page, '.box-panel h2')).toEqual(['300 functions']);
    await page.goBack();
    await soon(() => page.locator('.plot .box').count()).toBe(1);
    expect(await selection(page)).toEqual(chosen);

    await page.evaluate('scrollTo(0, 200)');
    const point = page.locator('circle.selected[data-functions="1"]').last();
    await point.hover();
    const [name] = (await page.locator('.tip').innerText()).split('\n');
    await point.click();
    await soon(() => textOf(page, 'h1')).toEqual([name]);
    await soon(() => page.evaluate('scrollY')).toBe(0);
    await page.goBack();
    await soon(() => page.evaluate('scrollY')).toBe(200);
    await page.evaluate('scrollTo(0, 600)');
    await page.goForward();
    await settled(page, '.source');
    await page.goBack();
    await soon(() => page.evaluate('scrollY')).toBe(600);

    await page.getByRole('link', { name: 'Overview' }).click();
    await page.getByRole('link', { name: 'Difficulty map' }).click();
    expect(await selection(page)).toEqual(chosen);
    expect(await page.getByLabel('Make it a set').inputValue()).toBe('chosen');
  },
  ['slow'],
);
