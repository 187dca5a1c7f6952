import { InputError } from '../core/errors.js';
import { counted, lastLines, shellWord } from '../core/wording.js';
import { addAgain } from '../repos/add-again.js';
import { withheldFrom } from '../repos/snapshot.js';
import { BUBBLEWRAP_FIX } from '../sandbox/bubblewrap.js';
import { forOwnCode } from '../sandbox/sandbox.js';
import { runWholeSuite, type Suite } from './suite.js';

const TRIES = 3;

async function adviceFor(suite: Suite, test = 'TEST'): Promise<string> {
  const { workspace, repo, baseline, tree } = suite;
  const sandbox = forOwnCode(suite.sandbox);
  const again = (flags: string): string =>
    `run the following command and then select a new set: ${addAgain(repo, flags)}`;
  if (sandbox !== suite.sandbox && (await runWholeSuite({ ...suite, sandbox }, tree)).failing.length === 0) {
    return (
      "They need a local server, but the Landlock sandbox gives a model's code no network, so no repair could pass. " +
      `${BUBBLEWRAP_FIX} Or, to leave such tests out, ${again(`--test-command ${shellWord(`pytest --deselect ${shellWord(test)}`)}`)}`
    );
  }
  const [withheld] = withheldFrom(workspace, repo);
  return [
    withheld &&
      `Tests do not get credential files, such as ${withheld}. If the tests need that file, add --include ${shellWord(withheld)} to the command below.`,
    baseline.sandbox !== sandbox &&
      `The baseline was measured with --sandbox ${baseline.sandbox}. Use the same sandbox, or measure a new baseline.`,
    `For a new baseline, ${again(`--baseline-runs ${baseline.runs + 1}`)}`,
  ]
    .filter(Boolean)
    .join(' ');
}

/**
 * A different sandbox, machine or date can break a test that passed at baseline. Every corruption would then seem to
 * fail that test, and no repair could pass. So each command checks the original code before it starts.
 */
export async function checkBaselineHolds(suite: Suite): Promise<void> {
  const { baseline } = suite;
  const first = await runWholeSuite(suite, suite.tree);
  let broken = first.failing;
  for (let tried = 1; tried < TRIES && broken.length > 0; tried++) {
    const again = new Set((await runWholeSuite(suite, suite.tree)).failing);
    broken = broken.filter((position) => again.has(position));
  }
  if (broken.length === 0) return;
  const example = baseline.tests[broken[0] ?? 0]?.id;
  throw new InputError(
    `${counted(broken.length, 'test')} that passed at baseline now fail on the untouched code, such as ${example}:\n` +
      `${lastLines(first.failures[0]?.message ?? '', 6)}\n${await adviceFor(suite, example)}`,
  );
}
