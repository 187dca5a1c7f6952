// The difficulty map in Chromium, with a few hundred generated functions.
import { afterAll, beforeAll, expect } from 'vitest';
import { CHROMIUM, settled } from '../../scripts/bench/explorer/browser.js';
import { add, analyze, type Explorer, serve } from '../../src/index.js';
import { newFolder, newPath } from '../support/folders.js';

import { drawnOn, selection } from './map.js';
import { drag, pageTest, soon, textOf } from './page.js';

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

pageTest(
  "the map's box, count, list and query are the same after every gesture",
  async (page, visit) => {
    await visit(explorer.url, 'map');
    await drag(page, [300, 300], [600, 500]);
    const first = await selection(page, workspace);
    expect(first.sides).toEqual([300, 300, 600, 500]);
    expect(first.count).toBeGreaterThan(20);

    await drag(page, [400, 400], [520, 450]);
    expect((await selection(page, workspace)).sides).toEqual([420, 350, 720, 550]);
    await drag(page, [520, 450], [400, 400]);
    const { points } = await drawnOn(page);
    const empty = [310, 330, 350, 370].find((at) => points.every(({ x }) => Math.abs(x - at) > 10)) as number;
    await page.mouse.click(empty, 400);
    expect(await selection(page, workspace)).toEqual(first);

    // The first drag starts outside both axes. The second box lies between the functions of 2 lines and those of 3.
    await drag(page, [45, 710], [290, 400]);
    expect(await selection(page, workspace)).toMatchObject({
      query: expect.stringMatching(/<= [\d.]+ AND harmonic <= [\d.]+$/),
    });
    await drag(page, [160, 245], [200, 670]);
    expect((await selection(page, workspace)).count).toBe(0);
  },
  ['slow'],
);

pageTest(
  'Back returns to the box, the name and the scroll position, after a click on a point or beside the box',
  async (page, visit) => {
    await visit(explorer.url, 'map');
    await drag(page, [300, 400], [800, 600]);
    await page.getByLabel('Make it a set').fill('chosen');
    const chosen = await selection(page, workspace);
    await page.mouse.click(50, 300);
    await soon(() => textOf(page, '.box-panel h2')).toEqual(['300 functions']);
    await page.goBack();
    await soon(() => page.locator('.plot .box').count()).toBe(1);
    expect(await selection(page, workspace)).toEqual(chosen);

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
    expect(await selection(page, workspace)).toEqual(chosen);
    expect(await page.getByLabel('Make it a set').inputValue()).toBe('chosen');
  },
  ['slow'],
);
