// A set's trip from one workspace to another. tests/export/bundle-study.test.ts makes the trip with a larger study.
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { hashBytes } from '../../src/core/hash.js';
import { readBundle } from '../../src/import/bundle/read-bundle.js';
import {
  add,
  corrupt,
  exportSet,
  importProblems,
  importResults,
  select,
  transcript,
} from '../../src/index.js';
import { deleteRecord, listRecords } from '../../src/store/records.js';
import { blobKey } from '../../src/store/shared/transfer.js';
import { Workspace } from '../../src/store/workspace.js';
import { copyOf, filesWith, rewritten, rowsIn } from '../support/bundles.js';
import { exportedShop } from '../support/exported-shop.js';
import { contentsOf, newFolder, newPath, writeFiles } from '../support/folders.js';
import { releasedWorkspace } from '../support/released.js';

const SLOW = { tags: ['slow'] };
const { workspace, rows, make, exported } = exportedShop();
const PROBLEMS = "FROM problems WHERE set_name = 'mixed' ORDER BY problem_id";
const recordsOf = (folder: string) => contentsOf(join(folder, 'records'));
let bundle: string;

beforeAll(async () => {
  await make();
  bundle = await exported('bundle');
});

async function expectRefused(folder: string, message: string | RegExp): Promise<void> {
  const other = newPath();
  await expect(importProblems({ workspace: other, files: [folder] })).rejects.toThrow(message);
  expect(existsSync(other)).toBe(false);
}

test('an empty workspace gets every column of every problem, and nothing is built or run', async () => {
  const other = newPath();
  const { files } = await importProblems({ workspace: other, files: [bundle] });
  const expected = await rows(PROBLEMS);
  expect(files).toMatchObject([{ set_name: 'mixed', format: 'bundle', added: expected.length }]);
  expect(await rowsIn(other, PROBLEMS)).toEqual(expected);
  expect(existsSync(join(other, 'cache', 'environments'))).toBe(false);
});

test('each damaged or missing file is named', async () => {
  const names = Object.keys(contentsOf(bundle)).filter((name) => !/^(\.|README)/.test(name));
  expect(names.length).toBeGreaterThan(20);
  const copy = copyOf(bundle);
  for (const path of names.map((name) => join(copy, name))) {
    const content = readFileSync(path);
    appendFileSync(path, 'x');
    await expectRefused(copy, `${path}: this file of the bundle is damaged`);
    rmSync(path);
    await expectRefused(copy, `${path}: this file of the bundle is missing`);
    writeFileSync(path, content);
  }
});

test.each([
  [{ 'data/test.parquet': 'old' }, 'test.parquet: this is not a part of the bundle'],
  [{ 'data/train.parquet': 'version https://git-lfs.github.com/spec/v1\n' }, 'git lfs pull'],
  [{ 'bundle.json': '{"breakpoint_bundle": 2}' }, 'Upgrade breakpoint-workbench'],
])('a bundle with %j is refused', async (files, message) => {
  await expectRefused(writeFiles(copyOf(bundle), files), message);
});

test("git's line endings, the Hub's links and a zip program's files change nothing", () => {
  const copy = copyOf(bundle);
  const store = newFolder({});
  for (const [at, [name, content]] of Object.entries(contentsOf(copy)).entries()) {
    if (!content.includes('\0')) writeFileSync(join(copy, name), content.replaceAll('\n', '\r\n'), 'latin1');
    renameSync(join(copy, name), join(store, String(at)));
    symlinkSync(join(store, String(at)), join(copy, name));
  }
  writeFiles(copy, { '.git/HEAD': '', 'data/.DS_Store': '', '__MACOSX/._data': '', LICENSE: '' });
  appendFileSync(join(copy, 'README.md'), 'By us.');
  const { records, notes } = readBundle(copy);
  expect(records).toEqual(readBundle(bundle).records);
  expect(notes).toEqual([
    expect.stringContaining('"LICENSE"'),
    expect.stringContaining('README.md has been edited'),
  ]);
});

