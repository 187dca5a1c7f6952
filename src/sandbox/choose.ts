import { checkChoice } from '../core/checks.js';
import { InputError } from '../core/errors.js';
import { BUBBLEWRAP_FIX, bubblewrapFault } from './bubblewrap.js';
import { findLandlock } from './landlock.js';
import type { Sandbox } from './sandbox.js';

export const SANDBOX_CHOICES = ['auto', 'bubblewrap', 'landlock', 'none'] as const;
export type SandboxChoice = (typeof SANDBOX_CHOICES)[number];

export const sandboxChoice = (given: string | undefined): SandboxChoice =>
  given === undefined
    ? checkChoice(process.env.BREAKPOINT_SANDBOX || 'auto', 'BREAKPOINT_SANDBOX', SANDBOX_CHOICES)
    : checkChoice(given, '--sandbox', SANDBOX_CHOICES);

/** The first allowed sandbox that works on this machine. If none works, returns the reason for each. */
export async function findSandbox(choice: SandboxChoice): Promise<Sandbox | string[]> {
  if (choice === 'none') return 'none';
  const faults: string[] = [];
  if (choice !== 'landlock') {
    const fault = await bubblewrapFault();
    if (!fault) return 'bubblewrap';
    faults.push(fault);
  }
  if (choice !== 'bubblewrap') {
    const landlock = await findLandlock();
    if (typeof landlock !== 'string') return 'landlock';
    faults.push(landlock);
  }
  return faults;
}

/** Landlock has no private loopback, so code that a model wrote gets no network at all under Landlock. */
export async function chooseSandbox(given: string | undefined, runsModelCode: boolean): Promise<Sandbox> {
  const found = await findSandbox(sandboxChoice(given));
  if (!Array.isArray(found)) return found === 'landlock' && runsModelCode ? 'landlock-offline' : found;
  throw new InputError(
    `This command runs code that could harm your files, and there is no sandbox: ${found.join(', and ')}. ${BUBBLEWRAP_FIX} To run the code with your user's files and network, pass --sandbox none.`,
  );
}
