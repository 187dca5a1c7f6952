// Confines a repository's code: in bubblewrap where it works, else with process groups and limits alone.
import { lstatSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { withScratchFolder } from '../core/scratch.js';
import { bubblewrapArguments, INSIDE, type Mounts } from './bubblewrap.js';
import { makeRealFolder } from './folders.js';
import { type ProcessResult, runProcess } from './process.js';
import { ask, findProgram } from './programs.js';

export type Sandbox = 'bubblewrap' | 'none';

export interface Confined extends Mounts {
  argv: string[];
  /** A folder of the scratch folder. */
  cwd: string;
  env: Record<string, string>;
  timeoutSeconds: number;
  /** For each process. */
  memoryMb: number;
  signal?: AbortSignal | undefined;
}

/** In blocks of 512 bytes: 1 GB for any one file, which also bounds the output that pytest captures. */
const MAX_FILE_BLOCKS = 2 ** 21;

/** The scratch folder's path as the confined program sees it. */
export function pathInside(sandbox: Sandbox, scratch: string): string {
  return sandbox === 'bubblewrap' ? INSIDE : scratch;
}

export function runConfined(sandbox: Sandbox, confined: Confined): Promise<ProcessResult> {
  const { scratch, timeoutSeconds, signal } = confined;
  const inside = pathInside(sandbox, scratch);
  for (const folder of ['tmp', 'home', confined.cwd]) makeRealFolder(scratch, folder);
  const env = {
    HOME: join(inside, 'home'),
    TMPDIR: sandbox === 'bubblewrap' ? '/tmp' : join(inside, 'tmp'),
    LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8',
    TZ: 'UTC',
    ...confined.env,
  };
  // The data limit counts memory in use. An address-space limit would break threads and NumPy. macOS
  // refuses it, and a lower limit that is already in force stays.
  const limits = `ulimit -c 0; ulimit -f ${MAX_FILE_BLOCKS}; ulimit -d ${confined.memoryMb * 1024}`;
  const limited: [string, ...string[]] = [
    '/bin/sh',
    '-c',
    `{ ${limits}; } 2>/dev/null; exec "$@"`,
    'sh',
    ...confined.argv,
  ];
  if (sandbox === 'none') {
    return runProcess(limited, {
      cwd: join(scratch, confined.cwd),
      env,
      timeoutSeconds,
      signal,
      endStrays: true,
    });
  }
  // Mounts under /tmp are made in the scratch folder, and bubblewrap follows any link that it finds there.
  for (const path of [...confined.readOnly, ...Object.keys(confined.links ?? {})]) {
    if (!path.startsWith('/tmp/')) continue;
    makeRealFolder(scratch, dirname(path));
    if (lstatSync(join(scratch, path), { throwIfNoEntry: false })?.isSymbolicLink())
      rmSync(join(scratch, path));
  }
  const wrapper = [...bubblewrapArguments(confined), '--chdir', join(inside, confined.cwd)];
  return runProcess([findProgram('bwrap') ?? 'bwrap', ...wrapper, ...limited], {
    env,
    timeoutSeconds,
    signal,
  });
}

/** Why bubblewrap cannot be used here, or undefined if it can. */
export function bubblewrapFault(): Promise<string | undefined> {
  const program = findProgram('bwrap');
  if (!program) return Promise.resolve('bubblewrap is not installed');
  return withScratchFolder(async (scratch) => {
    mkdirSync(join(scratch, 'tmp'));
    const trial = await ask(program, [
      ...bubblewrapArguments({ scratch, readOnly: [], hidden: [] }),
      '/bin/sh',
      '-c',
      ':',
    ]);
    return trial.ok ? undefined : `bubblewrap cannot start here (${trial.stderr.trim()})`;
  });
}

export const BUBBLEWRAP_FIX =
  'On Linux, install it (sudo apt install bubblewrap) and allow unprivileged user namespaces. Other systems do not have it.';
