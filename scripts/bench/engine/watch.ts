// Times a command, and samples its processes' memory and its temporary files. It reads Linux's /proc.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from '../../../src/core/collections.js';
import { withScratchFolder } from '../../../src/core/scratch.js';

export interface Watched {
  seconds: number;
  /** Resident memory of the whole process tree. Pages that forks share count once for each. */
  peakMb: number;
  peakTemporaryMb: number;
  leftTemporaryMb: number;
}

/** Processes and files vanish while they are counted. */
function orZero(measure: () => number): number {
  try {
    return measure();
  } catch {
    return 0;
  }
}

function residentMb(pid: string): number {
  return orZero(() => {
    const own = Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0) / 1024;
    return (
      own +
      sum(
        readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean).map(residentMb),
      )
    );
  });
}

export function sizeMb(path: string): number {
  return orZero(() =>
    lstatSync(path).isDirectory()
      ? sum(readdirSync(path).map((name) => sizeMb(join(path, name))))
      : lstatSync(path).size / 2 ** 20,
  );
}

export function watch(program: string, args: string[]): Promise<Watched> {
  return withScratchFolder(async (temporary) => {
    const peak = { peakMb: 0, peakTemporaryMb: 0 };
    const started = performance.now();
    const child = spawn(program, args, {
      env: { ...process.env, TMPDIR: temporary },
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    const errors = child.stderr.toArray();
    const timers = [
      setInterval(
        () => Object.assign(peak, { peakMb: Math.max(peak.peakMb, residentMb(String(child.pid))) }),
        200,
      ),
      setInterval(
        () => Object.assign(peak, { peakTemporaryMb: Math.max(peak.peakTemporaryMb, sizeMb(temporary)) }),
        2000,
      ),
    ];
    const [code] = await once(child, 'exit');
    const seconds = (performance.now() - started) / 1000;
    timers.forEach(clearInterval);
    if (code !== 0) throw new Error(`${args.join(' ')} failed:\n${(await errors).join('')}`);
    return { seconds, ...peak, leftTemporaryMb: sizeMb(temporary) };
  });
}
