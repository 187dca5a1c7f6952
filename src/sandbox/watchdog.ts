// Without a sandbox, nothing would end a run if our process were killed with SIGKILL. This small shell script does
// that. Its input closes when our process dies. It then ends the run's process group and every process that has the
// run's token.
import { spawn } from 'node:child_process';

const SCRIPT = `
read -r _
kill -9 "-$1"
for pid in $(grep -lsF "$2" /proc/[0-9]*/environ | cut -d/ -f3); do kill -9 "$pid"; done`;

/** Returns a function that stops the watchdog. */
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
