import { afterEach, expect, test, vi } from 'vitest';
import { indexesIn, portableEnvironment } from '../../src/export/bundle/portable-repo.js';
import { Privacy } from '../../src/export/bundle/privacy.js';

const INSTALL = 'pip install -i https://me:hunter2hunter2@pypi.corp.example/simple -r /lab/alice/needs.txt';

function privacyWith(code = ''): Privacy {
  const privacy = new Privacy({
    origins: ['/lab/alice/my project'],
    places: ['/lab/alice/.breakpoint'],
    settings: [INSTALL],
    servers: [...indexesIn(INSTALL), 'http://gpu7:8000/v1'],
    variables: ['DATABASE'],
  });
  privacy.publish([['a.py', code]]);
  return privacy;
}

afterEach(() => void vi.unstubAllEnvs());

test.each([
  ['File "/lab/alice/my project/src/a.py", line 3', 'File "./src/a.py", line 3'],
  ['../../lab/alice/.breakpoint/cache/v/lib/site-packages/six.py:3', '../..[path]/site-packages/six.py:3'],
  ['command:/home/bob/agents/run.sh --fast', 'command:[path]/run.sh --fast'],
  [String.raw`{"cmd": "ls\n/Users/bob/x"}`, String.raw`{"cmd": "ls\n[path]"}`],
  ['file:///tmp/pytest-of-bob/x and ~/plans', 'file://[path] and [path]'],
  [INSTALL, 'pip install -i [server] -r [path]/needs.txt'],
  ['Cannot reach gpu7:8000 or pypi.corp.example.', 'Cannot reach [server] or [server].'],
  ['DATABASE=long-password-1', 'DATABASE=[key]'],
  [`key sk-${'a'.repeat(30)}`, 'key [key]'],
  [
    '--- a/data/x.py /usr/lib/os.py https://example.org/home/page',
    '--- a/data/x.py /usr/lib/os.py https://example.org/home/page',
  ],
])('%s becomes %s', (text, shown) => {
  vi.stubEnv('DATABASE', 'long-password-1');
  expect(
    privacyWith()
      .text(text)
      .replace(/-[0-9a-f]{6}\]/g, ']'),
  ).toBe(shown);
});

test('two agents that differ only in a folder stay different', () => {
  const privacy = privacyWith();
  expect(privacy.text('/home/bob/a/run.sh')).not.toBe(privacy.text('/home/bob/b/run.sh'));
});

test('what the code itself holds stays, so that test ids and patches still match', () => {
  const id = 'test_url[http://user:password123@host/-/home/user/x] /home/user/file';
  expect(privacyWith(id).text(id)).toBe(id);
  expect(privacyWith('open("/lab/alice/my project/x")').notes).toEqual([expect.stringContaining('"a.py"')]);
});

test('a key of the author in the code stops the export', () => {
  vi.stubEnv('MY_API_KEY', 'a-real-key-of-some-length');
  expect(() => privacyWith('KEY = "a-real-key-of-some-length"')).toThrow(
    'a.py holds the value of your variable MY_API_KEY',
  );
});

test('a package from a private server is pinned by its version', () => {
  const frozen = [
    'a==1',
    'b @ https://pypi.corp.example/b-2.0-py3-none-any.whl',
    'c @ git+https://github.com/c/c@abc',
  ];
  const environment = { python_version: '3.12.1', installer: 'uv' as const, frozen, notes: [] };
  expect(portableEnvironment(environment, 'shop', privacyWith()).frozen).toEqual([
    'a==1',
    'b==2.0',
    frozen[2],
  ]);
});
