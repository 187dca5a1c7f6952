// Lists the packages that are installed in an environment.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { withoutCredentials } from '../../core/wording.js';
import { normalName } from '../sources/package-name.js';

export interface Distribution {
  name: string;
  version: string;
  /** The requirement that installs exactly this version again. */
  pinned: string;
  /** It was installed from a folder on this machine: the repository itself, or a part of it. */
  isLocal: boolean;
  /** Where it was installed from, if that was not an index. */
  url?: string | undefined;
  extras: string[];
  requires: string[];
  /** The installed files, relative to site-packages. */
  files: () => string[];
}

const readIfThere = (path: string): string => (existsSync(path) ? readFileSync(path, 'utf8') : '');

export function listDistributions(site: string): Distribution[] {
  return readdirSync(site)
    .filter((name) => name.endsWith('.dist-info'))
    .map((folder) => {
      const [headers = ''] = readIfThere(join(site, folder, 'METADATA')).split(/\r?\n\r?\n/);
      const field = (key: string): string[] =>
        [...headers.matchAll(new RegExp(`^${key}: *(.*?)\\s*$`, 'gim'))].map((match) => match[1] ?? '');
      const direct = JSON.parse(readIfThere(join(site, folder, 'direct_url.json')) || '{}') as {
        url?: string;
        vcs_info?: { vcs: string; commit_id: string };
      };
      const name = normalName(field('Name')[0] ?? '');
      const version = field('Version')[0] ?? '';
      const url = direct.vcs_info
        ? `${direct.vcs_info.vcs}+${direct.url}@${direct.vcs_info.commit_id}`
        : direct.url;
      return {
        name,
        version,
        pinned: url ? `${name} @ ${withoutCredentials(url)}` : `${name}==${version}`,
        isLocal: url?.startsWith('file:') ?? false,
        url,
        extras: field('Provides-Extra'),
        requires: field('Requires-Dist'),
        files: () =>
          readIfThere(join(site, folder, 'RECORD'))
            .split('\n')
            .map((line) => line.split(',')[0] ?? '')
            .filter((file) => file && existsSync(join(site, file))),
      };
    });
}
