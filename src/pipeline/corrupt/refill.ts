// Keeps each cell of a set full. A rejected function is replaced with the next function of the same cell in the
// reserve.
import { isTemporary } from '../../corruptions/rejection.js';
import type { DatasetEntry } from '../../schema/dataset.js';
import type { Member } from '../../schema/set.js';
import type { CandidateVerdict } from './candidates.js';

export interface Strata {
  members: Member[];
  /** In seeded order. */
  reserve: Member[];
  maxPerRepo: number | null;
  /**
   * If true, N rejections in a row make us try N replacements at once. Replacements that are not needed are dropped.
   */
  looksAhead: boolean;
  /** The members and the reserve, in the order in which to try them. By default, all the members are tried first. */
  order?: Member[];
  /** True for a function of the reserve that is skipped without a try. Once true, it must stay true. */
  passesOver?: (member: Member) => boolean;
}

const MOST_AHEAD = 32;

const add = <K>(counts: Map<K, number>, key: K, step: number): void =>
  void counts.set(key, (counts.get(key) ?? 0) + step);

/**
 * Returns an entry for every function that was tried while its cell had room. `attempt` gives one verdict per member.
 */
export async function fillCells(
  { members, reserve, maxPerRepo, looksAhead, order, passesOver }: Strata,
  attempt: (members: Member[], isRefill: boolean) => Promise<CandidateVerdict[]>,
): Promise<DatasetEntry[]> {
  const cap = maxPerRepo ?? Number.POSITIVE_INFINITY;
  const places = new Map<string | null, number>();
  const misses = new Map<string | null, number>();
  const held = new Map<string, number>();
  for (const { stratum } of members) add(places, stratum, 1);

  const selected = new Set(members);
  const waiting = new Set(order ?? reserve);
  const nextBatch = (): Member[] => {
    const wanted = new Map(
      [...places].map(([stratum, left]) => [
        stratum,
        left && Math.max(left, Math.min(MOST_AHEAD, misses.get(stratum) ?? 0)),
      ]),
    );
    const booked = new Map(held);
    return [...waiting].filter((member) => {
      const { stratum, repo_id } = member;
      if (!wanted.get(stratum) || (booked.get(repo_id) ?? 0) >= cap) return false;
      waiting.delete(member);
      if (!selected.has(member) && passesOver?.(member)) return false;
      add(wanted, stratum, -1);
      add(booked, repo_id, 1);
      return true;
    });
  };

  const entries: DatasetEntry[] = [];
  for (let batch = order ? nextBatch() : members, isRefill = false; batch.length > 0; isRefill = true) {
    const verdicts = await attempt(batch, isRefill);
    for (const [at, member] of batch.entries()) {
      const { stratum, repo_id } = member;
      const verdict = verdicts[at] as CandidateVerdict;
      if (places.get(stratum) === 0) continue;
      entries.push({ ...member, ...verdict, is_refill: !selected.has(member) });
      if (verdict.rejection === null || isTemporary(verdict.rejection)) {
        add(places, stratum, -1);
        add(held, repo_id, 1);
        misses.delete(stratum);
      } else if (isRefill && looksAhead) add(misses, stratum, 1);
    }
    batch = nextBatch();
  }
  return entries;
}
