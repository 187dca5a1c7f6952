import { execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { create } from 'tar';
import { afterEach, expect, test, vi } from 'vitest';
import { writeUserParquet } from '../../src/db/user-parquet.js';
import {
  corrupt,
  evaluate,
  type ImportProblemsOptions,
  importProblems,
  importResults,
  select,
  sql,
  status,
} from '../../src/index.js';
import { contentsOf, dedent, newFolder, newPath, writeFiles } from '../support/folders.js';
import { fileOf } from '../support/studies.js';

const CORE = dedent(`
  import os

  LIMIT = 3


  def load(path):
      """Reads a file."""
      with open(path) as file:
          text = file.read()
      return parse(text)


  def parse(text):
      words = text.split(",")
      cleaned = [word.strip() for word in words]
      return cleaned[:LIMIT]


  class Store:
      def get(self, key):
          value = self.items.get(key)
          return value

      @property
      def size(self):
          return len(self.items)
`);

const diff = (next: string, old = CORE, path = 'pkg/core.py') =>
  createTwoFilesPatch(`a/${path}`, `b/${path}`, old, next, undefined, undefined, {
    context: 3,
    headerOptions: FILE_HEADERS_ONLY,
  });
const edited = (...pairs: [string, string][]) =>
  diff(pairs.reduce((text, [old, next]) => text.replace(old, next), CORE));

const PATCHES = {
  body: edited(['text.split(",")', 'text.split(";") if text else guess_words(text, "no words given")']),
  atEnd: edited([
    '        return value\n',
    '        return value\n        # Never reached.\n        raise KeyError\n',
  ]),
  newMethod: edited(['    @property', '    def put(self, key):\n        pass\n\n    @property']),
  decorator: edited(['def parse', '@cache\ndef parse']),
  module: edited(['LIMIT = 3', 'LIMIT = 4']),
  two: edited(['file.read()', 'file.read(9)'], ['[:LIMIT]', '[:LIMIT]\n    return None']),
  docstring: edited(['Reads a file.', 'Reads a file if it can.']),
};
const FUNCTIONS = [
  'atEnd Store.get',
  'body parse',
  'decorator parse',
  'docstring load',
  'two load',
  'two parse',
];

function checkout(): { folder: string; commit: string } {
  const folder = newFolder({ 'pkg/__init__.py': '', 'pkg/core.py': CORE }, 'pkg');
  const commit = (): string =>
    execSync(
      'git init -q && git add -A && git -c user.name=t -c user.email=t@example.com commit -qm x && git rev-parse HEAD',
      { cwd: folder },
    )
      .toString()
      .trim();
  const first = commit();
  writeFiles(folder, { 'pkg/core.py': 'def later(): pass\n' });
  commit();
  return { folder, commit: first };
}

const instances = (base_commit: string, patches: Record<string, string> = PATCHES) =>
  Object.entries(patches).map(([instance_id, patch]) => ({
    instance_id,
    repo: 'org/pkg',
    base_commit,
    created_at: '2021-06-01T00:00:00Z',
    patch,
    FAIL_TO_PASS: JSON.stringify(['tests/test_core.py::test_a', 'tests/test_core.py::test_b']),
    difficulty: '15 min - 1 hour',
  }));

async function imported(rows: object[] | string, options: Partial<ImportProblemsOptions>) {
  const workspace = options.workspace ?? newPath();
  const file = typeof rows === 'string' ? rows : fileOf(JSON.stringify(rows), 'tasks.json');
  const result = await importProblems({ workspace, files: [file], clone: false, ...options });
  const query = async (text: string) => (await sql({ workspace, query: text })).rows;
  const functions = (await query('SELECT problem_id, qualname FROM task_functions ORDER BY ALL')).map((row) =>
    Object.values(row).join(' '),
  );
  return { ...result.files[0], failures: result.failures, workspace, query, functions };
}

afterEach(() => vi.unstubAllEnvs());

test("each patch gets the functions at its own commit, and the user's checkout is only read", async () => {
  const { folder, commit } = checkout();
  const before = contentsOf(folder);
  const repos = { 'org/pkg': folder };
  const { matches, functions, query, workspace } = await imported(instances(commit), { repos });
  expect([matches, functions]).toEqual([{ exact: 7 }, FUNCTIONS]);
  expect(contentsOf(folder)).toEqual(before);
  const features = Object.fromEntries((await query('FROM problems')).map((row) => [row.problem_id, row]));
  expect(features.body).toMatchObject({
    set_name: 'tasks',
    method: 'swe-bench',
    qualname: 'parse',
    code_line_count: 4,
    in_degree: 1,
    callers: 1,
    failing_tests: 2,
    failing_test_files: 1,
    test_name_overlap: 1,
    patch_lines: 2,
    new_branches: 1,
    new_calls: 1,
    new_names: 1,
    new_text_words: 2,
    edits_outside_functions: 0,
  });
  expect(features.two).toMatchObject({ functions_changed: 2, corruption_distance: 1, edits: 2 });
  expect(features.newMethod).toMatchObject({
    function_id: null,
    code_line_count: null,
    new_definitions: 1,
    edits_outside_functions: 1,
  });
  expect(features.atEnd).toMatchObject({ patch_lines: 2, lines_added: 1 });
  expect(features.docstring).toMatchObject({ patch_lines: 2, lines_added: 0, new_branches: 0 });
  expect(await query('FROM functions')).toEqual([]);

  const parquet = newPath('tasks.parquet');
  const columns =
    'instance_id TEXT, repo TEXT, base_commit TEXT, created_at TEXT, patch TEXT, "FAIL_TO_PASS" TEXT[]';
  await writeUserParquet(
    parquet,
    columns,
    instances(commit).map((row) => ({ ...row, FAIL_TO_PASS: JSON.parse(row.FAIL_TO_PASS) })),
  );
  const records = Object.keys(contentsOf(join(workspace, 'records')));
  expect(await imported(parquet, { repos, workspace })).toMatchObject({ added: 0, functions: FUNCTIONS });
  expect(Object.keys(contentsOf(join(workspace, 'records')))).toEqual(records);
  await expect(imported(instances(commit).slice(1), { repos, workspace })).rejects.toThrow(
    'already exists and has different problems',
  );

  const report = fileOf(JSON.stringify({ no_generation: [], resolved: ['body'] }), 'agent.json');
  await importResults({ workspace, files: [report], set: 'tasks' });
  expect(
    await query('SELECT count(*) AS n, any_value(code_line_count) FILTER (solved) AS lines FROM results'),
  ).toEqual([{ n: 7, lines: 4 }]);
  for (const refused of [
    evaluate({ workspace, set: 'tasks', agent: 'noop' }),
    corrupt({ workspace, set: 'tasks' }),
  ].map((work) => expect(work).rejects.toThrow('are for analysis')))
    await refused;
  await expect(select({ workspace, set: 'some', sql: 'FROM problems' })).rejects.toThrow();
  expect(await status({ workspace })).toMatchObject({
    sets: [{ holds: 'tasks', problems: 7 }],
    next: 'breakpoint report',
  });
});

test('without its commit, a task gets the highest release before it, where hunks are found by their context', async () => {
  const older = `# An older version.\n\n\n${CORE.replaceAll('"', "'").replace('    words =', '    text = text.lower()\n    words =').replace('word.strip()', 'word')}`;
  const sdist = (version: string, core: string): Buffer => {
    const folder = newFolder({
      [`pkg-${version}/pkg/__init__.py`]: '',
      [`pkg-${version}/pkg/core.py`]: core,
      [`pkg-${version}/setup.py`]: 'raise SystemExit',
    });
    create({ file: join(folder, 'x.tgz'), cwd: folder, gzip: true, sync: true }, [`pkg-${version}`]);
    return readFileSync(join(folder, 'x.tgz'));
  };
  const releases = [
    ['1.9.1', '2021-05-01', 'x = 1\n'],
    ['1.10', '2021-01-01', older],
    ['1.10rc1', '2020-12-01', 'x = 1\n'],
    ['2.0', '2021-07-01', 'x = 1\n'],
  ];
  const files = releases.map(([version, day]) => ({
    filename: `pkg-${version}.tar.gz`,
    'upload-time': `${day}T00:00:00Z`,
  }));
  const server = createServer(({ url, headers }, response) => {
    const release = releases.find(([version]) => url.endsWith(`pkg-${version}.tar.gz`));
    if (release) response.end(sdist(release[0], release[2]));
    else
      response.end(
        headers.accept.includes('json')
          ? JSON.stringify({ files })
          : files.map(({ filename }) => `<a href="${filename}"></a>`).join(''),
      );
  }).listen(0, '127.0.0.1');
  await new Promise((resolve) => server.once('listening', resolve));
  vi.stubEnv('PIP_CONFIG_FILE', '/dev/null');
  vi.stubEnv('PIP_EXTRA_INDEX_URL', '');
  vi.stubEnv('PIP_INDEX_URL', `http://127.0.0.1:${server.address().port}/simple`);
  const foreign = diff('def other():\n    return spam(2)\n', 'def other():\n    return spam(1)\n');
  const rows = [
    ...instances('f'.repeat(40), { ...PATCHES, foreign }),
    { ...instances('f'.repeat(40))[0], instance_id: 'early', created_at: '2001-01-01' },
  ];
  const { matches, functions, query } = await imported(rows, {}).finally(() => server.close());
  expect([matches, functions]).toEqual([{ approximate: 7, none: 2 }, FUNCTIONS]);
  expect(
    await query(
      "SELECT problem_id, source, patch_lines, callers FROM tasks JOIN problems USING (problem_id) WHERE match = 'none' ORDER BY 1",
    ),
  ).toEqual([
    { problem_id: 'early', source: null, patch_lines: 2, callers: null },
    { problem_id: 'foreign', source: 'pypi:pkg==1.10', patch_lines: 2, callers: null },
  ]);
});

test("SWE-smith's patch is the bug, so the fix is its reverse", async () => {
  const { folder, commit } = checkout();
  const instance_id = `org__pkg.${commit.slice(0, 8)}.func_pm__abc`;
  const patch = edited(['[word.strip() for word in words]', 'words']);
  const { query } = await imported(
    [{ instance_id, repo: `swesmith/org__pkg.${commit.slice(0, 8)}`, patch, FAIL_TO_PASS: ['t'] }],
    { repos: { pkg: folder } },
  );
  expect(await query('FROM tasks JOIN problems USING (problem_id, repo, method)')).toMatchObject([
    {
      repo: 'org/pkg',
      method: 'swe-smith',
      match: 'exact',
      qualname: 'parse',
      new_branches: 1,
      new_names: 2,
      tokens_removed: 0,
    },
  ]);
});

test('a hunk that fits two places is put in neither', async () => {
  const body = '    total = start(1)\n    return finish(total)\n';
  const folder = newFolder({ 'pkg/__init__.py': '', 'pkg/core.py': `def a():\n${body}def b():\n${body}` });
  const patch =
    '--- a/pkg/core.py\n+++ b/pkg/core.py\n@@ -40,2 +40,2 @@ HEADING\n-    total = start(1)\n+    total = start(2)\n     return finish(total)\n';
  const rows = instances('', {
    bare: patch.replace(' HEADING', ''),
    headed: patch.replace('HEADING', 'def b():'),
  });
  expect(await imported(rows, { repos: { pkg: folder } })).toMatchObject({
    matches: { none: 1, approximate: 1 },
    functions: ['headed b'],
  });
});

test.each([
  [{ patch: 'Fixed it.' }, /line 2: the patch of second is not a unified diff/],
  [{ patch: PATCHES.body.slice(0, -40) }, /line 2: the patch of second is damaged/],
  [{ created_at: 'soon' }, /line 2: "created_at" cannot be read/],
  [{ instance_id: 'body', patch: PATCHES.two }, /line 2: body is also the id of a different task on line 1/],
])('a broken instance names its line, and nothing is imported: %j', async (change, message) => {
  const [first] = instances('');
  const file = fileOf(
    [first, { ...first, instance_id: 'second', ...change }].map((row) => JSON.stringify(row)).join('\n'),
    't.jsonl',
  );
  const workspace = newPath();
  await expect(imported(file, { workspace })).rejects.toThrow(message);
  expect((await status({ workspace })).database).toBeNull();
});

test('a misspelt --repo is refused', async () => {
  await expect(imported(instances(''), { repos: { pgk: '.' } })).rejects.toThrow('Use one of: org/pkg, pkg');
});
