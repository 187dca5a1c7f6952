import { readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { withDatabase } from '../../src/db/connection.js';
import { rowsOf } from '../../src/db/read.js';
import { newPath } from '../support/folders.js';

test('each reader of a database spills to a folder of its own, which it removes', async () => {
  const path = newPath('index.duckdb');
  await withDatabase(path, {}, async () => {});
  const spill = () =>
    withDatabase(path, { access_mode: 'READ_ONLY', memory_limit: '10MB', threads: '1' }, async (index) => {
      await index.run('CREATE TEMP TABLE big AS FROM range(2000000)');
      return (await rowsOf<{ path: string }>(index, 'FROM duckdb_temporary_files()')).map((file) =>
        dirname(file.path),
      )[0];
    });
  const [first, second] = await Promise.all([spill(), spill()]);
  expect(first).not.toBe(second);
  expect([dirname(first), readdirSync(dirname(path))]).toEqual([dirname(path), ['index.duckdb']]);
});
