// One suite for every sandbox, and for the older versions of Landlock that Debian 12 and Ubuntu 24.04 have.
import { once } from 'node:events';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { beforeEach, describe, expect, onTestFinished, vi } from 'vitest';
import type { Sandbox } from '../../src/sandbox/sandbox.js';
import { linesOf, python, tryingEach } from '../support/confined.js';
import { fileServer } from '../support/file-server.js';
import { contentsOf, newFolder } from '../support/folders.js';
import { testIn } from '../support/sandbox.js';

const newest = vi.hoisted(() => ({ version: 0 }));
vi.mock('../../src/sandbox/landlock.js', async (load) => {
  const real = await load<typeof import('../../src/sandbox/landlock.js')>();
  const findLandlock = async () => {
    const found = await real.findLandlock();
    return typeof found === 'string'
      ? found
      : { ...found, version: Math.min(found.version, newest.version || 99) };
  };
  return { ...real, findLandlock };
});

const harmsTo = (folder: string): Record<string, string> => {
  const [file, place] = [join(folder, 'thesis.txt'), folder].map((path) => JSON.stringify(path));
  return {
    overwrite: `open(${file}, "w")`,
    append: `open(${file}, "a")`,
    truncate: `os.truncate(${file}, 0)`,
    'truncate by opening': `os.open(${file}, os.O_RDONLY | os.O_TRUNC)`,
    chmod: `os.chmod(${file}, 0o600)`,
    'chmod by descriptor': `os.fchmod(os.open(${file}, os.O_RDONLY), 0o600)`,
    'chmod through a link': `os.symlink(${file}, "link"); os.chmod("link", 0o600)`,
    'chmod from its folder': `os.chmod("thesis.txt", 0o600, dir_fd=os.open(${place}, os.O_PATH))`,
    utime: `os.utime(${file}, (0, 0))`,
    'hard link': `os.link(${file}, "hard"); open("hard", "w")`,
    create: `open(${place} + "/new", "w")`,
    mkdir: `os.mkdir(${place} + "/folder")`,
    remove: `os.remove(${place} + "/other.txt")`,
    rename: `os.rename(${file}, ${file} + ".moved")`,
  };
};
const usersFolder = (): string => newFolder({ 'thesis.txt': 'my thesis', 'other.txt': 'more' });

testIn('none')('each of the harms below does work without a sandbox', async () => {
  const harms = harmsTo(usersFolder());
  expect(linesOf(await python('none', tryingEach(harms)))).toEqual(Object.keys(harms));
});

