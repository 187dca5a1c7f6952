import { InputError } from '../core/errors.js';
import { counted, lastLines } from '../core/wording.js';
import { addAgain } from '../repos/add-again.js';
import { runWholeSuite, type Suite } from './suite.js';

const TRIES = 3;

/**
 * Another sandbox, machine or date can break a test that passed at baseline. Every corruption would then
 * seem to fail it, and no repair could pass, so each command checks the untouched code before it starts.
 */
export async function checkBaselineHolds(suite: Suite): Promise<void> {
  const { baseline, sandbox } = suite;
  const first = await runWholeSuite(suite, suite.tree);
  let broken = first.failing;
  for (let tried = 1; tried < TRIES && broken.length > 0; tried++) {
    const again = new Set((await runWholeSuite(suite, suite.tree)).failing);
    broken = broken.filter((position) => again.has(position));
  }
  if (broken.length === 0) return;
  const example = baseline.tests[broken[0] ?? 0]?.id;
  const sameSandbox =
    baseline.sandbox === sandbox
      ? ''
      : `Its baseline was measured with --sandbox ${baseline.sandbox}. Use that, or measure it here. `;
  throw new InputError(
    `${counted(broken.length, 'test')} that passed at baseline now fail on the untouched code, such as ${example}:\n` +
      `${lastLines(first.failures[0]?.message ?? '', 6)}\n${sameSandbox}For a new baseline, run this, and then select a new set: ` +
      addAgain(suite.repo, `--baseline-runs ${baseline.runs + 1}`),
  );
}
