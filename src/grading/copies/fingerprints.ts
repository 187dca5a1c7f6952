// Recognises a function's body in any text, whatever its layout. A text is read as its words alone, without
// punctuation and comments, and is compared by its phrases: runs of four words.
import type { Repo } from '../../core/records.js';
import { docstringOf, type FunctionRef, statementsOf } from '../../python/definitions.js';
import { decodeSource } from '../../python/encoding.js';
import { parsed } from '../../python/functions.js';
import type { Tree } from '../../repos/tree.js';

/** A text is a copy if one passage of it has this share of a body's phrases. Another release of the same code counts. */
const COPY_SHARE = 0.7;
/** A body with fewer phrases could be anyone's. It counts only if it is whole and follows its own `def` line. */
const DISTINCTIVE_PHRASES = 16;
/** A passage ends after this many words that are in none of the body's phrases. A docstring may lie in between. */
const LONGEST_GAP = 400;

const FILTER_BITS = 22;
const [HASH, NEWLINE, BACKSLASH] = [35, 10, 92];
const IS_WORD = Uint8Array.from({ length: 256 }, (_, byte) => Number(/\w/.test(String.fromCharCode(byte))));

/** Calls `visit` with a hash of each phrase, and the position of its last word. */
function eachPhrase(text: Uint8Array, visit: (phrase: number, position: number) => void): void {
  let [word, first, second, third, position] = [0, 0, 0, 0, 0];
  for (let at = 0; at <= text.length; at++) {
    const byte = at < text.length ? (text[at] as number) : NEWLINE;
    if (IS_WORD[byte]) {
      word = Math.imul(word ^ byte, 16777619) + 1;
      continue;
    }
    if (word !== 0) {
      if (++position > 3)
        visit((Math.imul(first, 29791) + Math.imul(second, 961) + Math.imul(third, 31) + word) | 0, position);
      first = second;
      second = third;
      third = word;
      word = 0;
    }
    // In JSON, such as a notebook, a line of code or a comment ends with the two characters \n.
    if (byte === BACKSLASH && text[at + 1] !== NEWLINE) at++;
    else if (byte === HASH)
      while (at + 1 < text.length && text[at + 1] !== NEWLINE && text[at + 1] !== BACKSLASH) at++;
  }
}

function phrasesOf(text: string): number[] {
  const phrases: number[] = [];
  eachPhrase(Buffer.from(text), (phrase) => phrases.push(phrase));
  return phrases;
}

export const keyOf = ({ path, qualname, ordinal }: FunctionRef & { path: string }): string =>
  `${path}:${qualname}:${ordinal}`;

interface Fingerprint {
  key: string;
  /** How many of its phrases a copy has, at least. */
  needed: number;
  /** For a short body, the `def` that a copy must have too. */
  header: string | undefined;
}

export class Fingerprints {
  readonly #owners = new Map<number, Fingerprint[]>();
  /** Most phrases belong to no function. This tells that much faster than the map does. */
  readonly #filter = new Uint8Array(2 ** FILTER_BITS);

  /** Those of all the distinctive functions in a repository's source. */
  static async of({ source_files }: Pick<Repo, 'source_files'>, tree: Tree): Promise<Fingerprints> {
    const fingerprints = new Fingerprints();
    for (const path of source_files) {
      const text = decodeSource(tree.read(path));
      for (const { node, qualname, ordinal } of (await parsed(text)).definitions) {
        const docstring = docstringOf(node, text);
        const [first] = statementsOf(node).filter((statement) => statement !== docstring);
        const body = first ? text.slice(first.start, node.end) : '';
        fingerprints.#add(keyOf({ path, qualname, ordinal }), qualname.split('.').at(-1) ?? '', body);
      }
    }
    return fingerprints;
  }

  #add(key: string, name: string, body: string): void {
    const phrases = new Set(phrasesOf(body));
    const isShort = phrases.size < DISTINCTIVE_PHRASES;
    if (!body.trim().includes('\n') || phrases.size < 2 || (isShort && /^__\w+__$/.test(name))) return;
    const fingerprint = isShort
      ? { key, needed: phrases.size, header: `def ${name}(` }
      : { key, needed: Math.ceil(COPY_SHARE * phrases.size), header: undefined };
    for (const phrase of phrases) {
      this.#filter[phrase >>> (32 - FILTER_BITS)] = 1;
      const owners = this.#owners.get(phrase);
      if (owners) owners.push(fingerprint);
      else this.#owners.set(phrase, [fingerprint]);
    }
  }

  /** The keys of the functions of which this text holds a copy. */
  findIn(text: Buffer): string[] {
    const passages = new Map<Fingerprint, { phrases: Set<number>; last: number }>();
    const copied = new Set<Fingerprint>();
    const filter = this.#filter;
    eachPhrase(text, (phrase, position) => {
      if (!filter[phrase >>> (32 - FILTER_BITS)]) return;
      for (const owner of this.#owners.get(phrase) ?? []) {
        let passage = passages.get(owner);
        if (!passage || position - passage.last > LONGEST_GAP) passage = { phrases: new Set(), last: 0 };
        passages.set(owner, passage);
        passage.last = position;
        if (passage.phrases.add(phrase).size >= owner.needed) copied.add(owner);
      }
    });
    return [...copied].filter(({ header }) => !header || text.includes(header)).map(({ key }) => key);
  }
}