function withEntry(path: string, type: string, text: string) {
  return (repo, folder: string): void => {
    const put = (content: string): string => {
      writeFiles(folder, { [blobKey(hashBytes(content))]: Buffer.from(content) });
      return hashBytes(content);
    };
    const entries = JSON.parse(readFileSync(join(folder, blobKey(repo.snapshot)), 'utf8'));
    repo.snapshot = put(JSON.stringify([...entries, { path, type, content: put(text) }]));
  };
}

test.each([
  ['repo', withEntry('../outside.py', 'file', ''), 'is not a file of the repository'],
  ['repo', withEntry('.git/config', 'file', ''), 'is not a file of the repository'],
  ['repo', withEntry('up', 'link', '../elsewhere'), 'leads out of the repository'],
  ['repo', withEntry('src', 'link', 'tests'), 'goes through a link'],
  ['repo', (repo) => Object.assign(repo.settings, { python: './program' }), 'is not a version of Python'],
  ['repo', (repo) => Object.assign(repo, { origin: '/a/folder' }), 'neither a package nor a git URL'],
  ['environment', (body) => Object.assign(body, { python_version: 'program' }), 'is not a version of Python'],
  ['environment', (body) => body.frozen.push('--target=folder'), 'is not a pinned package'],
  [
    'environment',
    (body) => Object.assign(body, { local_packages: ['../other'] }),
    'is not a file of the repository',
  ],
  ['dataset', (body) => Object.assign(body, { set_name: 'yours' }), 'does not have the set name yours'],
  ['analysis', (body) => Object.assign(body.tables, { members: body.tables.calls }), 'unknown table'],
] as const)('a %s record with right hashes is still checked (%#)', async (kind, change, message) => {
  await expectRefused(rewritten(bundle, kind, change), message);
});

test('a table that the index cannot load does not reach the workspace', SLOW, async () => {
  const broken = rewritten(bundle, 'analysis', ({ tables }) =>
    Object.assign(tables, { calls: tables.files }),
  );
  await expectRefused(broken, 'its records cannot be loaded');
});

test("importing twice, or into the author's workspace, stores nothing", SLOW, async () => {
  const other = newPath();
  await importProblems({ workspace: other, files: [bundle] });
  for (const place of [other, workspace]) {
    const before = recordsOf(place);
    expect((await importProblems({ workspace: place, files: [bundle] })).files).toMatchObject([{ added: 0 }]);
    expect(recordsOf(place)).toEqual(before);
  }
});

test('an import that was interrupted before its datasets is completed', SLOW, async () => {
  const other = newPath();
  await importProblems({ workspace: other, files: [bundle] });
  const store = new Workspace(other);
  for (const { id } of listRecords(store, 'dataset')) deleteRecord(store, 'dataset', id);
  await importProblems({ workspace: other, files: [bundle] });
  expect(await rowsIn(other, PROBLEMS)).toEqual(await rows(PROBLEMS));
});

test('a name or an id that the workspace uses for something else is refused', SLOW, async () => {
  const other = newPath();
  await add({ workspace: other, sources: [newFolder({ 'a.py': 'def f(): pass' }, 'shop')] });
  await expect(importProblems({ workspace: other, files: [bundle] })).rejects.toThrow(
    'a repository "shop" with other code',
  );
  const into = (folder: string, set?: string) => importProblems({ workspace, files: [folder], set });
  await expect(into(bundle, 'both')).rejects.toThrow('the set "both" already exists');
  await expect(
    into(
      rewritten(bundle, 'baseline', ({ tests }) => tests.reverse()),
      'new',
    ),
  ).rejects.toThrow('other passing tests');
  await expect(
    into(
      rewritten(bundle, 'environment', ({ frozen }) => frozen.push('more==1')),
      'new',
    ),
  ).rejects.toThrow('another version');
  await into(bundle, 'new');
  const columns = 'SELECT * EXCLUDE (set_name) FROM problems WHERE set_name =';
  expect(await rows(`${columns} 'new' ORDER BY problem_id`)).toEqual(
    await rows(`${columns} 'mixed' ORDER BY problem_id`),
  );
});

