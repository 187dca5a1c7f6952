// Finds a host's password in the user's .netrc file, as pip does.
import { readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

function wordsOf(text: string): string[] {
  const entries = text.replace(/^[ \t]*#.*$/gm, '').replace(/^[ \t]*macdef\b.*(\r?\n.+)*/gm, '');
  return [...entries.matchAll(/"((?:\\.|[^"\\])*)"|\S+/g)].map(([word, quoted]) =>
    (quoted ?? word).replace(/\\(.)/g, '$1'),
  );
}

/** Returns USER:PASSWORD. The entry `default` is not used, because a page can send us to any host. */
export function netrcLogin(host: string, env: NodeJS.ProcessEnv = process.env): string | undefined {
  const paths = env.NETRC
    ? [env.NETRC]
    : ['.netrc', '_netrc'].map((name) => join(env.HOME ?? homedir(), name));
  const path = paths.find((one) => statSync(one, { throwIfNoEntry: false })?.isFile());
  const words = path ? wordsOf(readFileSync(path, 'utf8')) : [];
  const found = new Map<string, string>();
  let machine: string | undefined;
  while (words.length > 0) {
    const key = words.shift() as string;
    if (key === 'default') machine = undefined;
    else if (key === 'machine') machine = words.shift()?.toLowerCase();
    else if (/^(login|user|password|account)$/.test(key)) {
      const value = words.shift() ?? '';
      if (machine === host) found.set(key === 'user' ? 'login' : key, value);
    }
  }
  return found.has('password') ? `${found.get('login') ?? ''}:${found.get('password')}` : undefined;
}
