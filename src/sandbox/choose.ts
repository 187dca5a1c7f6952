import { checkChoice } from '../core/checks.js';
import { InputError } from '../core/errors.js';
import type { OnEvent } from '../core/progress.js';
import { BUBBLEWRAP_FIX, bubblewrapFault, type Sandbox } from './sandbox.js';

export const SANDBOX_CHOICES = ['auto', 'bubblewrap', 'none'] as const;
export type SandboxChoice = (typeof SANDBOX_CHOICES)[number];

/**
 * `auto` falls back to no sandbox for the repository's own code and our corruptions of it, and says so.
 * Code that a model wrote runs unconfined only where the user asks for that.
 */
export async function chooseSandbox(
  choice: SandboxChoice,
  runsModelCode: boolean,
  onEvent: OnEvent,
): Promise<Sandbox> {
  checkChoice(choice, '--sandbox', SANDBOX_CHOICES);
  if (choice === 'none') return 'none';
  const fault = await bubblewrapFault();
  if (!fault) return 'bubblewrap';
  if (choice === 'bubblewrap') throw new InputError(`There is no sandbox: ${fault}. ${BUBBLEWRAP_FIX}`);
  if (runsModelCode) {
    throw new InputError(
      `Code that a model wrote needs a sandbox, and ${fault}. ${BUBBLEWRAP_FIX} To run it unconfined, with your user's files and network, pass --sandbox none.`,
    );
  }
  onEvent({ type: 'notice', message: `Tests run with limits but without a sandbox, because ${fault}.` });
  return 'none';
}
