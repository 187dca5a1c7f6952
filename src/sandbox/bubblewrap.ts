import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync } from 'node:fs';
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
  /** Targets by the path of the link. */
  links?: Record<string, string>;
  /** Keeps the host's network. */
  network?: boolean;
}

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

function systemMounts(): string[] {
  return SYSTEM.filter((path) => existsSync(path)).flatMap((path) =>
    lstatSync(path).isSymbolicLink() ? ['--symlink', readlinkSync(path), path] : ['--ro-bind', path, path],
  );
}

export const isUnder = (path: string, folder: string): boolean => path.startsWith(`${folder}/`);

export function bubblewrapArguments({ scratch, readOnly, hidden, links = {}, network }: Mounts): string[] {
  knownPackages ??= systemPackages();
  const shown = [...SYSTEM, ...readOnly];
  const present = [...hidden, ...knownPackages].filter((path) => existsSync(path));
  const reachable = [...new Set(present.map((path) => realpathSync(path)))].filter(
    (path) => !readOnly.includes(path) && shown.some((folder) => isUnder(path, folder)),
  );
  const isWithin = (folders: string[]) => (path: string) => folders.some((folder) => isUnder(path, folder));
  const masked = reachable.filter((path) => !isWithin(reachable)(path));
  // An environment lies inside the workspace, so it is mounted again after the workspace is hidden.
  const bind = (path: string): string[] => ['--ro-bind', path, path];
  const uncovered = readOnly.filter(isWithin(masked));
  // What it shows may in turn hold something hidden.
  const maskedAgain = reachable.filter(isWithin(uncovered));
  return [
    ...['--unshare-all', '--die-with-parent', '--new-session', '--cap-drop', 'ALL'],
    ...(network ? ['--share-net', '--ro-bind-try', '/etc/resolv.conf', '/etc/resolv.conf'] : []),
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
    ...maskedAgain.flatMap((path) => ['--tmpfs', path]),
    ...Object.entries(links).flatMap(([link, target]) =>
      isWithin(shown)(link) ? [] : ['--symlink', target, link],
    ),
    ...[...masked, ...maskedAgain].flatMap((path) => ['--remount-ro', path]),
    // Root without capabilities may still write to kernel settings that it owns.
    ...['--remount-ro', '/proc', '--remount-ro', '/'],
  ];
}
