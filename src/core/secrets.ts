// Keys and passwords must reach no record, message, agent or export, whoever quotes them.
import { InputError } from './errors.js';

const HIDDEN = '[key]';
const SECRET_NAME = /KEY|TOKEN|SECRET|PASSW(OR)?D|CREDENTIAL|(^|_)(PASS|PAT)$/i;
/** Local servers take any key, and "x" or "EMPTY" is found in much that is no secret. */
const SHORTEST = 8;

const VALUE = String.raw`(?:"(?<double>[^"]+)"|'(?<single>[^']+)'|(?<bare>[^\s"';&|,]+))`;
const SECRET_WORD =
  '(?:token|secret|pass(?:word|wd|phrase)?|[_;-]pwd|credentials?|(?:api|access|secret|private|auth|license)[_-]?key)';
/** API_TOKEN_PROD is a secret, and TOKEN_FILE only says where one is. */
const SUFFIX =
  '(?:[_-](?!(?:file|path|dir|url|name|type|id|backend|mode|length|limit|endpoint|host|user(?:name)?|env|provider|method|stdin)\\b)[a-z\\d]+){0,3}';
/** These cannot be anything but a secret. */
const CERTAIN = [
  // A URL's password. The user's name may be an email address.
  /\b[a-z][\w+.-]{0,30}:\/\/[^/\s:]*:(?<bare>[^\s/]+)@/dgi,
  // One with a slash in it, which a port and a path are not.
  /\b[a-z][\w+.-]{0,30}:\/\/[^/\s:@[]*:(?![\d$])(?<bare>[^\s/@]*\/[^\s@]*)@/dgi,
  // A token in the place of the user's name.
  /\bhttps?:\/\/(?<bare>[\w.~%-]{20,}|(?=[a-z_-]*\d)[\w-]{12,}(?=:?@))(?::[^\s/@]*)?@/dgi,
  /(?<![\w-])(?<bare>(?:sk-|gh[pousr]_|github_pat_|glpat-|pypi-AgE|hf_(?![a-z_]+\b)|xox[abp]-|AIza)[\w-]{20,}|AKIA[A-Z0-9]{16}|eyJ[\w-]{8,}\.[\w.-]{8,})/dg,
];
/** These are secrets in a setting, though a program's source has such words for other reasons. */
const LIKELY = [
  new RegExp(
    String.raw`(?:(?<![a-z])|(?=[_;-]))${SECRET_WORD}${SUFFIX}(?:=(?!=)|["']\s*:\s*)${VALUE}`,
    'dgi',
  ),
  new RegExp(
    `(?:[A-Z](?:PASSWORD|TOKEN|SECRET)|(?:_KEY|_PAT|_AUTH|[?&](?:key|sig))(?==\\S{9}))=${VALUE}`,
    'dg',
  ),
  new RegExp(
    String.raw`(?:^|\s)--(?!(?:no|skip|with|without|use)-)(?:[\w-]*-)?(?:${SECRET_WORD}|pwd)\s+(?!-)${VALUE}`,
    'dgi',
  ),
  new RegExp(String.raw`(?:\bBearer|Authorization:\s*(?:Basic|token)|-(?:Token|Key):)\s+${VALUE}`, 'dgi'),
  /\s(?:-u|--user|--auth)[\s=]["']?[^\s:]+:(?<bare>[^\s"':]+)(?=[\s"']|$)/dg,
  // An address without a scheme, as a proxy or a MySQL database may have.
  /(?:^|[\s="'])[\w.-]+:(?<bare>[^\s/:@]+)@(?!sha256)\w/dg,
  new RegExp(String.raw`(?:http-basic\.\S+\s+\S+|pypi-token\.\S+|\blogin\s+\S+\s+password)\s+${VALUE}`, 'dg'),
];
/** The name of a variable, or a command whose output is used. */
const REFERENCE = /^["'\\]*(\$\w+|\$\{\w+(:?[-?]\W*)?\}|\$\(.*|`.*|\[key\])["'\\]*$/;
/** What a test suite is given in the place of a real secret, and values that only switch something on. */
const PLACEHOLDER =
  /^(test(ing)?|dummy|fake|mock|empty|none|null|unused|(test|fake)[_-]?key|not[_-](a[_-])?secret|insecure|(en|dis)abled|true|false|yes|no|on|off|x+|\d|\/dev\/null|[\w./-]+\.(pem|key|json))$/i;

function placesOf(text: string, patterns: RegExp[]): [start: number, end: number][] {
  return patterns.flatMap((pattern) =>
    [...text.matchAll(pattern)].flatMap((match) => {
      const place = Object.values(match.indices?.groups ?? {}).find(Boolean);
      const value = text.slice(...(place ?? [0, 0]));
      return place && !REFERENCE.test(value) && !PLACEHOLDER.test(value) ? [place] : [];
    }),
  );
}

/** The passwords and tokens that are written out in a shell line or in a variable's value. */
export const writtenSecrets = (text: string): string[] =>
  placesOf(text, [...CERTAIN, ...LIKELY]).map((place) => text.slice(...place));

/** The same for a text that may hold a program. It finds fewer, so that `token = next(words)` is not one. */
export const certainSecrets = (text: string): string[] =>
  placesOf(text, CERTAIN).map((place) => text.slice(...place));

/** A shell line that is safe to show. A line that an earlier release stored may hold a password. */
export function withoutWrittenSecrets(line: string): string {
  let [shown, done] = ['', 0];
  for (const [start, end] of placesOf(line, [...CERTAIN, ...LIKELY]).sort(([a], [b]) => a - b)) {
    if (start >= done) shown += line.slice(done, start) + HIDDEN;
    done = Math.max(done, end);
  }
  return shown + line.slice(done);
}

export const isSecretName = (name: string): boolean => SECRET_NAME.test(name);

/** MAX_TOKENS and TOKENIZER are named like keys, and are settings. */
export const holdsKey = (name: string): boolean =>
  isSecretName(name) && !/TOKENS|TOKENIZER/i.test(name) && !/^\d{1,7}$/.test(process.env[name] ?? '');

function decoded(password: string): string {
  try {
    return decodeURIComponent(password);
  } catch {
    return password;
  }
}

/**
 * The texts to look for in output, so as to hide the secrets that are written in `text`. A short password, or one
 * such as "postgres" that is also the user's name, is a common word. It is looked for with the signs around it.
 */
export function secretsWithin(text: string): string[] {
  return placesOf(text, [...CERTAIN, ...LIKELY]).flatMap(([start, end]) => {
    const secret = text.slice(start, end);
    const isCommon = secret.length < SHORTEST || text.includes(`//${secret}:`);
    return isCommon
      ? text.slice(Math.max(0, start - 1), end + Number(text[end] === '@'))
      : [secret, decoded(secret)];
  });
}

/** The secrets that these variables hold: the whole value of a key, and any password inside another value. */
export function secretsIn(names: string[], isKey: (name: string) => boolean = isSecretName): string[] {
  return names.flatMap((name) => {
    const value = process.env[name]?.trim() ?? '';
    return [...(isKey(name) && value.length >= SHORTEST ? [value] : []), ...secretsWithin(value)];
  });
}

export function withoutSecrets(text: string, secrets: string[]): string {
  const hidden = (secret: string): string => secret.replace(/^([:= ]?).*?(@?)$/s, `$1${HIDDEN}$2`);
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, hidden(secret)), text);
}

/** Checks the names that were given to --env, and returns them sorted. */
export function checkedNames(given: string[] = []): string[] {
  const bad = given.find((name) => !/^[A-Za-z_]\w*$/.test(name) || certainSecrets(name).length > 0);
  if (bad === undefined) return [...new Set(given)].sort();
  // A key that was pasted in place of its name must not be printed.
  const name = /^[A-Z_]+(?==)/.exec(bad)?.[0] ?? 'OPENAI_API_KEY';
  throw new InputError(
    `--env takes a variable's name alone, such as --env ${name}, so that its value is never stored. Export the value first.`,
  );
}
