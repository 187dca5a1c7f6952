import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findSandbox } from '../../src/sandbox/choose.js';

export async function setup(): Promise<() => void> {
  // On a machine with no sandbox, commands refuse to run code. The tests run only code of their own, so they waive it.
  process.env.BREAKPOINT_SANDBOX = Array.isArray(await findSandbox('auto')) ? 'none' : 'auto';
  const fixtures = realpathSync(mkdtempSync(join(tmpdir(), 'workbench-fixtures-')));
  process.env.TEST_FIXTURES = fixtures;
  return () => rmSync(fixtures, { recursive: true, force: true });
}
