import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { afterEach, expect, test, vi } from 'vitest';
import { addRepo } from '../../src/repos/add-repo.js';
import { bodiesIn } from '../../src/repos/history/bodies.js';
import { ensureHistory } from '../../src/repos/history/read-history.js';
import { withoutNotes } from '../../src/repos/release-notes.js';
import { functionId } from '../../src/schema/ids.js';
import { readBlob } from '../../src/store/blobs.js';
import { Workspace } from '../../src/store/workspace.js';
import { fileServer } from '../support/file-server.js';
import { contentsOf, dedent, newFolder, newPath, writeFiles } from '../support/folders.js';
import { commit, git } from '../support/git.js';

afterEach(() => vi.unstubAllEnvs());

const code = (bodies: Record<string, string>) =>
  Object.entries(bodies)
    .map(([name, value]) => `def ${name}(x):\n    return ${value}\n`)
    .join('');

/** Adds the source, and returns a function that reads its history and describes the functions of one file. */
async function added(source: string, path: string) {
  const context = { workspace: new Workspace(newPath()), signal: new AbortController().signal, onEvent() {} };
  const { repo } = await addRepo(context.workspace, { source }, () => {}, context.signal);
  return async (...names: string[]) => {
    const history = await ensureHistory(context, repo);
    const earlier = history && JSON.parse(readBlob(context.workspace, history.earlier).toString());
    const ids = names.map((name) => functionId(repo.name, path, name, 0));
    const rows = ids.map((id) => history?.dates.find(({ function_id }) => function_id === id));
    return {
      history,
      changed: rows.map((row) => row?.changed_on),
      released: rows.map((row) => row?.first_released_on),
      before: ids.map((id) => earlier?.[id][0]?.code.split('return ')[1].trim()),
    };
  };
}

test.each([
  [true, "return g(a, 'b')", 'return g(\n        a,  # why\n        "b",\n    )'],
  [true, 'x = 1; return (x), 2', '"""Text."""\n    x: int = 0x1\n    y: str\n    return (x, 2)'],
  [true, "return u'a' 'b', f'{d[\"k\"]}'", 'return "ab", f"{d[\'k\']}"'],
  [
    true,
    'def g(a): return sum((b for b in a))',
    'def g(a: int) -> int:\n        return t.cast(int, sum(b for b in a))',
  ],
  [false, 'return a[1:]', 'return a[:1]'],
  [false, 'return (a + b) * c', 'return a + b * c'],
  [false, 'return (a,)', 'return (a)'],
  [false, 'yield a', 'yield from a'],
  [false, 'return 1', 'return 1.0'],
  [false, "return 'a b'", "return 'a  b'"],
  [false, 'if a:\n        b()\n        c()', 'if a:\n        b()\n    c()'],
  [false, 'print "a"', 'print "b"'],
])('the same body is %s for %j and %j', async (isSame, ...bodies) => {
  const [[a], [b]] = await Promise.all(
    bodies.map((body) => bodiesIn(Buffer.from(`def f():\n    ${body}\n`))),
  );
  expect(a.hash === b.hash).toBe(isSame);
});

test('git dates a change by its own commit, through merges, moves and renames', async () => {
  const folder = newPath('project');
  commit(folder, { 'old.py': code({ still: '1', fixed: '2', branched: '3', first: '4' }) }, '2020-01-01');
  git(folder, 'checkout', '-qb', 'side');
  commit(folder, { 'old.py': code({ still: '1', fixed: '2', branched: '30', first: '4' }) }, '2021-01-01');
  git(folder, 'checkout', '-q', '-');
  commit(folder, { 'other.py': '' }, '2022-01-01');
  git(folder, 'merge', '-q', '--no-ff', '-m', 'merge', 'side');
  rmSync(join(folder, 'old.py'));
  const today = { still: '(1)', fixed: '20', branched: '30', second: '4', edited: '5' };
  commit(folder, { 'part/pkg/__init__.py': code(today) }, '2023-01-01');
  writeFiles(folder, { 'part/pkg/__init__.py': code({ ...today, edited: '50' }) });
  const names = Object.keys(today);

  const untouched = contentsOf(folder);
  const read = await added(join(folder, 'part'), 'pkg/__init__.py');
  const first = await read(...names);
  expect(first.changed).toEqual(['2020-01-01', '2023-01-01', '2021-01-01', '2020-01-01', null]);
  expect(first.before).toEqual([undefined, '2', '3', undefined, undefined]);
  expect(contentsOf(folder)).toEqual(untouched);
  expect((await read()).history).toEqual(first.history);
  commit(folder, {}, '2024-01-01');
  expect((await read('edited')).changed).toEqual(['2024-01-01']);

  const byUrl = await added(`file://${folder}`, 'part/pkg/__init__.py');
  const shallow = newPath('shallow');
  git(folder, 'clone', '-q', '--depth=2', `file://${folder}`, shallow);
  const cut = await (await added(join(shallow, 'part'), 'pkg/__init__.py'))(...names);
  expect(cut.changed).toEqual([null, null, null, null, '2024-01-01']);
  expect(cut.history?.notes.join()).toContain('git fetch --unshallow');
  expect((await byUrl(...names)).changed).toEqual([...first.changed.slice(0, -1), '2024-01-01']);
  expect((await (await added(newFolder({ 'a.py': code(today) }), 'a.py'))()).history).toBeUndefined();
});

