// Hides the author's paths, servers and secrets in the text of a bundle. Text that is also in the published code is
// left as it is, because test ids and patches must still match that code.
import { homedir, tmpdir } from 'node:os';
import { isAbsolute } from 'node:path';
import { isObject, mapValues } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { hashBytes } from '../../core/hash.js';
import { certainSecrets, secretsIn, secretsWithin, withoutSecrets } from '../../core/secrets.js';
import { someNames } from '../../core/wording.js';
import { readPipSettings } from '../../repos/sources/pip-settings.js';

/** What the records say about the author's machine. */
export interface PrivateFacts {
  /** The folders of repositories. A path inside one becomes relative. */
  origins: string[];
  /** Other files and folders. */
  places: string[];
  /** Commands and other settings. Their absolute paths and written passwords are private. */
  settings: string[];
  /** URLs or host names of package indexes and model servers. */
  servers: string[];
  /** The names of variables that were passed on with --env. */
  variables: string[];
}

const NAME = String.raw`[\p{L}\p{N}_.@+%-]*[\p{L}\p{N}_]`;
const PATH_START = String.raw`(?<=^|[^\w./\]-]|\\[nt]|\.\.|://)`;
const USERS_FOLDERS =
  'home|Users|root|tmp|private|var|mnt|media|scratch|data|work|workspace|opt|srv|nfs|net|Volumes';
const ANY_PATH = new RegExp(`${PATH_START}(?:/${NAME}){2,}`, 'gu');
const SYSTEM_PATH = /^\/(usr|s?bin|lib\w*|dev|etc|proc|sys|sandbox)\//;
const PLAIN_FILE = /\/[^/]+\.(py|[cm]?js|sh|jsonl?|txt|toml|ini|cfg|csv|ya?ml|md|log)$/;
const PUBLIC_HOSTS = ['pypi.org', 'files.pythonhosted.org', 'github.com'];
const KEY_NAME = /(KEY|TOKEN|SECRET|PASSW(OR)?D|(^|_)PA(SS|T))$/i;
/** A shorter value that is in the code is probably a dummy. */
const REAL_KEY_LENGTH = 16;

