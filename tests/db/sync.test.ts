import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { add, analyze, sql } from '../../src/index.js';
import { newFolder, newPath } from '../support/folders.js';

async function addOne(workspace: string, name: string): Promise<void> {
  await add({ workspace, sources: [newFolder({ 'code.py': `def ${name}(): return 1\n` }, name)] });
  await analyze({ workspace });
}

const names = async (workspace: string) =>
  (await sql({ workspace, query: 'SELECT qualname FROM functions ORDER BY 1' })).rows.map(
    (row) => row.qualname,
  );
const databaseOf = (workspace: string) => join(workspace, 'breakpoint.duckdb');

test('a deleted, damaged or outdated database is rebuilt from the records', async () => {
  const workspace = newPath();
  await addOne(workspace, 'one');
  const old = newPath('old.duckdb');
  copyFileSync(databaseOf(workspace), old);
  await addOne(workspace, 'two');
  for (const harm of [
    rmSync,
    (path: string) => writeFileSync(path, 'junk'),
    (path: string) => copyFileSync(old, path),
  ]) {
    harm(databaseOf(workspace));
    expect(await names(workspace)).toEqual(['one', 'two']);
  }
});

test('a query with nothing new leaves the database alone', async () => {
  const workspace = newPath();
  await addOne(workspace, 'one');
  const { ino } = statSync(databaseOf(workspace));
  await names(workspace);
  expect(statSync(databaseOf(workspace)).ino).toBe(ino);
  expect(readdirSync(join(workspace, 'inbox'))).toEqual([]);
});

test('a workspace can move, to a path that looks like a pattern too', async () => {
  const workspace = newPath();
  await addOne(workspace, 'one');
  const moved = newPath("it's [a] repo=x *");
  renameSync(workspace, moved);
  rmSync(databaseOf(moved));
  await addOne(moved, 'two');
  expect(await names(moved)).toEqual(['one', 'two']);
});

test.each(['READ_ONLY', 'READ_WRITE'])(
  'a notebook that holds the database %s blocks nobody',
  async (mode) => {
    const workspace = newPath();
    await addOne(workspace, 'one');
    const hold = `const { DuckDBInstance } = await import('@duckdb/node-api');
    globalThis.held = await DuckDBInstance.create(process.argv[1], { access_mode: '${mode}' });
    console.log('open'); setTimeout(() => {}, 60000);`;
    const notebook = spawn(process.execPath, ['--input-type=module', '-e', hold, databaseOf(workspace)]);
    onTestFinished(() => void notebook.kill());
    await once(notebook.stdout, 'data');
    expect(await names(workspace)).toEqual(['one']);
    await addOne(workspace, 'two');
    expect(await names(workspace)).toEqual(['one', 'two']);
  },
);
