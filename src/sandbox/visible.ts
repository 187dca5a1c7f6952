// The files that a confined program may see. Both sandboxes show the same ones.
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';

// Programs and libraries only: /usr/src and /usr/local/src often hold checkouts.
export const SYSTEM = ['/bin', '/sbin', '/lib', '/lib32', '/lib64', '/nix/store'].concat(
  ['bin', 'sbin', 'lib', 'lib32', 'lib64', 'libexec', 'include', 'share'].flatMap((name) => [
    `/usr/${name}`,
    `/usr/local/${name}`,
  ]),
);

// The rest of /etc may hold secrets, such as a pip.conf with a password.
const SETTINGS = [
  'alternatives',
  'debian_version',
  'fonts',
  'group',
  'host.conf',
  'hosts',
  'ld.so.cache',
  'ld.so.conf',
  'ld.so.conf.d',
  'localtime',
  'lsb-release',
  'mime.types',
  'nsswitch.conf',
  'os-release',
  'passwd',
  'pki/ca-trust',
  'pki/tls/cert.pem',
  'pki/tls/certs',
  'protocols',
  'services',
  'ssl/cert.pem',
  'ssl/certs',
  'ssl/openssl.cnf',
  'terminfo',
  'timezone',
].map((name) => `/etc/${name}`);

export const systemSettings = (hasNetwork: boolean): string[] =>
  hasNetwork ? [...SETTINGS, '/etc/resolv.conf'] : SETTINGS;

export interface Visible {
  /** The program's private folder, which it can write to. It must hold `tmp`. */
  scratch: string;
  /** Readable at their own paths. */
  readOnly: string[];
  /** Writable at their own paths. */
  writable?: string[];
  /** Files and folders that cannot be read, even if they are inside a readable folder. */
  hidden: string[];
  /** Maps the path of each link to its target. */
  links?: Record<string, string>;
}

export const isUnder = (path: string, folder: string): boolean => path.startsWith(`${folder}/`);

export const isWithin =
  (folders: string[]) =>
  (path: string): boolean =>
    folders.some((folder) => isUnder(path, folder));

/** The paths that exist, with links resolved and duplicates removed. */
export const realPaths = (paths: string[]): string[] => [
  ...new Set(paths.filter((path) => existsSync(path)).map((path) => realpathSync(path))),
];

/** The system's own Pythons may have a clean copy of the package under test. */
function systemPackages(): string[] {
  const libraries = SYSTEM.filter((path) => /^\/usr\/.*lib(64)?$/.test(path) && existsSync(path));
  const pythons = libraries.flatMap((library) =>
    readdirSync(library)
      .filter((name) => /^(python|pypy)\d/.test(name))
      .map((name) => join(library, name)),
  );
  return pythons.flatMap((python) => [join(python, 'dist-packages'), join(python, 'site-packages')]);
}

let knownPackages: string[] | undefined;

/** A Python whose prefix is /usr would otherwise show all of /usr. */
export const readableIn = ({ readOnly }: Pick<Visible, 'readOnly'>): string[] =>
  readOnly.filter((path) => !['/', '/usr', '/usr/local'].includes(path));

/** The real paths that must be hidden, because they are inside a visible folder. */
export function hiddenIn({ readOnly, hidden }: Pick<Visible, 'readOnly' | 'hidden'>): string[] {
  knownPackages ??= systemPackages();
  return realPaths([...hidden, ...knownPackages])
    .filter((path) => !readOnly.includes(path))
    .filter(isWithin([...SYSTEM, ...readableIn({ readOnly })]));
}
