// The keys of an agent's own usage report, other than tokens and cost. They go into the column `extra` of `results`.
import { snakeCase } from '../core/snake-case.js';
import { someNames } from '../core/wording.js';
import { UNKNOWN_USAGE } from '../models/usage.js';

/** These values are copied into the index, which must stay small. */
const MOST = { keys: 50, characters: 8000, nameLength: 60 };

/** Undefined for a value that JSON cannot hold. DuckDB refuses JSON with half of a surrogate pair, so we replace those. */
function asJson(value: unknown, hide: (text: string) => string): string | undefined {
  const clean = (text: string): string => hide(text).replace(/\p{Cs}/gu, '\uFFFD');
  try {
    return JSON.stringify(value, (_, part: unknown) => {
      if (typeof part === 'string') return clean(part);
      if (typeof part === 'number' && hide(String(part)) !== String(part)) return hide(String(part));
      if (typeof part !== 'object' || part === null || Array.isArray(part)) return part;
      return Object.fromEntries(Object.entries(part).map(([key, inner]) => [clean(key), inner]));
    });
  } catch {
    return undefined;
  }
}

export class ExtraUsage {
  /** Each value as JSON, by the name of its column. */
  readonly #values = new Map<string, string>();
  readonly #leftOut = new Set<string>();

  /** Over several reports, numbers add up as tokens do. Any other value replaces the earlier one. */
  add(reported: object, hide: (text: string) => string): void {
    const named = new Set<string>();
    for (const [key, given] of Object.entries(reported)) {
      if (Object.hasOwn(UNKNOWN_USAGE, key) || given === undefined) continue;
      const shown = hide(key);
      // Named like an imported column, because SQL ignores case and reads some punctuation as a JSON path.
      const name = snakeCase(shown);
      const earlier: unknown = JSON.parse(this.#values.get(name) ?? 'null');
      // A key that is already a column's name wins over another spelling of that name, whichever comes first.
      const isTaken = named.has(name) || (name !== key && Object.hasOwn(reported, name));
      if (earlier !== null && !isTaken && (given === null || Number.isNaN(given))) continue;
      const json = asJson(
        typeof given === 'number' && typeof earlier === 'number' ? earlier + given : given,
        hide,
      );
      if (json === undefined || isTaken || !this.#fits(name, json)) {
        if (!isTaken) this.#values.delete(name);
        this.#leftOut.add(shown.slice(0, MOST.nameLength));
        continue;
      }
      named.add(name);
      this.#values.set(name, json);
    }
  }

  #fits(name: string, json: string): boolean {
    const isFull = this.#values.size >= MOST.keys && !this.#values.has(name);
    if (isFull || name === '' || name.length > MOST.nameLength) return false;
    return [...new Map(this.#values).set(name, json)].flat().join('').length <= MOST.characters;
  }

  /** A JSON object, or undefined if there is no key. */
  get json(): string | undefined {
    const members = [...this.#values].map(([name, json]) => `${JSON.stringify(name)}:${json}`);
    return members.length ? `{${members.join(',')}}` : undefined;
  }

  get notes(): string[] {
    if (this.#leftOut.size === 0) return [];
    return [
      `left out of extra: ${someNames([...this.#leftOut])}. It holds at most ${MOST.keys} keys and ${MOST.characters} characters of JSON, and each key needs a name of its own, of 1 to ${MOST.nameLength} characters in snake case`,
    ];
  }
}
