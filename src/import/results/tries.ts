// Harbor and Inspect can run an attempt again, after an error or because it was declared invalid. Each run of it is a
// try. All the tries get the same run, problem and sample, so that only the latest one counts.
import { groupBy } from '../../core/collections.js';
import type { ImportedAttempt } from './attempts.js';
import type { ReadAttempt, ReadResults } from './format.js';

export type StoredTry = Pick<ImportedAttempt, 'run' | 'problem_id' | 'sample'> & Partial<ReadAttempt>;

export const tryIdsOf = ({ try_ids }: Partial<ReadAttempt>): string[] =>
  try_ids ? String(try_ids).split('\n') : [];

/** Harbor runs a trial again only after an exception, unless its folder was deleted by hand. */
const doubtOf = ({ solved, stop_reason }: ImportedAttempt): number =>
  solved === null ? 2 : stop_reason ? 1 : 0;

const pairOf = ({ run, problem_id }: StoredTry): string => `${run}\n${problem_id}`;

export class Tries {
  private readonly byId = new Map<string, StoredTry[]>();

  /** `stored` includes the tries that were replaced. */
  constructor(stored: StoredTry[]) {
    for (const one of stored) this.remember(one);
  }

  remember(one: StoredTry): void {
    for (const id of tryIdsOf(one)) this.byId.set(id, [...(this.byId.get(id) ?? []), one]);
  }

  /** Positive if `now` is a later try than the stored one, negative if it is an earlier one, and otherwise 0. */
  compare(now: ImportedAttempt, stored: ImportedAttempt): number {
    if (!now.tried_at) return 0;
    // Earlier releases stored no times.
    if (!stored.tried_at) return Number(stored.solved === null && now.solved !== null);
    // With --run, two separate evaluations can have one name. Neither of them replaces the other.
    const isSameAttempt =
      (now.tried_in && now.tried_in === stored.tried_in) ||
      this.triesOf(now).some(({ run, sample }) => run === stored.run && sample === stored.sample);
    return isSameAttempt ? Number(now.tried_at) - Number(stored.tried_at) : 0;
  }

  private triesOf(attempt: ImportedAttempt): StoredTry[] {
    return tryIdsOf(attempt)
      .flatMap((id) => this.byId.get(id) ?? [])
      .filter(({ problem_id }) => problem_id === attempt.problem_id);
  }

  /**
   * Gives each attempt that was imported before the run and sample that it had then. If the user named the run, other
   * runs are ignored. `current` returns the stored attempts that count.
   */
  place(
    { attempts, unnumbered }: { attempts: ImportedAttempt[] } & Pick<ReadResults, 'unnumbered'>,
    isRunGiven: boolean,
    current: () => Iterable<ImportedAttempt>,
  ): void {
    const placed = new Set<ImportedAttempt>();
    for (const attempt of attempts) {
      if (!attempt.try_ids) continue;
      const tries = this.triesOf(attempt);
      const same = tries.find(({ run }) => run === attempt.run) ?? (isRunGiven ? undefined : tries[0]);
      if (same) placed.add(Object.assign(attempt, { run: same.run, sample: same.sample }));
    }
    if (!unnumbered) return;
    const stored = groupBy(current(), pairOf);
    for (const [pair, own] of groupBy(attempts, pairOf)) {
      const all = stored.get(pair) ?? [];
      const had = all.filter(({ tried_in }) => tried_in && tried_in === own[0]?.tried_in);
      const kept = new Set(own.filter((one) => placed.has(one)).map(({ sample }) => sample));
      // A resumed job deletes a trial, and runs one with a new name. We see this when there are more trials than planned.
      const gone = had
        .filter(({ sample, solved }) => !kept.has(sample) && (unnumbered.isWhole || solved === null))
        .sort((a, b) => doubtOf(b) - doubtOf(a) || a.sample - b.sample);
      let room = Math.max(unnumbered.perProblem, own.length) - had.length;
      let next = Math.max(-1, ...all.map(({ sample }) => sample)) + 1;
      for (const attempt of own.filter((one) => !placed.has(one)))
        attempt.sample = (room-- > 0 ? undefined : gone.shift()?.sample) ?? next++;
    }
  }
}
