// On a machine with no sandbox, commands refuse to run code. The tests run only code of their own, so they waive it.
import { findSandbox } from '../../src/sandbox/choose.js';

export async function setup(): Promise<void> {
  process.env.BREAKPOINT_SANDBOX = Array.isArray(await findSandbox('auto')) ? 'none' : 'auto';
}
