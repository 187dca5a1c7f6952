// What the SQL page keeps: the draft, and the rows that it has shown.
import { afterAll, beforeAll, describe, expect } from 'vitest';
import { settled } from '../../scripts/bench/explorer/browser.js';
import { type Explorer, serve } from '../../src/index.js';
import { newPath } from '../support/folders.js';
import { downloaded, pageTest, rowsOf, runQuery, soon, textOf } from './page.js';

describe('the SQL page', { tags: ['slow'] }, () => {
  let explorer: Explorer;
  beforeAll(async () => {
    explorer = await serve({ workspace: newPath(), port: 0 });
  });
  afterAll(() => explorer.close());

  pageTest(
    'keeps a draft through Back, a reload, other queries and the link in the header',
    async (page, visit) => {
      const text = () => soon(() => textOf(page, '.cm-line'));
      await visit(explorer.url, 'sql');
      await runQuery(page, 'SELECT 1');
      await soon(() => rowsOf(page, 'Result')).toEqual([['1']]);
      await page.keyboard.type(' + 2');
      await page.getByRole('link', { name: 'Overview' }).click();
      await page.goBack();
      await text().toEqual(['SELECT 1 + 2']);
      await page.reload();
      await text().toEqual(['SELECT 1 + 2']);
      await visit(explorer.url, 'sql', { q: 'SELECT 5' });
      await text().toEqual(['SELECT 5']);
      await page.getByRole('link', { name: 'SQL', exact: true }).click();
      await text().toEqual(['SELECT 1 + 2']);

      await page.getByRole('button', { name: 'Run', exact: true }).click();
      await soon(() => rowsOf(page, 'Result')).toEqual([['3']]);
      await page.goBack();
      await text().toEqual(['SELECT 1']);
      await page.getByRole('textbox', { name: 'Query' }).pressSequentially('1');
      await page.getByRole('button', { name: 'Discard them' }).click();
      await text().toEqual(['SELECT 1']);
    },
  );

  pageTest(
    'saves and pages the sampled rows that it shows, or says that they are gone',
    async (page, visit, complaints) => {
      const numbers = async () => (await rowsOf(page, 'Result')).flat();
      const button = page.getByRole('button', { name: 'Download CSV' });
      const saved = async () =>
        String(await downloaded(page, button, 'range.csv'))
          .trim()
          .split(/\s+/)
          .slice(1, 51);
      await visit(explorer.url, 'sql', { q: 'FROM range(100000) USING SAMPLE 60' });
      const shown = await numbers();
      await page.getByRole('link', { name: 'Overview' }).click();
      await page.goBack();
      await settled(page, 'table');
      expect([await numbers(), await saved()]).toEqual([shown, shown]);

      for (const ticket of ['one', 'two', 'three'])
        await page.request.post(`${explorer.url}api/query`, {
          data: { ticket, sql: 'SELECT 1', params: {}, sort: null, page: 0, mayRun: true },
        });
      const gone = ['The explorer no longer holds the rows of this result. Run it again'];
      await button.click();
      await soon(() => textOf(page, '.alert')).toEqual(gone);
      expect(complaints.splice(0)).toEqual([expect.stringContaining('422')]);
      await page.getByRole('button', { name: 'Next' }).click();
      await soon(numbers).toEqual([]);
      expect(await textOf(page, '.alert')).toEqual(gone);
      await page.getByRole('button', { name: 'Run it again' }).click();
      await page.getByRole('button', { name: 'Previous' }).click();
      await soon(numbers).toHaveLength(50);
      expect(await saved()).toEqual(await numbers());
    },
  );
});
