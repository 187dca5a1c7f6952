// Recognises a function's body in any text, whatever its layout. We keep only the words of a text, without punctuation
// and comments, and compare phrases. A phrase is a sequence of four words.
import { docstringOf, type FunctionRef, statementsOf } from '../../python/definitions.js';
import { decodeSource } from '../../python/encoding.js';
import { parsed } from '../../python/functions.js';
import type { Tree } from '../../repos/tree.js';
import type { Repo } from '../../schema/subjects.js';

/**
 * A text is a copy if one passage has at least this share of a body's phrases. This also finds other releases of the
 * code.
 */
const COPY_SHARE = 0.7;
/**
 * A body with fewer phrases could match unrelated code. A copy must then have all its phrases, its name and its class
 * name.
 */
const DISTINCTIVE_PHRASES = 16;
/** A passage ends after this many words that match no phrase of the body. The gap allows for a docstring. */
const LONGEST_GAP = 400;

const PHRASE_WORDS = 4;
const FILTER_BITS = 20;
const NEWLINE = 10;
const SPACE = 32;
const HASH = 35;
const BACKSLASH = 92;
const IS_WORD = Uint8Array.from({ length: 256 }, (_, byte) => Number(/\w/.test(String.fromCharCode(byte))));

/** A hash of each phrase, in order. This loop reads hundreds of megabytes, so it makes no calls and no objects. */
function phrasesOf(text: Uint8Array): Int32Array {
  const end = text.length;
  const words = new Int32Array((end >> 1) + 1);
  let count = 0;
  for (let at = 0; at < end; at++) {
    let byte = text[at] as number;
    if (byte === SPACE) continue;
    if (IS_WORD[byte]) {
      let word = 0;
      do {
        word = Math.imul(word + byte, 16777619);
        byte = ++at < end ? (text[at] as number) : NEWLINE;
      } while (IS_WORD[byte]);
      words[count++] = word ^ (word >>> 15);
    }
    // In JSON, such as a notebook, a line of code or a comment ends with the two characters \n.
    if (byte === BACKSLASH) at++;
    else if (byte === HASH)
      while (at + 1 < end && text[at + 1] !== NEWLINE && text[at + 1] !== BACKSLASH) at++;
  }
  for (let at = 0; at + PHRASE_WORDS <= count; at++) {
    let phrase = 0;
    for (let next = at; next < at + PHRASE_WORDS; next++)
      phrase = Math.imul(phrase + (words[next] as number), 31337);
    words[at] = phrase;
  }
  return words.subarray(0, Math.max(0, count - PHRASE_WORDS + 1));
}

export const keyOf = ({ path, qualname, ordinal }: FunctionRef & { path: string }): string =>
  `${path}:${qualname}:${ordinal}`;

interface Fingerprint {
  key: string;
  /** The minimum number of the body's phrases that a copy must have. */
  needed: number;
  /** For a short body, the names that a copy must also contain. */
  names: string[];
}

export class Fingerprints {
  readonly keys: string[] = [];
  readonly #owners = new Map<number, Fingerprint[]>();
  /** Most phrases belong to no function. This table rules them out much faster than a lookup in the map. */
  readonly #filter = new Uint8Array(2 ** FILTER_BITS);

  /** The fingerprints of all the distinctive functions in a repository's source. */
  static async of({ source_files }: Pick<Repo, 'source_files'>, tree: Tree): Promise<Fingerprints> {
    const fingerprints = new Fingerprints();
    for (const path of source_files) {
      const text = decodeSource(tree.read(path));
      for (const { node, qualname, ordinal } of (await parsed(text)).definitions) {
        const docstring = docstringOf(node, text);
        const [first] = statementsOf(node).filter((statement) => statement !== docstring);
        const body = first ? text.slice(first.start, node.end) : '';
        fingerprints.#add(keyOf({ path, qualname, ordinal }), qualname, body);
      }
    }
    return fingerprints;
  }

  #add(key: string, qualname: string, body: string): void {
    const [name = '', owner] = qualname.split('.').reverse();
    const phrases = new Set(phrasesOf(Buffer.from(body)));
    const isShort = phrases.size < DISTINCTIVE_PHRASES;
    if (!body.trim().includes('\n') || phrases.size < 2 || (isShort && /^__\w+__$/.test(name))) return;
    const fingerprint = isShort
      ? { key, needed: phrases.size, names: [`def ${name}(`, ...(owner ? [` ${owner}`] : [])] }
      : { key, needed: Math.ceil(COPY_SHARE * phrases.size), names: [] };
    this.keys.push(key);
    for (const phrase of phrases) {
      this.#filter[phrase >>> (32 - FILTER_BITS)] = 1;
      const owners = this.#owners.get(phrase);
      if (owners) owners.push(fingerprint);
      else this.#owners.set(phrase, [fingerprint]);
    }
  }

  /** The keys of the functions that have a copy in this text. */
  findIn(text: Buffer): string[] {
    const passages = new Map<Fingerprint, { phrases: Set<number>; last: number }>();
    const copied = new Set<Fingerprint>();
    const filter = this.#filter;
    const phrases = phrasesOf(text);
    for (let position = 0; position < phrases.length; position++) {
      const phrase = phrases[position] as number;
      if (!filter[phrase >>> (32 - FILTER_BITS)]) continue;
      for (const owner of this.#owners.get(phrase) ?? []) {
        let passage = passages.get(owner);
        if (!passage || position - passage.last > LONGEST_GAP) passage = { phrases: new Set(), last: 0 };
        passages.set(owner, passage);
        passage.last = position;
        if (passage.phrases.add(phrase).size >= owner.needed) copied.add(owner);
      }
    }
    return [...copied]
      .filter(({ names }) => names.every((name) => text.includes(name)))
      .map(({ key }) => key);
  }
}