test('the bundle and its card do not depend on other work in the workspace', SLOW, async () => {
  await select({ workspace, set: 'chosen', sql: "SELECT problem_id FROM problems WHERE set_name = 'mixed'" });
  const chosen = await exported('bundle', { set: 'chosen' });
  expect(readFileSync(join(chosen, 'README.md'), 'utf8')).toContain('{"min\\_failing":3,');
  await add({ workspace, sources: [newFolder({ 'a.py': 'def f(): pass' }, 'unrelated')] });
  await select({ workspace, set: 'later', sql: "FROM functions WHERE repo = 'shop'" });
  for (const minFailing of [2, 1]) await corrupt({ workspace, set: 'later', minFailing, seed: 5 });
  expect(contentsOf(await exported('bundle'))).toEqual(contentsOf(bundle));
  expect(contentsOf(await exported('bundle', { set: 'chosen' }))).toEqual(contentsOf(chosen));
});

test("SWE-smith's folder is restored whole, unless its instances were filtered", SLOW, async () => {
  const [folder, other] = [await exported('swe-smith'), newPath()];
  await importProblems({ workspace: other, files: [folder] });
  expect(await rowsIn(other, PROBLEMS)).toEqual(await rows(PROBLEMS));
  const { files } = await importProblems({ workspace: newPath(), files: [folder], patchOnly: true });
  expect(files).toMatchObject([{ format: 'swe-smith' }]);
  const instances = join(folder, 'instances.jsonl');
  writeFileSync(instances, readFileSync(instances, 'utf8').split('\n')[0]);
  await expectRefused(folder, 'instances.jsonl: it has 1 instance');
});

test("another tool's transcript travels without its paths", SLOW, async () => {
  const [{ problem_id }] = await rows(PROBLEMS);
  const messages = [{ role: 'assistant', content: 'I read /home/alice/notes.txt' }];
  const trajectory = {
    trajectory_format: 'mini-swe-agent-1.1',
    instance_id: problem_id,
    info: { mini_version: '2' },
    messages,
  };
  const report = { resolved: 1, unresolved: 0, total: 1, ids_resolved: [problem_id], ids_unresolved: [] };
  const run = newFolder(
    { 'report.json': JSON.stringify(report), 'a/a.traj.json': JSON.stringify(trajectory) },
    'mini',
  );
  await importResults({ workspace, files: [run], set: 'mixed' });
  const [folder, other] = [await exported('bundle', { results: true }), newPath()];
  expect(await filesWith(folder, ['alice'])).toEqual([]);
  await importProblems({ workspace: other, files: [folder] });
  const [{ attempt_id }] = await rowsIn(other, 'FROM results');
  expect(JSON.stringify(await transcript({ workspace: other, attempt: String(attempt_id) }))).toContain(
    ']/notes.txt',
  );
});

test('a set of the first release makes the trip with its results', SLOW, async () => {
  const [released, out, other] = [releasedWorkspace(), newPath('out'), newPath()];
  await exportSet({ workspace: released, set: 's', format: 'bundle', results: true, out });
  await importProblems({ workspace: other, files: [out] });
  for (const query of [
    "FROM problems WHERE set_name = 's' ORDER BY problem_id",
    "SELECT run, attempt_id, solved, score FROM results JOIN set_attempts s USING (run, attempt_id) WHERE s.set_name = 's' ORDER BY ALL",
  ])
    expect(await rowsIn(other, query)).toEqual(await rowsIn(released, query));
});

test('a folder that holds no problems says what it is', async () => {
  await expectRefused(newFolder({ 'task/task.toml': '' }), 'Harbor tasks');
  await expectRefused(newFolder({ 'summary.json': '', 'patch_hash_to_patch.json': '' }), 'import results');
  const empty = newPath();
  mkdirSync(empty);
  await expectRefused(empty, 'has no bundle.json');
});
