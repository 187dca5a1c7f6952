import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'vitest';
import { findSandbox } from '../../src/sandbox/choose.js';
import type { Sandbox } from '../../src/sandbox/sandbox.js';
import { newFolder } from './folders.js';

const found = { bubblewrap: await findSandbox('bubblewrap'), landlock: await findSandbox('landlock') };
const faults = Object.values(found).filter(Array.isArray).flat();
if (faults.length && process.env.CI)
  throw new Error(`CI must test both sandboxes, but ${faults.join(', and ')}`);

/** The best sandbox that this machine has. */
export const SANDBOX = Object.values(found).find((one) => typeof one === 'string') ?? 'none';

/** A test that skips, with the reason, where this sandbox does not start. */
export function testIn(sandbox: Sandbox) {
  const fault = sandbox === 'none' ? undefined : found[sandbox === 'bubblewrap' ? sandbox : 'landlock'];
  return (name: string, body: () => Promise<void>, tags: string[] = []): void =>
    test(name, { tags }, (context) => (Array.isArray(fault) ? context.skip(fault.join()) : body()));
}

export const sandboxTest = testIn('bubblewrap');

/** A PATH on which bubblewrap fails, as it does on Ubuntu 24.04. */
export function pathWithoutBubblewrap(): string {
  const folder = newFolder({
    bwrap: '#!/bin/sh\necho "bwrap: setting up uid map: Permission denied" >&2; exit 1\n',
  });
  chmodSync(join(folder, 'bwrap'), 0o755);
  return [folder, process.env.PATH].join(delimiter);
}
