import { beforeAll, expect, test } from 'vitest';
import { mayDependOnVersions, warningOn } from '../../src/pytest/causes.js';
import type { Host } from '../../src/pytest/session.js';
import { Tree } from '../../src/repos/tree.js';
import { sharedEnvironment } from '../support/fixtures.js';
import { SANDBOX } from '../support/sandbox.js';
import { addFiles } from '../support/suites.js';

let host: Host;
let tree: Tree;

beforeAll(async () => {
  const { workspace, repo } = await addFiles({
    'shop.py': '',
    'tests/test_a.py': 'def test_a(): pass\ndef test_b(): pass\n',
  });
  const { environment } = await sharedEnvironment();
  host = { workspace, repo: { ...repo, origin: 'pypi:shop==1' }, environment, sandbox: SANDBOX };
  tree = Tree.open(workspace, repo.snapshot);
});

const passing = (count: number) =>
  Array.from({ length: count }, (_, at) => ({
    id: `p${at}`,
    status: 'passing' as const,
    seconds: 0,
    message: null,
  }));

const warning = (passed: number, message: string): string | undefined =>
  warningOn(
    host,
    tree,
    {
      tests: [...passing(passed), { id: 'f', status: 'failing', seconds: 0, message }],
      collection_errors: [],
    },
    { errors: message, uncollected: [] },
  );

test.each([
  ['E   socket.gaierror: [Errno -3] Temporary failure in name resolution', /need the network/],
  [
    "E   FileNotFoundError: [Errno 2] No such file or directory: '/sandbox/repo/tests/a.json'",
    / tests\/a.json is not in the snapshot.*git URL/,
  ],
  [
    "subprocess.py:1901: in _execute_child\nE   FileNotFoundError: [Errno 2] No such file or directory: 'memcached'",
    /the program memcached/,
  ],
  [
    "E   ModuleNotFoundError: No module named 'tests.support'",
    /own module tests.support is not in the snapshot/,
  ],
  [
    "E   ModuleNotFoundError: No module named 'bs4'",
    /bs4 is missing.*--install 'pip install .*beautifulsoup4'/,
  ],
  ["E   ModuleNotFoundError: No module named 'stranger'", /never guess.*PACKAGE'/],
  ["E       fixture 'app' not found", /conftest.py with the fixture app is not in the snapshot/],
  ['E   ValueError: odd', /1 test, such as f: ValueError: odd$/],
])('the warning for %j gives its cause', (message, expected) => {
  expect(warning(1, message)).toMatch(expected);
});

test('there is a warning only below 90%, and the tests of an uncollectable file count', () => {
  expect(warning(9, 'E   ValueError')).toBeUndefined();
  const outcomes = {
    tests: passing(9),
    collection_errors: [{ test: 'tests/test_a.py', message: 'E   ValueError' }],
  };
  expect(warningOn(host, tree, outcomes, { errors: '', uncollected: [] })).toMatch(
    /^Only 9 of 11 tests pass/,
  );
});

test('other versions are tried only for failures that they could cure', () => {
  expect(mayDependOnVersions("E   ImportError: cannot import name 'soft_unicode'")).toBe(true);
  expect(mayDependOnVersions('E   OSError: [Errno 101] Network is unreachable')).toBe(false);
});
