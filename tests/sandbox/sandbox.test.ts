import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { chooseSandbox } from '../../src/sandbox/choose.js';
import * as landlock from '../../src/sandbox/landlock.js';
import type { Sandbox } from '../../src/sandbox/sandbox.js';
import { python } from '../support/confined.js';
import { pathWithoutBubblewrap, testIn } from '../support/sandbox.js';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});
const pause = () => new Promise((resolve) => setTimeout(resolve, 300));

// A grandchild in a session of its own, which writes until it is ended.
const DAEMON = `
  import os, time
  if os.fork() == 0:
      os.setsid()
      for _ in range(3000):
          open("beats", "a").write(".")
          time.sleep(0.01)
  while not os.path.exists("beats"):
      time.sleep(0.01)
  `;

async function expectStopped(scratch: string): Promise<void> {
  await pause();
  const beats = readFileSync(join(scratch, 'repo/beats'), 'utf8');
  await pause();
  expect(readFileSync(join(scratch, 'repo/beats'), 'utf8')).toBe(beats);
}

describe.each<Sandbox>(['bubblewrap', 'landlock', 'none'])('limits with sandbox %s', (sandbox) => {
  const onLinux = process.platform === 'linux' ? testIn(sandbox) : test.skip;

  testIn(sandbox)('no variable of ours gets in', async () => {
    vi.stubEnv('OPENAI_API_KEY', 'dummy-key');
    const { output } = await python(sandbox, 'import os; print(os.environ)');
    expect(output).toContain('HOME');
    expect(output).not.toContain('dummy-key');
  });

  onLinux('a daemon does not outlive the run', async () => {
    const { ending, scratch } = await python(sandbox, DAEMON);
    expect(ending).toBe('exited');
    await expectStopped(scratch);
  });

  onLinux('a hang ends at the time limit, with all that it started', async () => {
    const { ending, scratch } = await python(sandbox, `${DAEMON}time.sleep(60)`, { timeoutSeconds: 3 });
    expect(ending).toBe('timeout');
    await expectStopped(scratch);
  });

  onLinux('a process that has too much memory in use is ended, and its parent goes on', async () => {
    const hoard = 'import time; kept = b"x" * (400 * 2**20); time.sleep(60)';
    expect((await python(sandbox, hoard)).ending).toBe('out_of_memory');
    const parent = `import subprocess, sys; print(subprocess.run([sys.executable, "-c", '${hoard}']).returncode)`;
    expect(await python(sandbox, parent)).toMatchObject({ ending: 'exited', output: '-9\n' });
  });

  onLinux('memory that is only reserved does not count', async () => {
    const { output } = await python(
      sandbox,
      `import mmap, threading, time
space = mmap.mmap(-1, 2**30, flags=mmap.MAP_PRIVATE)
for _ in range(600): threading.Thread(target=time.sleep, args=[60], daemon=True).start()
time.sleep(0.2)
print(threading.active_count())`,
    );
    expect(output).toBe('601\n');
  });

  testIn(sandbox)('a flood of output is ended, and only its tail is kept', async () => {
    const { ending, output } = await python(
      sandbox,
      'import os\nfor _ in range(1000): os.write(1, b"\\xff" * 2**20)',
    );
    expect(ending).toBe('flooded');
    expect(output.length).toBeLessThanOrEqual(65536);
  });
});

testIn('landlock')(
  "without bubblewrap, Landlock is used, and it shuts the network for a model's code",
  async () => {
    vi.stubEnv('PATH', pathWithoutBubblewrap());
    expect([await chooseSandbox('auto', false), await chooseSandbox('auto', true)]).toEqual([
      'landlock',
      'landlock-offline',
    ]);
    await expect(chooseSandbox('bubblewrap', false)).rejects.toThrow(/Permission denied/);
  },
);

test('where neither sandbox starts, even our own code runs only when the user asks', async () => {
  vi.stubEnv('PATH', pathWithoutBubblewrap());
  vi.spyOn(landlock, 'findLandlock').mockResolvedValue('Landlock cannot start here');
  await expect(chooseSandbox('auto', false)).rejects.toThrow(
    /Permission denied.*Landlock cannot.*--sandbox none/,
  );
  expect(await chooseSandbox('none', true)).toBe('none');
  vi.stubEnv('BREAKPOINT_SANDBOX', 'none');
  expect(await chooseSandbox(undefined, false)).toBe('none');
});