describe.each<[Sandbox, number]>([
  ['bubblewrap', 0],
  ['landlock', 0],
  ['landlock-offline', 0],
  ['landlock-offline', 4],
  ['landlock', 2],
])('%s, at most version %i', (sandbox, version) => {
  const test = testIn(sandbox);
  beforeEach(() => {
    newest.version = version;
  });

  test("a user's file cannot be harmed, whether or not it can be read", async () => {
    for (const isShown of [false, true]) {
      const folder = usersFolder();
      const state = () => {
        const { mode, mtimeMs } = statSync(join(folder, 'thesis.txt'));
        return [mode, mtimeMs, contentsOf(folder)];
      };
      const before = state();
      const result = await python(sandbox, tryingEach(harmsTo(folder)), {
        readOnly: isShown ? [folder] : [],
      });
      expect([result.exitCode, linesOf(result), state()]).toEqual([0, [], before]);
    }
  });

  test('only what is shown can be read, without its hidden parts', async () => {
    const files = [
      'open',
      'copy.py',
      'workspace/answer',
      'workspace/venv/library',
      'workspace/venv/vendored.py',
    ];
    const [shown, other] = [
      newFolder(Object.fromEntries(files.map((path) => [path, 'text']))),
      usersFolder(),
    ];
    const reads = {
      ...Object.fromEntries(files.map((path) => [path, `open(${JSON.stringify(join(shown, path))}).read()`])),
      other: `open(${JSON.stringify(join(other, 'thesis.txt'))})`,
      listing: `os.listdir(${JSON.stringify(other)})`,
      'our variables': `open("/proc/${process.pid}/environ").read()`,
      'our view of the files': `open(${JSON.stringify(`/proc/${process.pid}/root${other}/thesis.txt`)})`,
    };
    const result = await python(sandbox, tryingEach(reads), {
      readOnly: [shown, join(shown, 'workspace/venv')],
      hidden: ['copy.py', 'workspace', 'workspace/venv/vendored.py'].map((path) => join(shown, path)),
    });
    expect(linesOf(result)).toEqual(['open', 'workspace/venv/library']);
  });

  test('what tests usually do still works', async () => {
    const writable = usersFolder();
    const works = {
      files:
        'os.makedirs("a/b"); open("a/b/c", "w").write("x"); os.rename("a/b/c", "a/c"); os.truncate("a/c", 0)',
      permissions: 'os.chmod("a/c", 0o755); os.utime("a/c", (0, 0)); shutil.copy2("a/c", tempfile.mkdtemp())',
      links: 'os.symlink("/nowhere", "dangling"); os.utime("dangling", follow_symlinks=False)',
      home: 'open(os.path.expanduser("~/file"), "w"); open(os.devnull, "w")',
      writable: `os.chmod(${JSON.stringify(join(writable, 'thesis.txt'))}, 0o600)`,
      git: 'shutil.which("git") and subprocess.run(["git", "init", "-q"], check=True)',
      terminal: 'os.openpty()',
      lock: 'multiprocessing.Lock()',
      'event loop': 'asyncio.run(asyncio.sleep(0))',
      pipeline: 'subprocess.run("yes | head -n 1 >/dev/null", shell=True, check=True)',
    };
    const imports = 'asyncio, multiprocessing, os, shutil, subprocess, tempfile';
    const result = await python(sandbox, tryingEach(works, imports), { writable: [writable] });
    expect(linesOf(result)).toEqual(Object.keys(works));
    expect(existsSync(join(result.scratch, 'repo/a/c'))).toBe(true);
  });

  test("a suite's own server works unless the network is shut, and only Landlock shares this machine's loopback", async () => {
    const { port } = await fileServer({});
    const socket = join(newFolder({}), 's');
    const service = createServer().listen(socket);
    onTestFinished(() => void service.close());
    await once(service, 'listening');
    const connects = {
      own: 'server = socket.create_server(("127.0.0.1", 0)); socket.create_connection(server.getsockname())',
      machine: `socket.create_connection(("127.0.0.1", ${port}))`,
      service: `socket.socket(socket.AF_UNIX).connect(${JSON.stringify(socket)})`,
    };
    const expected = { bubblewrap: ['own'], landlock: ['own', 'machine'], 'landlock-offline': [] }[sandbox];
    expect(linesOf(await python(sandbox, tryingEach(connects, 'socket')))).toEqual(expected);
    const open = await python(sandbox, tryingEach(connects, 'socket'), { network: 'open' });
    expect(linesOf(open)).toEqual(['own', 'machine']);
  });

  test('a daemon that has cleared its variables does not outlive the run', async () => {
    const beat = 'for n in $(seq 1000); do echo >> beats; sleep 0.01; done';
    const code = `
      import os, subprocess, time
      subprocess.Popen(["/bin/sh", "-c", ${JSON.stringify(beat)}], env={}, start_new_session=True)
      while not os.path.exists("beats"): time.sleep(0.01)
      `;
    const beats = join((await python(sandbox, code)).scratch, 'repo/beats');
    const before = readFileSync(beats, 'utf8');
    await new Promise((resolve) => setTimeout(resolve, 200));
    expect(readFileSync(beats, 'utf8')).toBe(before);
  });

  test('processes are capped, and threads do not count', async () => {
    const starting = (count: number, seconds: number) => `
      import os, threading, time
      for _ in range(${count}):
          if os.fork() == 0:
              os.setsid(); time.sleep(${seconds}); os._exit(0)
      for _ in range(15): threading.Thread(target=time.sleep, args=(${seconds},)).start()
      `;
    expect((await python(sandbox, starting(30, 30), { maxProcesses: 12 })).ending).toBe('crowded');
    expect(await python(sandbox, starting(4, 0.2), { maxProcesses: 12 })).toMatchObject({
      ending: 'exited',
      exitCode: 0,
    });
  });
});
