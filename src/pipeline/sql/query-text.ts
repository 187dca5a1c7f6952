import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { InputError } from '../../core/errors.js';
import { packagePath } from '../../core/package.js';
import { readUserText } from '../../core/text.js';
import type { Params } from '../../db/user-query.js';

export function namedQueries(): string[] {
  return readdirSync(packagePath('queries'))
    .filter((name) => name.endsWith('.sql'))
    .map((name) => name.slice(0, -'.sql'.length));
}

/** A query is given as SQL, as a file, or by a name from queries/. */
export function queryText(query: string): string {
  const given = query.trim();
  if (namedQueries().includes(given)) return readUserText(packagePath('queries', `${given}.sql`));
  if (given !== '' && existsSync(given)) return readUserText(given);
  const bundled = /^(?:queries\/)?([\w-]+)\.sql$/.exec(given)?.[1];
  if (bundled && namedQueries().includes(bundled)) return queryText(bundled);
  if (/^[^\n'"]*\.sql$/i.test(given) && !/^(select|from|with)\s/i.test(given)) return readUserText(given);
  if (/^[\w-]+$/.test(given)) {
    throw new InputError(
      `There is no query named "${given}". Give SQL, a file, or one of: ${namedQueries().join(', ')}.`,
    );
  }
  return query;
}

const WILDCARDS: Record<string, string> = { '**/': '(.*/)?', '*': '[^/]*', '?': '[^/]' };

/** A character class, such as [12], is treated as matching any one character. */
function globToPattern(glob: string): RegExp {
  const signs = /\*\*\/|\[[^\]/]+\]|[^\w/]/g;
  const translated = (sign: string): string => WILDCARDS[sign] ?? (sign.length > 1 ? '[^/]' : `\\${sign}`);
  return new RegExp(`^${glob.replace(signs, translated)}$`);
}

/**
 * The files that a query may read: the query's own file, and each file that it names. This includes `out` if a glob
 * pattern in the query matches it.
 */
export function filesReadBy(query: string, params: Params = {}, out = ''): string[] {
  const words = queryText(query).matchAll(/'((?:[^']|'')*)'|"([^"]*)"|\b(?:from|join)\s+([\w./-]+\.\w+)/gi);
  const names = [...words].map(
    ([, text, quoted, bare]) => text?.replaceAll("''", "'") ?? quoted ?? bare ?? '',
  );
  const full = (name: string): string => resolve(name.replace(/^~(?=\/)/, homedir()));
  // A `*` with no slash or dot is more likely to be plain text than a glob pattern.
  const isPattern = (name: string): boolean => /[*?[]/.test(name) && /[/.]/.test(name);
  const named = [...names, ...Object.values(params).map(String)].map((name) =>
    isPattern(name) && globToPattern(full(name)).test(resolve(out)) ? out : full(name),
  );
  return [query.trim(), packagePath('queries', `${query.trim()}.sql`), ...named];
}
