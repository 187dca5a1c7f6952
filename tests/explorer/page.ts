// A tab in real Chromium that fails its test on any console error, and on any request that leaves its origin.
import { readFileSync } from 'node:fs';
import type { Browser, Locator, Page } from 'playwright-core';
import { afterAll, expect, test } from 'vitest';
import { CHROMIUM, launch, NO_CHROMIUM, settled } from '../../scripts/bench/explorer/browser.js';

if (!CHROMIUM && process.env.CI) throw new Error(`CI must test the explorer's page, but: ${NO_CHROMIUM}`);

let browser: Promise<Browser> | undefined;

async function closeBrowser(): Promise<void> {
  const open = browser;
  browser = undefined;
  await (await open)?.close();
}

export type Visit = (url: string, view: string, params?: Record<string, string>) => Promise<void>;

export function pageTest(
  name: string,
  body: (page: Page, visit: Visit, complaints: string[]) => Promise<void>,
  tags: string[] = [],
): void {
  // Several test files share this module, so each registers the hook itself.
  afterAll(closeBrowser);
  test(name, { tags }, async (context) => {
    if (!CHROMIUM) context.skip(NO_CHROMIUM);
    browser ??= launch();
    const page = await (await browser).newPage({ viewport: { width: 1400, height: 900 } });
    const complaints: string[] = [];
    let origin = '';
    page.setDefaultTimeout(60_000);
    page.on(
      'console',
      (message) => ['error', 'warning'].includes(message.type()) && complaints.push(message.text()),
    );
    page.on('pageerror', (error) => complaints.push(error.message));
    page.on(
      'request',
      (request) => request.url().startsWith(origin) || complaints.push(`It asked for ${request.url()}`),
    );
    const visit: Visit = async (url, view, params = {}) => {
      origin = url;
      await page.goto(`${url}#/${view}?${new URLSearchParams(params)}`);
      await page.evaluate('new Promise(requestAnimationFrame)');
      await settled(page, 'h1, .alert');
    };
    try {
      await body(page, visit, complaints);
      expect(complaints).toEqual([]);
    } finally {
      await page.close();
    }
  });
}

/** Polls, since the page answers a key or a click in its own time. */
export const soon = <T>(read: () => Promise<T> | T) => expect.poll(read, { timeout: 60_000, interval: 30 });

export const rowsOf = (page: Page, label: string): Promise<string[][]> =>
  page
    .getByRole('table', { name: label, exact: true })
    .locator('tbody tr')
    .evaluateAll((rows) =>
      rows.map((row) => [...row.children].map((cell) => cell.textContent?.trim() ?? '')),
    );

export const textOf = (page: Page, selector: string): Promise<string[]> =>
  page.locator(selector).allTextContents();

export const section = (page: Page, name: string): Locator => page.getByRole('region', { name, exact: true });

type Pixel = [x: number, y: number];

export async function drag(page: Page, from: Pixel, to: Pixel): Promise<void> {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 2 });
  await page.mouse.up();
  await settled(page);
}

/** `name` is the name that the file must be given. */
export async function downloaded(page: Page, button: Locator, name?: string): Promise<Buffer> {
  const [download] = await Promise.all([page.waitForEvent('download'), button.click()]);
  if (name) expect(download.suggestedFilename()).toBe(name);
  return readFileSync(await download.path());
}

/** Replaces the editor's text and runs it, from the keyboard. */
export async function runQuery(page: Page, sql: string): Promise<void> {
  await page.getByRole('textbox', { name: 'Query' }).focus();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.insertText(sql);
  await page.keyboard.press('ControlOrMeta+Enter');
}
