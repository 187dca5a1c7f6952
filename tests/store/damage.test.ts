import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { packagePath } from '../../src/core/package.js';
import {
  add,
  analyze,
  clean,
  corrupt,
  doctor,
  importFeatures,
  importResults,
  remove,
  report,
  screen,
  select,
  sql,
  sqlToParquet,
  sweep,
} from '../../src/index.js';
import { currentRepos } from '../../src/repos/catalog.js';
import { Tree } from '../../src/repos/tree.js';
import { blobPath } from '../../src/store/blobs.js';
import { filedPath } from '../../src/store/inbox.js';
import { listRecords } from '../../src/store/records.js';
import { Workspace } from '../../src/store/workspace.js';
import {
  checkData,
  damageAndMend,
  draw,
  HARMS,
  oneOfEachKind,
  storedRows,
  warningIn,
} from '../support/damage.js';
import { copyWorkspace } from '../support/fixtures.js';
import { newFolder, newPath, writeFiles } from '../support/folders.js';
import { commit } from '../support/git.js';
import { releasedWorkspace } from '../support/released.js';
import { SANDBOX } from '../support/sandbox.js';
import { SHOP } from '../support/shop.js';

const SEED = Number(process.env.BREAKPOINT_FUZZ_SEED ?? 1);
const SLOW = { tags: ['slow'] };

const inputs = newFolder({
  'a.csv': 'agent,problem,solved\na,p1,1\na,p2,0\n',
  'b.csv': 'agent,problem,solved\nb,q1,1\n',
  'sizes.csv': 'agent,size\na,7\n',
});
const importing = (workspace: string, name: string) =>
  importResults({ workspace, files: [join(inputs, name)] });
const count = async (workspace: string) =>
  (await sql({ workspace, query: 'SELECT count(*) AS n FROM results' })).rows[0].n;

function tableOfA(workspace: string): string {
  const store = new Workspace(workspace);
  return blobPath(
    store,
    listRecords(store, 'result_import').find(({ file }) => file === 'a.csv').tables.imported_results,
  );
}

describe('a workspace of imports', () => {
  const original = newPath();
  let rows: Record<string, unknown[]>;
  const copy = (name?: string): string => copyWorkspace(original, newPath(name));
  beforeAll(async () => {
    await importResults({ workspace: original, files: ['a.csv', 'b.csv'].map((name) => join(inputs, name)) });
    rows = await storedRows(original);
  });

  test('a record that is changed, and a table that is lost, are mended by the advice', async () => {
    for (const [kind, item] of oneOfEachKind(original, SEED)) {
      const workspace = copy();
      const follow = (command: string) => importing(workspace, command.split(' ')[3]);
      const harm = item.kind === 'blob' ? draw(Object.keys(HARMS), SEED) : 'changed';
      await damageAndMend({ workspace, item, harm, losesCopy: kind.startsWith('blob'), rows, follow });
    }
  });

  test('its path may hold characters that mean something to DuckDB, a shell or a URL', async () => {
    const workspace = copy(`why? *[a]{b,c}\\ 'd' "e" #%20&;$x:y=z`);
    rmSync(join(workspace, 'breakpoint.duckdb'));
    const out = join(workspace, 'rows.parquet');
    expect(await sqlToParquet({ workspace, query: 'FROM imports', out })).toEqual({ path: out, rows: 2 });
    expect(() => new Workspace(workspace).checkCanHoldEnvironments()).toThrow('a path without a colon');
  });

  test.for([true, false])('importing again restores a table. It has a copy: %s', SLOW, async (hasCopy) => {
    const workspace = copy();
    await count(workspace);
    rmSync(tableOfA(workspace));
    if (!hasCopy) rmSync(join(workspace, 'copies', 'blobs'), { recursive: true });
    await importing(workspace, 'a.csv');
    expect([existsSync(tableOfA(workspace)), await count(workspace), await warningIn(workspace)]).toEqual([
      true,
      3,
      undefined,
    ]);
  });

  test('a lost table blocks nothing else, and every result says that it is incomplete', SLOW, async () => {
    const workspace = copy();
    HARMS['cut short'](tableOfA(workspace));
    for (const name of ['copies', 'breakpoint.duckdb']) rmSync(join(workspace, name), { recursive: true });
    expect(await count(workspace)).toBe(1);
    const { path, notices } = await report({ workspace });
    expect(notices[0]).toMatchObject({
      kind: 'damage',
      message: expect.stringContaining(tableOfA(workspace)),
    });
    expect(readFileSync(path, 'utf8')).toContain('Results may be incomplete');
    await remove({ workspace, what: 'run', name: 'b', yes: true });
    utimesSync(tableOfA(workspace), 0, 0);
    expect((await clean({ workspace })).blob_bytes).toBe(0);
    expect((await checkData(workspace, { repair: true })).commands).toEqual([
      'breakpoint import results a.csv --set a',
    ]);
    expect((await checkData(workspace)).status).toBe('failed');
    await checkData(workspace, { forget: true });
    expect([(await checkData(workspace)).status, await count(workspace), await warningIn(workspace)]).toEqual(
      ['ok', 0, undefined],
    );
  });

  test('a file from a backup ends the warning, and its rows come back', SLOW, async () => {
    const workspace = copy();
    rmSync(tableOfA(workspace));
    for (const name of ['copies', 'breakpoint.duckdb']) rmSync(join(workspace, name), { recursive: true });
    expect(await count(workspace)).toBe(1);
    cpSync(tableOfA(original), tableOfA(workspace));
    expect([await count(workspace), await warningIn(workspace)]).toEqual([3, undefined]);
  });

  test.for(Object.keys(HARMS))('a marker that is %s is written again', SLOW, async (harm) => {
    const workspace = copy();
    const marker = join(workspace, 'breakpoint-workspace.json');
    if (harm === 'changed') writeFileSync(marker, '{"formax":1}');
    else HARMS[harm](marker);
    await expect(count(workspace)).rejects.toThrow('doctor --repair');
    expect((await doctor({ workspace, repair: true })).at(-1)).toMatchObject({ name: 'data', status: 'ok' });
    expect(await count(workspace)).toBe(3);
  });
});

