// Caps the processes of one run. The kernel's own limit does not apply to root, and outside bubblewrap it counts
// all the processes of the user. So we count a run's processes ourselves, and keep the kernel's limit as a last resort.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';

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
    // It has just ended.
    return [];
  }
}

function hasMoreThan(most: number, root: number): boolean {
  const found = [String(root)];
  for (const pid of found) if (found.push(...childrenOf(pid)) > most) return true;
  return false;
}

/** The number of threads and processes on this machine, and the id of the newest. */
function machineTasks(): { count: number; newest: string } {
  const [, count, newest = ''] = /\/(\d+) (\d+)/.exec(readFileSync('/proc/loadavg', 'latin1')) ?? [];
  return { count: Number(count), newest };
}

/** Calls `onExcess` if `root` comes to have too many descendants. Returns the function that stops watching. */
export function watchProcesses(root: number, most: number, onExcess: () => void): () => void {
  if (!IS_COUNTABLE) return () => {};
  let [checked, skipped] = ['', 0];
  const timer = setInterval(() => {
    const { newest } = machineTasks();
    // Nothing has started since the last count. Some containers never change that id, so we still count now and then.
    if (newest === checked && ++skipped % 10 !== 0) return;
    checked = newest;
    if (hasMoreThan(most, root)) onExcess();
  }, CHECK_EVERY_MS);
  return () => clearInterval(timer);
}

/** A shell command that sets the kernel's limit. Its flag is -u in bash and -p in dash. */
export function kernelLimit(most: number): string {
  if (!IS_COUNTABLE) return ':';
  const tasks = machineTasks().count + TASKS_PER_PROCESS * most;
  return `ulimit -u ${tasks} || ulimit -p ${tasks}`;
}
