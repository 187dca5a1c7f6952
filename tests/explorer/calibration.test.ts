// The calibration page in Chromium.
import { execFileSync } from 'node:child_process';
import type { Page } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { settled, startServer } from '../../scripts/bench/explorer/browser.js';
import { simulate } from '../../scripts/bench/studies/simulated.js';
import { packagePath } from '../../src/core/package.js';
import { importResults, sql } from '../../src/index.js';
import { smallCorpus } from '../support/corpus.js';
import { copyWorkspace } from '../support/fixtures.js';
import { newPath } from '../support/folders.js';
import { fileOf, outcomes } from '../support/studies.js';
import { pageTest, rowsOf, soon } from './page.js';

const TARGET = 'Make a set with a target solve rate';
const ABLATION = 'Which features matter';
const section = (page: Page, name: string) => page.getByRole('region', { name, exact: true });
const commandIn = (page: Page, name: string) =>
  section(page, name).locator('[data-copy=command]').innerText();

/** Gives the command to a shell, as a user who copied it would. */
const run = (command: string): string =>
  execFileSync('sh', ['-c', `breakpoint() { "$NODE" "$MAIN" "$@"; }; ${command}`], {
    env: { ...process.env, NODE: process.execPath, MAIN: packagePath('dist/cli/main.js') },
    encoding: 'utf8',
    stdio: 'pipe',
  });

pageTest(
  'the calibration page says what to run, stores nothing, and gives commands that do what it shows',
  async (page, visit) => {
    const workspace = copyWorkspace(await smallCorpus(), newPath());
    const server = await startServer(workspace);
    onTestFinished(() => server.stop());
    await visit(server.url, 'calibration');
    expect(await page.locator('.empty').innerText()).toMatch(
      /No agent has a graded attempt.*breakpoint eval pilot/s,
    );

    await importResults({ workspace, files: [fileOf(outcomes('a', '1010'), 'few.csv')] });
    await soon(() => section(page, ABLATION).innerText()).toMatch(/not enough data.*breakpoint eval pilot/s);

    const results = [...simulate({ agents: ["o'model 1", 'other'], problems: 80, repos: 6, samples: 3 })];
    await importResults({ workspace, files: [fileOf(results, 'many.csv')] });
    await soon(() => section(page, TARGET).innerText()).toMatch(
      /no stored calibration.*calibrate --set many/s,
    );
    await soon(() => rowsOf(page, 'AUC on held-out problems')).not.toEqual([]);
    await page.getByRole('img', { name: 'Predicted against measured difficulty' }).waitFor();
    expect((await sql({ workspace, query: 'FROM abilities' })).rows).toEqual([]);

    const shown = [
      ...(await rowsOf(page, 'AUC on held-out problems')),
      ...(await rowsOf(page, 'AUC on held-out repositories')),
    ];
    const printed = run(await commandIn(page, ABLATION)).replace(/ +/g, ' ');
    expect(shown.length).toBeGreaterThan(6);
    for (const row of shown) expect(printed).toContain(row.join(' '));

    const slider = page.getByRole('slider', { name: 'Target solve rate' });
    await section(page, TARGET).getByLabel('Agent').selectOption("o'model 1");
    await settled(page, '.target');
    for (const [key, end] of [
      ['Home', 'min'],
      ['End', 'max'],
    ]) {
      const rate = Number(await slider.getAttribute(end));
      await slider.press(key);
      await soon(() => commandIn(page, TARGET)).toContain(
        `--target-solve-rate ${rate / 100} --for 'o'\\''model 1' --count 12`,
      );
      await settled(page, '.target');
      const [, predicted] = /solve rate is ([\d.]+%)/.exec(await section(page, TARGET).innerText()) ?? [];
      expect(run(await commandIn(page, TARGET))).toContain(
        `Predicted solve rate for o'model 1: ${predicted}`,
      );
      await soon(() => commandIn(page, TARGET)).toContain(`select rate-${rate}-2 `);
    }

    await page.getByLabel('Size').fill('500');
    await page.getByLabel('Size').press('Enter');
    await soon(() => section(page, TARGET).innerText()).toContain('only 48 functions');
  },
  ['slow'],
);
