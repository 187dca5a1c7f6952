// Without a sandbox, nothing ends a run whose parent is killed outright. This shell outlives us by a moment:
// its input closes when we die, and it then ends the run's group and every process that carries its token.
import { spawn } from 'node:child_process';

const SCRIPT = `
read -r _
kill -9 "-$1"
for pid in $(grep -lsF "$2" /proc/[0-9]*/environ | cut -d/ -f3); do kill -9 "$pid"; done`;

/** Returns the function that calls it off. */
export function startWatchdog(group: number, token: string): () => void {
  const watchdog = spawn('/bin/sh', ['-c', SCRIPT, 'sh', String(group), token], {
    env: { PATH: '/usr/bin:/bin' },
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // The run matters more than its watchdog.
  watchdog.on('error', () => {});
  return () => void watchdog.kill('SIGKILL');
}
