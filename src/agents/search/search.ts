// Repairs code by generating edits and testing them. It reads only `attempt.shown`, which has no original code.
import { type FailingTests, gradedTests } from '../../pytest/suite.js';
import type { Tree } from '../../repos/tree.js';
import type { Attempt } from '../attempt.js';
import type { StopReason } from '../episode.js';
import { rankEdits, type TrialEdit } from './edits.js';
import { rankSuspects } from './suspects.js';
import { spectrumOf, tryEdits } from './trials.js';

interface State extends FailingTests {
  tree: Tree;
}

/** The number of edits in a batch. It is fixed, so a larger budget continues the same sequence of edits. */
const BATCH = 32;
/** The likeliest edits get a session of their own, so that an early repair or a small budget does not pay for the rest. */
const FIRST_TRIED = 4;

function record(attempt: Attempt, { suspect, mutant }: TrialEdit, text: string): void {
  const { line, before, after } = mutant;
  attempt.toolCalls++;
  attempt.transcript.push({
    role: 'tool',
    name: 'try_edit',
    arguments: JSON.stringify({ path: suspect.path, function: suspect.qualname, line, before, after }),
    text,
    is_error: false,
    is_counted: true,
    is_dangerous: false,
    // The time of one edit is unknown, because edits are tried in batches that several attempts share.
    seconds: 0,
  });
}

/**
 * Returns the new state if fewer tests fail after the edit. The edit may break some tests, since one bug can hide
 * another.
 */
async function submit(
  attempt: Attempt,
  state: State,
  edit: TrialEdit,
  tried: Set<string>,
): Promise<State | undefined> {
  // Only submitted edits are never tried again. Another edit may fail now but pass once a second bug is repaired.
  tried.add(edit.key);
  const tree = state.tree.with(edit.suspect.path, edit.mutant.content());
  const { failing, failures } = await attempt.submit(tree);
  record(attempt, edit, `Submitted: ${failing.length} failing.`);
  return failing.length < state.failing.length ? { tree, failing, failures } : undefined;
}

/** Tries edits until one improves on `state`. */
async function improve(attempt: Attempt, state: State, tried: Set<string>): Promise<State | undefined> {
  const { shown, named } = attempt;
  const suite = { ...shown, tree: state.tree };
  const spectrum = await spectrumOf(suite, state.failing);
  if (!spectrum) return undefined;
  const functions = spectrum.functions.filter(
    ({ path, qualname, ordinal }) =>
      named.length === 0 ||
      named.some(
        (target) => target.path === path && target.qualname === qualname && target.ordinal === ordinal,
      ),
  );
  const suspects = rankSuspects(functions, { ...state, testCount: gradedTests(shown.baseline).length });
  const edits = (await rankEdits(state.tree, suspects, attempt.sample)).filter(({ key }) => !tried.has(key));

  for (let start = 0; start < edits.length && !attempt.stopReason; start += BATCH) {
    const batch = edits.slice(start, start + BATCH);
    const shares: number[] = [];
    for (const [at, edit] of batch.entries()) {
      if (attempt.stopReason) return undefined;
      if (at === shares.length)
        shares.push(
          ...(await tryEdits(suite, spectrum, batch.slice(at, start + at === 0 ? FIRST_TRIED : BATCH))),
        );
      if (shares[at] === 1) {
        const better = await submit(attempt, state, edit, tried);
        if (better) return better;
      } else {
        attempt.testRuns++;
        record(attempt, edit, 'A failing test still fails.');
      }
    }
    // A test that runs two bugs passes only when both are repaired, so the best partial repair is also submitted.
    const best = Math.max(...shares.filter((share) => share < 1));
    const partial = best > 0 && !attempt.stopReason && batch[shares.indexOf(best)];
    const better = partial && (await submit(attempt, state, partial, tried));
    if (better) return better;
  }
  return undefined;
}

export async function runSearch(attempt: Attempt): Promise<StopReason> {
  const { failing, failures } = await attempt.firstFailures();
  const tried = new Set<string>();
  let best: State = { tree: attempt.corrupted, failing, failures };
  while (!attempt.stopReason && best.failing.length > 0) {
    const better = await improve(attempt, best, tried);
    if (!better) break;
    best = better;
  }
  await attempt.settle(best.tree);
  return attempt.stopReason ?? 'finished';
}
