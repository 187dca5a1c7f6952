// The report as a reader sees it, in real Chromium.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { simulate } from '../../scripts/bench/studies/simulated.js';
import { packagePath } from '../../src/core/package.js';
import { importResults, report } from '../../src/index.js';
import { pageTest } from '../explorer/page.js';
import { newPath } from '../support/folders.js';
import { fileOf, outcomes, workspaceOf } from '../support/studies.js';

/** Vega numbers its clip paths and gradients across all the figures of one process. */
const withoutIds = (svg: string): string => svg.replace(/(clip|gradient_|part-)\d+/g, 'id');

pageTest(
  'the report starts with its findings, folds the rest, and gives the command of each figure',
  async (page) => {
    const agents = ['a-long-name-with-hyphens', 'provider:some/other-model', 'search'];
    const rows = [...simulate({ agents, problems: 60, repos: 6, budgets: [1, 4] })];
    const workspace = await workspaceOf(rows, { set: "it's main" });
    const perfect = outcomes('perfect', '1'.repeat(12), (at) => ({ code_line_count: at + 1 }));
    await importResults({ workspace, files: [fileOf(perfect)], set: 'easy' });
    const where = "problem_id <> 'p000001'";
    const { path, figures } = await report({ workspace, where });
    await page.setContent(readFileSync(path, 'utf8'));

    expect(await page.locator('dt:visible').count()).toBe(4);
    const box = await page.locator('.findings').first().boundingBox();
    expect(box.y + box.height).toBeLessThan(800);
    expect(await page.locator('#set-1 figure:visible').count()).toBe(8);
    expect(await page.locator('#set-1 details figure').count()).toBeGreaterThan(0);
    expect(figures.find(({ set, figure }) => set === 'easy' && figure === 'metric')?.reason).toMatch(
      /100%|fail/,
    );

    await page.setViewportSize({ width: 500, height: 900 });
    const broken = await page.evaluate(`[...document.querySelectorAll('th, td')].flatMap((cell) => {
      const texts = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT), found = [];
      while (texts.nextNode())
        for (const word of texts.currentNode.data.matchAll(/[\\w-]+/g)) {
          const range = new Range();
          range.setStart(texts.currentNode, word.index);
          range.setEnd(texts.currentNode, word.index + word[0].length);
          if (range.getClientRects().length > 1) found.push(word[0]);
        }
      return found;
    })`);
    expect(broken).toEqual([]);

    const html = withoutIds(readFileSync(path, 'utf8'));
    for (const command of await page.locator('#set-1 figure:visible code').allTextContents()) {
      const out = newPath('figure.svg');
      const script = `breakpoint() { "$NODE" "$MAIN" "$@"; }; ${command} --out "$OUT"`;
      const variables = { NODE: process.execPath, MAIN: packagePath('dist/cli/main.js'), OUT: out };
      execFileSync('sh', ['-c', script], {
        env: { ...process.env, ...variables, BREAKPOINT_WORKSPACE: workspace },
        stdio: 'pipe',
      });
      const drawn = withoutIds(readFileSync(out, 'utf8'));
      // A file starts with its size in points and its caption. The marks come after those.
      expect(html.includes(drawn.split('</desc>')[1].trim()), command).toBe(true);
    }
  },
  ['slow'],
);
