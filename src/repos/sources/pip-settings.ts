// Where the user's pip looks for packages, read from the same files and variables that pip reads.
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parseIni } from '../ini.js';

export interface PipSettings {
  /** The main index first. Empty under no-index. */
  indexes: string[];
  findLinks: string[];
  trustedHosts: string[];
  cert: string | undefined;
  /** A file with the user's own certificate and its key. */
  clientCert: string | undefined;
  proxy: string | undefined;
}

export const DEFAULT_INDEX = 'https://pypi.org/simple';

/** pip's configuration files. Later files take precedence. */
export function pipConfigFiles(env: NodeJS.ProcessEnv = process.env): string[] {
  const named = env.PIP_CONFIG_FILE;
  if (named === '/dev/null') return [];
  const home = env.HOME ?? homedir();
  const mac = process.platform === 'darwin' ? ['/Library/Application Support'] : [];
  const system = [...(env.XDG_CONFIG_DIRS ?? '/etc/xdg').split(':'), ...mac].map((folder) =>
    join(folder, 'pip'),
  );
  const user = [
    join(home, '.pip'),
    join(env.XDG_CONFIG_HOME ?? join(home, '.config'), 'pip'),
    ...mac.map((folder) => join(home, folder, 'pip')),
  ];
  const site = env.VIRTUAL_ENV ?? env.CONDA_PREFIX;
  const folders = [...system, '/etc', ...(named && existsSync(named) ? [] : user), ...(site ? [site] : [])];
  return [...folders.map((folder) => join(folder, 'pip.conf')), ...(named ? [named] : [])].filter((path) =>
    existsSync(path),
  );
}

export function readPipSettings(env: NodeJS.ProcessEnv = process.env): PipSettings {
  const files = pipConfigFiles(env).map((path) => parseIni(readFileSync(path, 'utf8')));
  const values = new Map<string, string>();
  const set = (key: string, value: string | undefined): void => {
    if (value) values.set(key.toLowerCase().replaceAll('_', '-'), value);
  };
  for (const section of ['global', 'download', 'install']) {
    for (const [key, value] of files.flatMap((file) => Object.entries(file[section] ?? {}))) set(key, value);
  }
  for (const [key, value] of Object.entries(env)) if (key.startsWith('PIP_')) set(key.slice(4), value);
  const list = (key: string): string[] => (values.get(key) ?? '').split(/\s+/).filter(Boolean);
  const noIndex = /^(1|true|yes|on|y|t)$/i.test(values.get('no-index') ?? '');
  const expand = (path: string): string => path.replace(/^~(?=\/|$)/, () => env.HOME ?? homedir());
  const file = (key: string): string | undefined => expand(values.get(key) ?? '') || undefined;
  return {
    indexes: noIndex ? [] : [values.get('index-url') ?? DEFAULT_INDEX, ...list('extra-index-url')],
    findLinks: list('find-links').map(expand),
    trustedHosts: list('trusted-host'),
    cert: file('cert') ?? env.REQUESTS_CA_BUNDLE ?? env.CURL_CA_BUNDLE,
    clientCert: file('client-cert'),
    proxy: values.get('proxy'),
  };
}