const anyOf = (texts: string[]): string =>
  texts
    .toSorted((a, b) => b.length - a.length)
    .map((text) => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'))
    .join('|') || '(?!)';

/** Different paths get different labels, so that two agents that differ only in a path stay two agents. */
const labelOf = (what: string, text: string): string => `[${what}-${hashBytes(text).slice(0, 6)}]`;

const hostOf = (server: string): string => /^(?:[\w+]+:\/\/)?(?:[^/\s]*@)?([^/\s]*)/.exec(server)?.[1] ?? '';

export class Privacy {
  readonly notes: string[] = [];
  private readonly origins: string[];
  private readonly folders: string[];
  private readonly paths: RegExp;
  private readonly servers: RegExp;
  private readonly secrets: Set<string>;
  private readonly keyNames: string[];
  private readonly published = new Set<string>();

  constructor({ origins, places, settings, servers, variables }: PrivateFacts) {
    const { indexes, findLinks, proxy = '' } = readPipSettings();
    const names = Object.keys(process.env);
    const ofUv = names.flatMap((name) => (/^UV_.*(INDEX|LINKS)/.test(name) ? (process.env[name] ?? '') : []));
    const addresses = [...indexes, ...findLinks, proxy, ...ofUv].flatMap(
      (text) => text.match(/\w+:\/\/\S+/g) ?? [],
    );
    const named = [...settings, ...findLinks].flatMap((text) => text.match(ANY_PATH) ?? []);
    this.origins = origins;
    this.folders = [...origins, homedir(), tmpdir(), ...places.filter(isAbsolute), ...named].filter(
      (path) => path.lastIndexOf('/') > 0 && (origins.includes(path) || !SYSTEM_PATH.test(path)),
    );
    this.paths = new RegExp(
      String.raw`(?:(?:${anyOf(this.folders)})(?![\w-])|${PATH_START}(?:/(?:${USERS_FOLDERS})|~|\$HOME)(?=/${NAME}))(?:/${NAME})*`,
      'gu',
    );
    const hosts = [...servers, ...addresses]
      .map(hostOf)
      .filter((host) => host && !PUBLIC_HOSTS.includes(host));
    // A host such as "cache" is also a word, so it is hidden only in a URL.
    const unmistakable = hosts.filter((host) => /[.:]/.test(host));
    this.servers = new RegExp(
      String.raw`\b[a-z+]{1,12}://(?:[^/\s]*@)?(?:${anyOf(hosts)})(?![\w-]|\.\w)[^\s"'\\)]*|(?<![\w.-])(?:${anyOf(unmistakable)})(?![\w-]|\.\w)`,
      'g',
    );
    this.keyNames = names.filter((name) => KEY_NAME.test(name));
    this.secrets = new Set([
      ...secretsIn([...variables, ...this.keyNames], () => true),
      ...[...settings, ...servers, ...addresses].flatMap(secretsWithin),
    ]);
  }

  /** Takes note of the files and test ids that are published unchanged. Throws if one of them holds a key. */
  publish(texts: Iterable<[place: string, text: string]>): void {
    const keys = this.keyNames.flatMap((name) =>
      secretsIn([name], () => true).map((value) => ({ name, value })),
    );
    const withPaths = new Set<string>();
    for (const [place, text] of texts) {
      const key = keys.find(({ value }) => value.length >= REAL_KEY_LENGTH && text.includes(value));
      if (key)
        throw new InputError(
          `${place} holds the value of your variable ${key.name}, so nothing was exported. Take the value out of the code, add the repository again, and make the set again. If the value is no secret, unset the variable for this command.`,
        );
      for (const secret of this.secrets) if (text.includes(secret)) this.secrets.delete(secret);
      for (const found of [...certainSecrets(text), ...(text.match(this.servers) ?? [])])
        this.published.add(found);
      if (text.search(this.servers) >= 0) withPaths.add(place);
      for (const path of text.match(this.paths) ?? []) {
        this.published.add(path);
        if (this.folders.some((folder) => path.startsWith(folder))) withPaths.add(place);
      }
    }
    if (withPaths.size > 0)
      this.notes.push(
        `The code is exported unchanged, and it names a folder or a server of yours in ${someNames([...withPaths], 5)}. Check that before you publish it.`,
      );
  }

  private shownPath(path: string): string {
    const origin = this.origins.find((folder) => `${path}/`.startsWith(`${folder}/`));
    const inPackages = /\/site-packages\/.*/.exec(path)?.[0];
    if (origin && !inPackages) return `.${path.slice(origin.length)}`;
    return labelOf('path', path) + (inPackages ?? PLAIN_FILE.exec(path)?.[0] ?? '');
  }

  text(text: string): string {
    if (/^[0-9a-f]{20}([0-9a-f]{44})?$/.test(text)) return text;
    const hiding = (shown: (found: string) => string) => (found: string) =>
      this.published.has(found) ? found : shown(found);
    const written = certainSecrets(text).flatMap((secret) =>
      this.published.has(secret) ? [] : secret.length < 8 ? `:${secret}@` : secret,
    );
    return withoutSecrets(text, [...this.secrets, ...written])
      .replace(
        this.servers,
        hiding((server) => labelOf('server', server)),
      )
      .replace(
        this.paths,
        hiding((path) => this.shownPath(path)),
      );
  }

  /** Applies `text` to every string inside a value. */
  value<T>(value: T, replaced: ReadonlyMap<string, string> = new Map()): T {
    if (typeof value === 'string') return (replaced.get(value) ?? this.text(value)) as T;
    if (Array.isArray(value)) return value.map((part) => this.value(part, replaced)) as T;
    return isObject(value) ? (mapValues(value, (part) => this.value(part, replaced)) as T) : value;
  }

  /** For a transcript, a patch, or any file that an agent wrote. */
  content(content: Buffer): Buffer {
    const encoding = Buffer.from(content.toString()).equals(content) ? 'utf8' : 'latin1';
    const text = content.toString(encoding);
    let parsed: unknown;
    try {
      parsed = text.startsWith('[{') ? JSON.parse(text) : undefined;
    } catch {
      // It only starts like a transcript.
    }
    if (parsed === undefined) return Buffer.from(this.text(text), encoding);
    const shown = JSON.stringify(this.value(parsed));
    return shown === JSON.stringify(parsed) ? content : Buffer.from(shown, encoding);
  }
}
