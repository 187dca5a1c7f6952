// Finds and hides keys and passwords. They must never reach a record, a message, an agent or an export.
import { InputError } from './errors.js';

const HIDDEN = '[key]';
const SECRET_NAME = /KEY|TOKEN|SECRET|PASSW(OR)?D|CREDENTIAL|(^|_)(PASS|PAT)$/i;
/**
 * The minimum length of a key that we hide.
 * Local servers accept any key, and a short key such as "x" or "EMPTY" also appears in ordinary text.
 */
const SHORTEST = 8;

const VALUE = String.raw`(?:"(?<double>[^"]+)"|'(?<single>[^']+)'|(?<bare>[^\s"';&|,]+))`;
const SECRET_WORD =
  '(?:token|secret|pass(?:word|wd|phrase)?|[_;-]pwd|credentials?|(?:api|access|secret|private|auth|license)[_-]?key)';
/** Words that may follow a secret's name. API_TOKEN_PROD holds a secret, but TOKEN_FILE holds only a path. */
const SUFFIX =
  '(?:[_-](?!(?:file|path|dir|url|name|type|id|backend|mode|length|limit|endpoint|host|user(?:name)?|env|provider|method|stdin)\\b)[a-z\\d]+){0,3}';
/** Text that matches these patterns is always a secret. */
const CERTAIN = [
  // A URL's password. The user's name may be an email address.
  /\b[a-z][\w+.-]{0,30}:\/\/[^/\s:]*:(?<bare>[^\s/]+)@/dgi,
  // A URL's password that contains a slash. A port followed by a path must not match.
  /\b[a-z][\w+.-]{0,30}:\/\/[^/\s:@[]*:(?![\d$])(?<bare>[^\s/@]*\/[^\s@]*)@/dgi,
  // A token in the place of the user's name.
  /\bhttps?:\/\/(?<bare>[\w.~%-]{20,}|(?=[a-z_-]*\d)[\w-]{12,}(?=:?@))(?::[^\s/@]*)?@/dgi,
  /(?<![\w-])(?<bare>(?:sk-|gh[pousr]_|github_pat_|glpat-|pypi-AgE|hf_(?![a-z_]+\b)|xox[abp]-|AIza)[\w-]{20,}|AKIA[A-Z0-9]{16}|eyJ[\w-]{8,}\.[\w.-]{8,})/dg,
];
/** Text that matches these patterns is a secret in a setting. In source code it is often harmless. */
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
/** A shell variable or a command substitution. It refers to a secret but does not contain the secret. */
const REFERENCE = /^["'\\]*(\$\w+|\$\{\w+(:?[-?]\W*)?\}|\$\(.*|`.*|\[key\])["'\\]*$/;
/** Dummy values that test suites use in place of a real secret, and values that only turn a setting on or off. */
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

/** Like `writtenSecrets`, for text that may be source code. It is stricter, so `token = next(words)` is no secret. */
export const certainSecrets = (text: string): string[] =>
  placesOf(text, CERTAIN).map((place) => text.slice(...place));

/** Hides the secrets in a shell line. A line that was stored by an earlier release may contain a password. */
export function withoutWrittenSecrets(line: string): string {
  let [shown, done] = ['', 0];
  for (const [start, end] of placesOf(line, [...CERTAIN, ...LIKELY]).sort(([a], [b]) => a - b)) {
    if (start >= done) shown += line.slice(done, start) + HIDDEN;
    done = Math.max(done, end);
  }
  return shown + line.slice(done);
}

export const isSecretName = (name: string): boolean => SECRET_NAME.test(name);

/** Whether a variable holds a key. MAX_TOKENS and TOKENIZER have names like keys, but they are settings. */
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
 * The strings to search for in a program's output, in order to hide the secrets that are written in `text`. A password
 * may be a common word if it is short, or if it is also the user's name (such as "postgres"). We search for such a
 * password together with the punctuation around it.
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
  // The user may have pasted a key in place of a name, so the error must not print the bad value.
  const name = /^[A-Z_]+(?==)/.exec(bad)?.[0] ?? 'OPENAI_API_KEY';
  throw new InputError(
    `--env takes only the name of a variable, such as --env ${name}, so that its value is never stored. First set the variable in your shell with "export ${name}=...".`,
  );
}