test('the records of the first release are sound, and a change to one is found', SLOW, async () => {
  const workspace = releasedWorkspace();
  const rows = await storedRows(workspace);
  expect((await checkData(workspace)).status).toBe('ok');
  const item = oneOfEachKind(workspace, SEED).get('grade');
  const path = filedPath(new Workspace(workspace), item);
  writeFileSync(
    path,
    readFileSync(path, 'utf8').replace(/"solved":(\w+)/, (_, was) => `"solved":${was !== 'true'}`),
  );
  rmSync(join(workspace, 'breakpoint.duckdb'));
  expect(await storedRows(workspace)).toEqual(rows);
  expect((await checkData(workspace, { repair: true })).files).toMatchObject([{ path, state: 'restored' }]);
});

test('a file of an earlier revision is never copied out damaged, and comes back from git', SLOW, async () => {
  const [workspace, folder] = [newPath(), newPath('my project')];
  commit(folder, { 'a.py': 'old = 1\n' });
  await add({ workspace, sources: [folder] });
  const store = new Workspace(workspace);
  const tree = Tree.open(store, currentRepos(store)[0].snapshot);
  commit(folder, { 'a.py': 'new = 1\n' });
  await add({ workspace, sources: [folder] });
  const rows = await storedRows(workspace);
  HARMS.changed(blobPath(store, tree.hashOf('a.py')));
  expect(() => tree.writeTo(newPath())).toThrow('is damaged');
  for (const command of (await checkData(workspace, { repair: true })).commands)
    runInShell(workspace, command);
  expect([tree.text('a.py'), await storedRows(workspace), await warningIn(workspace)]).toEqual([
    'old = 1\n',
    rows,
    undefined,
  ]);
});

function runInShell(workspace: string, command: string): void {
  const env = {
    ...process.env,
    BREAKPOINT_WORKSPACE: workspace,
    NODE: process.execPath,
    MAIN: packagePath('dist/cli/main.js'),
  };
  execFileSync('sh', ['-c', command.replace(/^breakpoint/, '"$NODE" "$MAIN"')], { env, stdio: 'pipe' });
}

test('each kind of file of a study is damaged in turn, and the advice leads back to the same rows', {
  ...SLOW,
  timeout: 1_800_000,
}, async () => {
  const source = writeFiles(newPath('shop'), SHOP);
  const run = { sandbox: SANDBOX, jobs: 1 };
  /** The user's own commands. The advice says to give the same flags as the first time. */
  const steps: Record<string, (workspace: string) => Promise<unknown>> = {
    add: (workspace) => add({ workspace, sources: [source], baselineRuns: 1 }),
    'analyze --history': (workspace) => analyze({ workspace, history: true }),
    analyze: (workspace) => analyze({ workspace }),
    'screen shop --baseline-only': (workspace) => screen({ workspace, baselineOnly: true, ...run }),
    screen: (workspace) => screen({ workspace, ...run }),
    select: (workspace) => select({ workspace, set: 's', sql: "FROM functions WHERE qualname <> 'label'" }),
    corrupt: (workspace) => corrupt({ workspace, set: 's', minFailing: 2, ...run }),
    eval: (workspace) => sweep({ workspace, set: 's', agents: ['oracle', 'noop'], ...run }),
    'import results': (workspace) => importing(workspace, 'a.csv'),
    'import features': (workspace) => importFeatures({ workspace, files: [join(inputs, 'sizes.csv')] }),
  };
  commit(source, {});
  const original = newPath();
  for (const step of Object.values(steps)) await step(original);
  const rows = await storedRows(original);
  for (const [kind, item] of oneOfEachKind(original, SEED))
    for (const losesCopy of [false, true]) {
      const workspace = copyWorkspace(original, newPath());
      const harm = draw(Object.keys(HARMS), SEED, (name) => `${kind} ${losesCopy} ${name}`);
      const follow = (command: string) =>
        steps[Object.keys(steps).find((name) => command.startsWith(`breakpoint ${name}`))](workspace);
      const round = `${kind}, ${harm}, ${losesCopy ? 'without' : 'with'} its copy`;
      await expect
        .soft(damageAndMend({ workspace, item, harm, losesCopy, rows, follow }), round)
        .resolves.toBeUndefined();
      rmSync(workspace, { recursive: true });
    }
});
