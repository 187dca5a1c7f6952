import { existsSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { join } from 'node:path';

/** Where the private folder appears inside. One path for every run keeps test ids and bytecode the same. */
export const INSIDE = '/sandbox';

// Programs and libraries only: /usr/src and /usr/local/src often hold checkouts.
const SYSTEM = ['/bin', '/sbin', '/lib', '/lib32', '/lib64', '/nix/store'].concat(
  ['bin', 'sbin', 'lib', 'lib32', 'lib64', 'libexec', 'include', 'share'].flatMap((name) => [
    `/usr/${name}`,
    `/usr/local/${name}`,
  ]),
);

// The rest of /etc may hold secrets, such as a pip.conf with a password.
const SETTINGS = [
  'alternatives',
  'fonts',
  'group',
  'host.conf',
  'hosts',
  'ld.so.cache',
  'ld.so.conf',
  'ld.so.conf.d',
  'localtime',
  'mime.types',
  'nsswitch.conf',
  'os-release',
  'passwd',
  'pki/ca-trust',
  'pki/tls/certs',
  'protocols',
  'services',
  'ssl/certs',
  'ssl/openssl.cnf',
  'terminfo',
  'timezone',
].map((name) => `/etc/${name}`);

export interface Mounts {
  /** The one writable folder. It must hold `tmp`. */
  scratch: string;
  /** Visible at their own paths. */
  readOnly: string[];
  /** Emptied, where another mount would show them. */
  hidden: string[];
}

function systemMounts(): string[] {
  return SYSTEM.filter((path) => existsSync(path)).flatMap((path) =>
    lstatSync(path).isSymbolicLink() ? ['--symlink', readlinkSync(path), path] : ['--ro-bind', path, path],
  );
}

const isUnder = (path: string, folder: string): boolean => path.startsWith(`${folder}/`);

export function bubblewrapArguments({ scratch, readOnly, hidden }: Mounts): string[] {
  const shown = [...SYSTEM, ...readOnly];
  const masked = [
    ...new Set(hidden.filter((path) => existsSync(path)).map((path) => realpathSync(path))),
  ].filter((path) => shown.some((folder) => isUnder(path, folder)));
  // An environment lies inside the workspace, so it is mounted again after the workspace is hidden.
  const bind = (path: string): string[] => ['--ro-bind', path, path];
  const uncovered = readOnly.filter((path) => masked.some((folder) => isUnder(path, folder)));
  return [
    ...['--unshare-all', '--die-with-parent', '--new-session', '--cap-drop', 'ALL'],
    ...systemMounts(),
    ...SETTINGS.flatMap((path) => ['--ro-bind-try', path, path]),
    ...[
      '--proc',
      '/proc',
      '--dev',
      '/dev',
      '--bind',
      scratch,
      INSIDE,
      '--bind',
      join(scratch, 'tmp'),
      '/tmp',
    ],
    ...readOnly.filter((path) => path !== '/' && path !== '/usr' && path !== '/usr/local').flatMap(bind),
    ...masked.flatMap((path) => ['--tmpfs', path]),
    ...uncovered.flatMap(bind),
    ...masked.flatMap((path) => ['--remount-ro', path]),
    // Root without capabilities may still write to kernel settings that it owns.
    ...['--remount-ro', '/proc', '--remount-ro', '/'],
  ];
}
