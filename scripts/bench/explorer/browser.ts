// Chromium and a running explorer, for the benchmark and the tests.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium, type Page } from 'playwright-core';
import { packagePath } from '../../../src/core/package.js';

const onPath = (name: string): string[] =>
  (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name));

export const CHROMIUM: string | undefined =
  process.env.BREAKPOINT_CHROMIUM ||
  ['chromium', 'chromium-browser', 'google-chrome'].flatMap(onPath).find(existsSync);

export const NO_CHROMIUM = 'Chromium is not on PATH. Install it, or name it in BREAKPOINT_CHROMIUM.';

export function launch(): Promise<Browser> {
  if (!CHROMIUM) throw new Error(NO_CHROMIUM);
  const args = [
    '--disable-gpu',
    '--disable-quic',
    '--disable-background-networking',
    '--disable-component-update',
  ];
  return chromium.launch({ executablePath: CHROMIUM, args });
}

/**
 * Waits until `selector` is there, nothing is loading any more, and the browser has painted that. The page itself
 * watches, since a locator looks only every 500 ms after its first few tries.
 */
export async function settled(page: Page, selector = 'h1'): Promise<void> {
  const wanted = JSON.stringify(`main:not(:has([aria-busy="true"])) :is(${selector})`);
  await page.evaluate(`new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error('The page never showed ' + ${wanted})), 30000);
    const look = () => document.querySelector(${wanted}) && requestAnimationFrame(() => setTimeout(resolve));
    new MutationObserver(look).observe(document, { subtree: true, childList: true, attributes: true });
    look();
  })`);
}

export interface Served {
  url: string;
  child: ChildProcess;
  stop(): Promise<void>;
}

/** Runs the built command on a free port. */
export async function startServer(workspace: string, ...flags: string[]): Promise<Served> {
  const args = [packagePath('dist/cli/main.js'), 'serve', '--port', '0', '--workspace', workspace, ...flags];
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  const closed = once(child, 'close');
  const [output] = await Promise.race([once(child.stdout, 'data'), closed]);
  const [url] = /http:\S+/.exec(String(output)) ?? [];
  if (!url) throw new Error(`The explorer did not start: ${output}`);
  const stop = async (): Promise<void> => {
    child.kill('SIGINT');
    await closed;
  };
  return { url, child, stop };
}
