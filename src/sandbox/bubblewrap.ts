// The preferred sandbox. It gives a program its own view of the files, its own processes and its own loopback.
import { existsSync, lstatSync, mkdirSync, readlinkSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { withScratchFolder } from '../core/scratch.js';
import { makeRealFolder } from './folders.js';
import { ask, findProgram } from './programs.js';
import { hiddenIn, isWithin, readableIn, SYSTEM, systemSettings, type Visible } from './visible.js';

/** Where the private folder appears inside. One path for every run keeps test ids and bytecode the same. */
export const INSIDE = '/sandbox';

function systemMounts(): string[] {
  return SYSTEM.filter((path) => existsSync(path)).flatMap((path) =>
    lstatSync(path).isSymbolicLink() ? ['--symlink', readlinkSync(path), path] : ['--ro-bind', path, path],
  );
}

/**
 * Removes links at the mount points under /tmp. These are in the scratch folder, and bubblewrap would follow a link
 * there.
 */
function clearMountPoints({ scratch, readOnly, writable = [], links = {} }: Visible): void {
  for (const path of [...readOnly, ...writable, ...Object.keys(links)]) {
    if (!path.startsWith('/tmp/')) continue;
    makeRealFolder(scratch, dirname(path));
    if (lstatSync(join(scratch, path), { throwIfNoEntry: false })?.isSymbolicLink())
      rmSync(join(scratch, path));
  }
}

/** The start of a command line that runs the rest in the sandbox. */
export function bubblewrapCommand(visible: Visible, cwd: string, hasNetwork: boolean): [string, ...string[]] {
  const { scratch, writable = [], links = {} } = visible;
  clearMountPoints(visible);
  const readOnly = readableIn(visible);
  const hidden = hiddenIn(visible);
  const masked = hidden.filter((path) => !isWithin(hidden)(path));
  // An environment is inside the workspace, so it is mounted again after the workspace is hidden.
  const uncovered = readOnly.filter(isWithin(masked));
  // A folder that is mounted again may itself contain something that must be hidden.
  const maskedAgain = hidden.filter(isWithin(uncovered));
  const isFolder = (path: string): boolean => statSync(path).isDirectory();
  const bind = (path: string): string[] => ['--ro-bind', path, path];
  const mask = (path: string): string[] =>
    isFolder(path) ? ['--tmpfs', path] : ['--ro-bind', '/dev/null', path];
  return [
    findProgram('bwrap') ?? 'bwrap',
    ...['--unshare-all', '--die-with-parent', '--new-session', '--cap-drop', 'ALL'],
    ...(hasNetwork ? ['--share-net'] : []),
    ...systemMounts(),
    ...systemSettings(hasNetwork).flatMap((path) => ['--ro-bind-try', path, path]),
    ...['--proc', '/proc', '--dev', '/dev'],
    ...['--bind', scratch, INSIDE, '--bind', join(scratch, 'tmp'), '/tmp'],
    ...readOnly.flatMap(bind),
    ...masked.flatMap(mask),
    ...uncovered.flatMap(bind),
    ...maskedAgain.flatMap(mask),
    ...writable.flatMap((path) => ['--bind', path, path]),
    ...Object.entries(links).flatMap(([link, target]) =>
      isWithin([...SYSTEM, ...systemSettings(hasNetwork), ...readOnly])(link)
        ? []
        : ['--symlink', target, link],
    ),
    ...[...masked, ...maskedAgain].filter(isFolder).flatMap((path) => ['--remount-ro', path]),
    // Root without capabilities may still write to kernel settings that it owns.
    ...['--remount-ro', '/proc', '--remount-ro', '/'],
    ...['--chdir', cwd],
  ];
}

/** Why bubblewrap cannot be used here, or undefined if it can. */
export async function bubblewrapFault(): Promise<string | undefined> {
  if (!findProgram('bwrap')) return 'bubblewrap is not installed';
  return withScratchFolder(async (scratch) => {
    mkdirSync(join(scratch, 'tmp'));
    const [program, ...args] = bubblewrapCommand({ scratch, readOnly: [], hidden: [] }, INSIDE, false);
    const trial = await ask(program, [...args, '/bin/sh', '-c', ':']);
    return trial.ok ? undefined : `bubblewrap cannot start here (${trial.stderr.trim()})`;
  });
}

export const BUBBLEWRAP_FIX =
  'On Linux, install bubblewrap (sudo apt install bubblewrap) and allow unprivileged user namespaces.';
