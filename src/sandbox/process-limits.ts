// Limits the number of processes in a run, and the memory of each process. We check both ourselves, because the
// kernel's limits count the wrong things. The kernel's process limit does not apply to root, and outside bubblewrap it
// counts all of the user's processes. Its memory limits also count memory that is only reserved, such as the stack of
// each thread.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { sum } from '../core/collections.js';

/** A pool or a parallel build starts a few processes for each core. */
export const MAX_PROCESSES = Math.max(512, 8 * availableParallelism());

const CHECK_EVERY_MS = 40;
/** The kernel's limit counts threads too. */
const TASKS_PER_PROCESS = 16;
const IS_COUNTABLE = existsSync('/proc/loadavg');

function childrenOf(pid: string): string[] {
  try {
    return readdirSync(`/proc/${pid}/task`).flatMap(
      (thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, 'latin1').match(/\d+/g) ?? [],
    );
  } catch {
    // The process has just ended.
    return [];
  }
}

/** `root` and its descendants. The search ends once it has more than `most`. */
function familyOf(root: number, most: number): string[] {
  const found = [String(root)];
  for (const pid of found) if (found.push(...childrenOf(pid)) > most) break;
  return found;
}

/** The megabytes that a process has written to, in memory or in swap. Files that it only maps are not counted. */
function megabytesOf(pid: string): number {
  try {
    const sizes = readFileSync(`/proc/${pid}/status`, 'latin1').matchAll(
      /^(?:RssAnon|RssShmem|VmSwap):\s*(\d+)/gm,
    );
    return sum([...sizes].map(([, kilobytes]) => Number(kilobytes))) / 1024;
  } catch {
    // The process has just ended.
    return 0;
  }
}

/** The number of threads and processes on this machine, and the id of the newest. */
function machineTasks(): { count: number; newest: string } {
  const [, count, newest = ''] = /\/(\d+) (\d+)/.exec(readFileSync('/proc/loadavg', 'latin1')) ?? [];
  return { count: Number(count), newest };
}

export interface ProcessLimits {
  maxProcesses: number;
  memoryMb?: number | undefined;
  onCrowded: () => void;
  onTooLarge: (pid: number) => void;
}

/** Watches `root` and its descendants. Returns the function that stops watching. */
export function watchProcesses(
  root: number,
  { maxProcesses, memoryMb, onCrowded, onTooLarge }: ProcessLimits,
): () => void {
  if (!IS_COUNTABLE) return () => {};
  let [checked, ticks] = ['', 0];
  let family: string[] = [];
  const timer = setInterval(() => {
    const { newest } = machineTasks();
    // If the newest id is unchanged, no process has started. Some containers never update it, so we also count every
    // tenth time.
    if (++ticks % 10 === 0 || newest !== checked) family = familyOf(root, maxProcesses);
    checked = newest;
    if (family.length > maxProcesses) onCrowded();
    else if (memoryMb) for (const pid of family) if (megabytesOf(pid) > memoryMb) onTooLarge(Number(pid));
  }, CHECK_EVERY_MS);
  return () => clearInterval(timer);
}

/**
 * Shell commands that add backup limits, in case the run grows too fast for our checks. They set the kernel's limit on
 * processes (-u in bash, -p in dash). They also make this run the first to be killed if the machine runs out of memory.
 */
export function kernelLimits(most: number): string {
  if (!IS_COUNTABLE) return ':';
  const tasks = machineTasks().count + TASKS_PER_PROCESS * most;
  return `ulimit -u ${tasks} || ulimit -p ${tasks}; echo 1000 >/proc/self/oom_score_adj`;
}
