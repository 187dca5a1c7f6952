// Stores the estimates of adaptive runs, and says what a reader should know about them.
import { groupBy, sum } from '../../core/collections.js';
import { counted } from '../../core/wording.js';
import type { Estimate } from '../../difficulty/adaptive.js';
import type { KnownDifficulty } from '../../difficulty/known-difficulty.js';
import { withLock } from '../../store/lock.js';
import { publishRevision, revisionsOf } from '../../store/revisions.js';
import type { Workspace } from '../../store/workspace.js';
import { type Notice, noticesOf } from '../../study/notices.js';

/** An attempt that has ended. `solved` is null for an error. */
export interface Tried {
  problem_id: string;
  solved: boolean | null;
}

/** The state of a run at the end of a command. */
export interface RunState {
  run: string;
  tried: readonly Tried[];
  /** What an ordinary run would attempt, and the estimate for that. Absent if the command had no --adaptive. */
  adaptive?: { problems: number; attempts: number; estimate: Estimate | null; hasChosen: boolean };
}

/** The share of graded attempts that are solved. Undefined if none is graded. */
export function outcomeOf(tried: readonly Tried[] = []): number | undefined {
  const graded = tried.flatMap(({ solved }) => (solved === null ? [] : Number(solved)));
  return graded.length > 0 ? sum(graded) / graded.length : undefined;
}

/** A run that no command has chosen problems for gets no record, and stays an ordinary run. */
export function storeEstimates(workspace: Workspace, states: RunState[]): Promise<void> {
  return withLock(workspace, 'estimates', () => {
    const revisions = groupBy(revisionsOf(workspace, 'estimate'), ({ run }) => run);
    for (const { run, tried, adaptive } of states) {
      const [current] = revisions.get(run) ?? [];
      if (!adaptive?.hasChosen && (!current || current.is_whole)) continue;
      // A shorter file of answers must not make the chosen problems look like the whole set.
      const problems = Math.max(adaptive?.problems ?? 0, current?.problems ?? 0);
      const attempts = adaptive?.attempts ?? current?.attempts ?? 0;
      const is_whole =
        tried.length >= attempts && new Set(tried.map(({ problem_id }) => problem_id)).size >= problems;
      if (!adaptive && !is_whole) continue;
      publishRevision(workspace, 'estimate', current, {
        run,
        problems,
        attempts,
        is_whole,
        graded: tried.filter(({ solved }) => solved !== null).length,
        solved: tried.filter(({ solved }) => solved).length,
        ...(adaptive?.estimate ?? { rate: null, low: null, high: null }),
      });
    }
  });
}

/** `setSize` can be above the number of `known` problems, if the agent cannot attempt them all. */
export function noticesOnEstimate(known: KnownDifficulty[], setSize: number, chosen: number): Notice[] {
  const from = (source: KnownDifficulty['source']): number =>
    known.filter((one) => one.source === source).length;
  const [predicted, none] = [from('predicted'), from('none')];
  const isPartial = chosen < known.length;
  return noticesOf(
    [
      'left_out',
      known.length < setSize &&
        `The estimate covers only the ${counted(known.length, 'problem')} that this run can attempt, of ${setSize} in the set.`,
    ],
    [
      'weak_evidence',
      isPartial &&
        none === known.length &&
        "Nothing is known about the difficulty of these problems, so they were chosen at random and the interval is wide. Other agents' results on them would make it narrower.",
    ],
    [
      'weak_evidence',
      isPartial &&
        none < known.length &&
        predicted + none > 0 &&
        `No other agent has attempted ${predicted + none} of ${counted(known.length, 'problem')}. Their difficulty is ${[predicted && 'predicted', none && 'unknown'].filter(Boolean).join(' or ')}, so the interval is wider.`,
    ],
  );
}