test('releases bound the date from both sides, and give the previous version even without dates', async () => {
  const releases: [string, string, Record<string, string>, boolean?][] = [
    ['1.0', '2020-01-01', { still: '1', early: '1', late: '1' }],
    ['1.1', '2021-01-01', { still: '1', early: '2', late: '1' }],
    ['1.2', '2021-06-01', { still: '9', early: '9', late: '9' }, true],
    ['2.0rc1', '2021-09-01', { still: '8', early: '8', late: '8' }],
    ['2.0', '2022-01-01', { still: '1', early: '2', late: '3' }],
    ['1.9', '2022-06-01', { still: '7', early: '7', late: '7' }],
  ];
  const files = releases.map(([version, day, , yanked]) => ({
    filename: `pkg-${version}.zip`,
    url: `/pkg-${version}.zip`,
    'upload-time': `${day}T12:00:00Z`,
    yanked,
  }));
  const archives = releases.map(([version, , bodies]) => [
    `/pkg-${version}.zip`,
    zipSync({ [`pkg-${version}/pkg/__init__.py`]: strToU8(code(bodies)) }),
  ]);
  const links = files.map(({ filename }) => `<a href='/${filename}'></a>`).join('');
  const pages = { ...Object.fromEntries(archives), '/pkg/': JSON.stringify({ files }) };
  const { url, requests } = await fileServer(pages);
  vi.stubEnv('PIP_INDEX_URL', url);
  const read = await added('pypi:pkg==2.0', 'pkg/__init__.py');
  expect(await read('still', 'early', 'late')).toMatchObject({
    changed: [null, '2020-01-01', '2021-01-01'],
    released: ['2020-01-01', '2021-01-01', '2022-01-01'],
    before: [undefined, '1', '1'],
  });
  const asked = requests.length;
  await read();
  expect(requests).toHaveLength(asked);

  pages['/pkg/'] = links;
  const undated = await (await added('pypi:pkg==1.1', 'pkg/__init__.py'))('early');
  expect(undated).toMatchObject({ changed: [null], released: [null], before: ['1'] });
  expect(undated.history?.notes.join()).toContain('does not say when');
});

test.each([
  ['# Tool\n\nUse it.\n\n## Changelog\n\n### 1.1\n- SECRET\n\n## Licence\n\nKEPT\n', false],
  ["Tool\r\n====\r\n\r\nWhat's new in 2.0\r\n-----\r\n\r\nSECRET\r\n\r\nUsage\r\n-----\r\nKEPT\r\n", false],
  ['Text.\n\n.. versionchanged:: 2.0\n   SECRET\n\n   SECRET\n\nKEPT\n', false],
  ['Text.\n\n```{versionchanged} 2.0\nSECRET\n```\n\nKEPT\n', false],
  [dedent('\n  Changes\n  =======\n\n  1.1 - SECRET\n\n  SECRET:\n\n  >>> "KEPT"\n  1\n'), true],
])('release notes are removed from %j', (text, isAllNotes) => {
  const rest = withoutNotes(Buffer.from(text), isAllNotes).toString();
  expect(rest).not.toContain('SECRET');
  expect(rest).toContain('KEPT');
});
