import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { packagePath } from '../../src/core/package.js';
import { newFolder } from '../support/folders.js';

/** A process of our own that runs a shell line in a scratch folder under `temporary`. */
function startRunner(temporary: string, line: string, timeoutSeconds: number) {
  const script = `
    import { runProcess } from ${JSON.stringify(packagePath('dist/sandbox/process.js'))};
    import { withScratchFolder } from ${JSON.stringify(packagePath('dist/core/scratch.js'))};
    const options = { cwd: process.env.TMPDIR, env: { PATH: process.env.PATH }, timeoutSeconds: ${timeoutSeconds}, endStrays: true };
    console.log((await withScratchFolder(() => runProcess(['/bin/sh', '-c', ${JSON.stringify(line)}], options))).ending);`;
  return spawn(process.execPath, ['--input-type=module', '-e', script], {
    env: { ...process.env, TMPDIR: temporary },
  });
}

const waitFor = (path: string) => vi.waitUntil(() => existsSync(path), { timeout: 60_000, interval: 10 });

test('a pause of our own process does not pass for a timeout', async () => {
  const folder = newFolder({});
  const runner = startRunner(folder, 'touch started; sleep 1', 4);
  const output = runner.stdout.toArray();
  await waitFor(join(folder, 'started'));
  runner.kill('SIGSTOP');
  await sleep(5500);
  runner.kill('SIGCONT');
  expect((await output).join('').trim()).toBe('exited');
});

test.skipIf(process.platform !== 'linux')(
  'after kill -9 the run ends, and the next command removes its folder',
  async () => {
    const folder = newFolder({});
    const beat = 'for n in $(seq 600); do echo >> beats; sleep 0.05; done';
    const runner = startRunner(folder, `sleep 0.3; setsid sh -c '${beat}' & ${beat}`, 60);
    await waitFor(join(folder, 'beats'));
    runner.kill('SIGKILL');
    await vi.waitUntil(
      async () => {
        const before = readFileSync(join(folder, 'beats')).length;
        await sleep(700);
        return readFileSync(join(folder, 'beats')).length === before;
      },
      { timeout: 15_000 },
    );
    expect(readdirSync(folder)).toHaveLength(2);
    await once(startRunner(folder, 'true', 60), 'exit');
    expect(readdirSync(folder)).toEqual(['beats']);
  },
);
