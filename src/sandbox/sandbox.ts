// Runs a repository's or an agent's code, confined and within limits.
import { isAbsolute, join, resolve } from 'node:path';
import { BreakpointError } from '../core/errors.js';
import type { Sandbox } from '../schema/fields.js';
import { bubblewrapCommand, INSIDE } from './bubblewrap.js';
import { makeRealFolder } from './folders.js';
import { findLandlock, landlockCommand } from './landlock.js';
import { type ProcessResult, runProcess } from './process.js';
import { kernelLimits, MAX_PROCESSES } from './process-limits.js';
import type { Filter } from './proxy.js';
import type { Visible } from './visible.js';

export type { Sandbox };

export interface Confined extends Visible {
  argv: string[];
  /** A folder inside the scratch folder, or the full path of a writable folder. */
  cwd: string;
  env: Record<string, string>;
  /** The machine's whole network, or some hosts. Only bubblewrap can allow some hosts. Default: none. */
  network?: 'open' | Filter | undefined;
  timeoutSeconds: number;
  /** The memory that each process may use. Installs leave this unset, and then have no limit on memory or file size. */
  memoryMb?: number;
  maxProcesses?: number;
  signal?: AbortSignal | undefined;
}

/** In blocks of 512 bytes: 1 GB for any one file, which also bounds the output that pytest captures. */
const MAX_FILE_BLOCKS = 2 ** 21;

/** The scratch folder's path as the confined program sees it. */
export function pathInside(sandbox: Sandbox, scratch: string): string {
  return sandbox === 'bubblewrap' ? INSIDE : scratch;
}

/** The variant of this sandbox for the repository's own code, whose tests may start local servers. */
export const forOwnCode = (sandbox: Sandbox): Exclude<Sandbox, 'landlock-offline'> =>
  sandbox === 'landlock-offline' ? 'landlock' : sandbox;

function withLimits({ argv, memoryMb }: Confined, maxProcesses: number): [string, ...string[]] {
  const sizes = memoryMb ? `ulimit -f ${MAX_FILE_BLOCKS};` : '';
  const limits = `{ ulimit -c 0; ${sizes} ${kernelLimits(maxProcesses)}; } 2>/dev/null`;
  return ['/bin/sh', '-c', `${limits}; exec "$@"`, 'sh', ...argv];
}

export async function runConfined(sandbox: Sandbox, confined: Confined): Promise<ProcessResult> {
  const { scratch, network, timeoutSeconds, memoryMb, signal, maxProcesses = MAX_PROCESSES } = confined;
  const inside = pathInside(sandbox, scratch);
  for (const folder of ['tmp', 'home']) makeRealFolder(scratch, folder);
  if (!isAbsolute(confined.cwd)) makeRealFolder(scratch, confined.cwd);
  const cwd = resolve(inside, confined.cwd);
  const env = {
    HOME: join(inside, 'home'),
    TMPDIR: sandbox === 'bubblewrap' ? '/tmp' : join(inside, 'tmp'),
    LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8',
    TZ: 'UTC',
    ...confined.env,
  };
  const limited = withLimits(confined, maxProcesses);
  const options = { env, timeoutSeconds, maxProcesses, memoryMb, signal };
  if (sandbox === 'none') return runProcess(limited, { ...options, cwd, endStrays: true });
  if (sandbox === 'bubblewrap') {
    const run = (relay: string[]): Promise<ProcessResult> =>
      runProcess([...bubblewrapCommand(confined, cwd, network === 'open'), ...relay, ...limited], options);
    if (typeof network !== 'object') return run([]);
    return (await import('./proxy.js')).withProxy(scratch, network, run);
  }
  const landlock = await findLandlock();
  if (typeof landlock === 'string') throw new BreakpointError(`${landlock}. Run "breakpoint doctor".`);
  const reach = network === 'open' ? 'open' : sandbox === 'landlock' ? 'local' : 'shut';
  return runProcess([...landlockCommand(landlock, confined, reach), ...limited], {
    ...options,
    cwd,
    endsItsOwn: true,
  });
}
