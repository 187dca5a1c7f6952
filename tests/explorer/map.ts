// Reads the difficulty map as the browser has drawn it.
import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { settled } from '../../scripts/bench/explorer/browser.js';
import { sum } from '../../src/core/collections.js';
import { counted } from '../../src/core/wording.js';
import { sql } from '../../src/index.js';
import { rowsOf, textOf } from './page.js';

interface Drawn {
  box: { left: number; top: number; right: number; bottom: number } | undefined;
  points: { x: number; y: number; functions: number }[];
}

/** Where the browser has put the marks, in pixels of the window. */
export const drawnOn = (page: Page): Promise<Drawn> =>
  page.evaluate(`({
    box: document.querySelector('.plot .box')?.getBoundingClientRect().toJSON(),
    points: [...document.querySelectorAll('.points circle')].map((circle) => {
      const { x, y, width, height } = circle.getBoundingClientRect();
      return { x: x + width / 2, y: y + height / 2, functions: Number(circle.dataset.functions) };
    }),
  })`);

/** Checks that the drawing, the count, the list and the query agree, and returns what they say. */
export async function selection(page: Page, workspace: string) {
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
  expect(await textOf(page, '.box-panel h2')).toEqual([counted(count, 'function')]);
  expect((await rowsOf(page, 'Functions')).map(([name]) => name)).toEqual(names.slice(0, 50));
  return { count, query, sides: box && [box.left, box.top, box.right, box.bottom].map(Math.round) };
}
