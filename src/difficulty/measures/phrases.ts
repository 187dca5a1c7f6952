// A phrase is three tokens in a row in one statement. Shared phrases show how alike two pieces of code are.
import type { Token } from '../../python/tokens.js';

/** How many functions are looked at for each phrase. A phrase that more functions have says little. */
const MOST_HOLDERS = 24;

/** FNV-1a. The two kinds of quote count as one, because formatters change them. */
function hashOf({ text }: Token): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    hash = Math.imul(hash ^ (unit === 34 ? 39 : unit), 0x01000193);
  }
  return hash;
}

/** A hash for each token: that of the phrase which the token ends. Hashes have 30 bits, so that they stay small integers. */
export function phrasesOf(lines: readonly { tokens: Token[] }[]): number[] {
  const phrases: number[] = [];
  for (const { tokens } of lines) {
    let [first, second] = [0, 0];
    for (const token of tokens) {
      const third = hashOf(token);
      phrases.push((Math.imul(Math.imul(first, 0x2c1b3c6d) ^ second, 0x297a2d39) ^ third) >>> 2);
      first = second;
      second = third;
    }
  }
  return phrases;
}

export function countsOf(phrases: readonly number[]): Map<number, number> {
  const counts = new Map<number, number>();
  for (const phrase of phrases) counts.set(phrase, (counts.get(phrase) ?? 0) + 1);
  return counts;
}

/**
 * For each list of distinct phrases, the share of them that the most alike other list has too. Null for an empty list.
 * `mayPair` says whether two lists may be compared.
 */
export function nearestShares(
  lists: readonly (readonly number[])[],
  mayPair: (one: number, other: number) => boolean,
): (number | null)[] {
  const holders = new Map<number, number[]>();
  lists.forEach((phrases, at) => {
    for (const phrase of phrases) {
      const known = holders.get(phrase);
      if (!known) holders.set(phrase, [at]);
      else if (known.length < MOST_HOLDERS) known.push(at);
    }
  });
  const votes = new Int32Array(lists.length);
  return lists.map((phrases, at) => {
    if (phrases.length === 0) return null;
    const others: number[] = [];
    for (const phrase of phrases) {
      for (const other of holders.get(phrase) as number[]) {
        if (votes[other] === 0) others.push(other);
        votes[other] = (votes[other] as number) + 1;
      }
    }
    let [nearest, most] = [-1, 0];
    for (const other of others) {
      if ((votes[other] as number) > most && other !== at && mayPair(at, other))
        [nearest, most] = [other, votes[other] as number];
      votes[other] = 0;
    }
    const theirs = new Set(lists[nearest]);
    return phrases.filter((phrase) => theirs.has(phrase)).length / phrases.length;
  });
}
