// Runs a program in its own process group, limits its time and output, and ends every process that it started.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { BreakpointError, codeOf } from '../core/errors.js';
import { watchProcesses } from './process-limits.js';
import { Stopwatch } from './stopwatch.js';
import { startWatchdog } from './watchdog.js';

export interface ProcessOptions {
  cwd?: string;
  /** The whole environment: nothing is inherited. */
  env: Record<string, string>;
  timeoutSeconds: number;
  /** The program is ended if it has more than this many processes at once. */
  maxProcesses?: number;
  /**
   * A process that uses more memory than this is ended, and the others continue. This needs `maxProcesses` to be set.
   */
  memoryMb?: number | undefined;
  /** True if the program ends its own child processes when it gets SIGTERM. */
  endsItsOwn?: boolean;
  /** Also end processes that left the group, where the system lists them. */
  endStrays?: boolean;
  signal?: AbortSignal | undefined;
}

/** The reasons for which we stop a program that uses too many resources. */
export const EXCESSES = {
  flooded: 'wrote too much output',
  crowded: 'started too many processes',
  out_of_memory: 'used more memory than --memory-mb allows',
};

export interface ProcessResult {
  ending: 'exited' | 'timeout' | keyof typeof EXCESSES;
  /** Null after a signal. */
  exitCode: number | null;
  /** The end of stdout and stderr, together. */
  output: string;
  seconds: number;
}

/** The program is ended if it writes more output than this. */
const MAX_OUTPUT_BYTES = 256 * 2 ** 20;
const KEPT_BYTES = 64 * 1024;
const GRACE_MS = 30_000;
const TOKEN = 'BREAKPOINT_PROCESS';

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch (error) {
    // macOS answers EPERM for a group that holds only zombies.
    if (codeOf(error) !== 'ESRCH' && codeOf(error) !== 'EPERM') throw error;
  }
}

/** Finds descendants that left the group with setsid. They still have this run's unique token in their environment. */
function strays(token: string): number[] {
  if (!existsSync('/proc/self/environ')) return [];
  const carriesToken = (pid: string): boolean => {
    try {
      return readFileSync(`/proc/${pid}/environ`).includes(token);
    } catch {
      return false;
    }
  };
  return readdirSync('/proc')
    .filter((pid) => /^\d+$/.test(pid) && carriesToken(pid))
    .map(Number);
}

export function runProcess(
  [program, ...args]: [string, ...string[]],
  options: ProcessOptions,
): Promise<ProcessResult> {
  const { signal } = options;
  signal?.throwIfAborted();
  const token = randomUUID();
  const child = spawn(program, args, {
    cwd: options.cwd,
    env: options.endStrays ? { ...options.env, [TOKEN]: token } : options.env,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let ending: ProcessResult['ending'] = 'exited';
  let tail: Buffer = Buffer.alloc(0);
  let written = 0;
  let wasTooLarge = false;

  const endAll = (): void => {
    if (options.endsItsOwn) {
      child.kill('SIGTERM');
      setTimeout(() => child.kill('SIGKILL'), GRACE_MS).unref();
    } else if (child.pid !== undefined) kill(-child.pid);
    if (options.endStrays) for (const pid of strays(token)) kill(pid);
  };
  const endFor = (cause: ProcessResult['ending']): void => {
    if (ending === 'exited') ending = cause;
    endAll();
  };
  const keep = (chunk: Buffer): void => {
    tail = Buffer.concat([tail, chunk]).subarray(-KEPT_BYTES);
    written += chunk.length;
    if (written > MAX_OUTPUT_BYTES) endFor('flooded');
  };
  child.stdout.on('data', keep);
  child.stderr.on('data', keep);
  const stopwatch = new Stopwatch(options.timeoutSeconds, () => endFor('timeout'));
  const stopWatchdog =
    options.endStrays && child.pid !== undefined ? startWatchdog(child.pid, token) : undefined;
  const stopWatching =
    options.maxProcesses && child.pid !== undefined
      ? watchProcesses(child.pid, {
          maxProcesses: options.maxProcesses,
          memoryMb: options.memoryMb,
          onCrowded: () => endFor('crowded'),
          onTooLarge: (pid) => {
            wasTooLarge = true;
            kill(pid);
          },
        })
      : undefined;
  signal?.addEventListener('abort', endAll);

  return new Promise<ProcessResult>((resolve, reject) => {
    child.on('error', (error) => {
      const cause = codeOf(error) === 'ENOENT' ? 'it is not installed' : error.message;
      reject(new BreakpointError(`Cannot start ${program}: ${cause}. Run "breakpoint doctor".`));
    });
    child.on('exit', () => {
      stopwatch.stop();
      stopWatching?.();
      if (!options.endsItsOwn) endAll();
      // A process that escaped could hold the pipes open for ever.
      setTimeout(() => [child.stdout.destroy(), child.stderr.destroy()], 1000).unref();
    });
    child.on('close', (exitCode) => {
      if (signal?.aborted) reject(signal.reason);
      resolve({
        ending: ending === 'exited' && exitCode !== 0 && wasTooLarge ? 'out_of_memory' : ending,
        exitCode,
        output: tail.toString('utf8'),
        seconds: stopwatch.seconds(),
      });
    });
  }).finally(() => {
    stopwatch.stop();
    stopWatching?.();
    stopWatchdog?.();
    signal?.removeEventListener('abort', endAll);
  });
}
