import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { findInterpreter } from '../../src/repos/environment/interpreter.js';
import { chooseSandbox } from '../../src/sandbox/choose.js';
import { type Confined, runConfined, type Sandbox } from '../../src/sandbox/sandbox.js';
import { dedent, newFolder } from '../support/folders.js';
import { SANDBOX, sandboxTest } from '../support/sandbox.js';

afterEach(() => vi.unstubAllEnvs());
const { executable, prefixes } = await findInterpreter(null);
const pause = () => new Promise((resolve) => setTimeout(resolve, 300));

async function python(sandbox: Sandbox, code: string, options: Partial<Confined> = {}) {
  const scratch = newFolder({ 'repo/keep': '' });
  const argv = [executable, '-c', dedent(code)];
  const readOnly = [...prefixes, ...(options.readOnly ?? [])];
  return {
    scratch,
    ...(await runConfined(sandbox, {
      argv,
      scratch,
      cwd: 'repo',
      hidden: [],
      env: {},
      timeoutSeconds: 60,
      memoryMb: 256,
      ...options,
      readOnly,
    })),
  };
}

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

describe.each([...new Set<Sandbox>([SANDBOX, 'none'])])('limits with sandbox %s', (sandbox) => {
  const onLinux = test.skipIf(process.platform !== 'linux');

  test('no variable of ours gets in', async () => {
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

  onLinux('memory is capped', async () => {
    expect((await python(sandbox, 'bytearray(512 * 2**20)')).output).toContain('MemoryError');
  });

  test('a flood of output is ended, and only its tail is kept', async () => {
    const { ending, output } = await python(
      sandbox,
      'import os\nfor _ in range(1000): os.write(1, b"\\xff" * 2**20)',
    );
    expect(ending).toBe('flooded');
    expect(output.length).toBeLessThanOrEqual(65536);
  });
});

sandboxTest('a server on loopback is out of reach', async () => {
  const server = createServer();
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  const connect = `import socket; socket.create_connection(("127.0.0.1", ${(server.address() as AddressInfo).port}), 2)`;
  expect((await python('none', connect)).exitCode).toBe(0);
  expect((await python('bubblewrap', connect)).output).toContain('ConnectionRefusedError');
});

sandboxTest('only the named folders are visible, and only the private one is writable', async () => {
  const [shown, other] = [newFolder({ open: '', 'private/answer': '' }), newFolder({ answer: '' })];
  const paths = JSON.stringify([join(shown, 'open'), join(shown, 'private/answer'), join(other, 'answer')]);
  const code = `import os; open("mine", "w"); print([os.path.exists(p) for p in ${paths}]); open(${JSON.stringify(join(shown, 'new'))}, "w")`;
  const { output, scratch } = await python('bubblewrap', code, {
    readOnly: [shown],
    hidden: [join(shown, 'private')],
  });
  expect(output).toContain('[True, False, False]');
  expect(output).toContain('Read-only file system');
  expect([existsSync(join(scratch, 'repo/mine')), existsSync(join(shown, 'new'))]).toEqual([true, false]);
});

test("without bubblewrap, our own code runs with a notice, and a model's only when asked", async () => {
  vi.stubEnv('PATH', newFolder({}));
  const onEvent = vi.fn();
  expect(await chooseSandbox('auto', false, onEvent)).toBe('none');
  expect(onEvent).toHaveBeenCalledOnce();
  await expect(chooseSandbox('auto', true, onEvent)).rejects.toThrow(/--sandbox none/);
  await expect(chooseSandbox('bubblewrap', false, onEvent)).rejects.toThrow(/not installed/);
  expect(await chooseSandbox('none', true, onEvent)).toBe('none');
});
