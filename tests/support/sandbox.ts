import { test } from 'vitest';
import { bubblewrapFault, type Sandbox } from '../../src/sandbox/sandbox.js';

const fault = await bubblewrapFault();
if (fault && process.env.CI) throw new Error(`CI must test the sandbox, but ${fault}`);

/** The best sandbox that this machine has. */
export const SANDBOX: Sandbox = fault ? 'none' : 'bubblewrap';

export function sandboxTest(name: string, body: () => Promise<void>): void {
  test(name, (context) => (fault ? context.skip(fault) : body()));
}
