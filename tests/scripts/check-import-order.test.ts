import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { newFolder } from '../support/folders.js';

test('upward, sideways and DuckDB imports are each reported', () => {
  const source = newFolder({
    'core/a.ts': "import { b } from '../db/b.js';",
    'db/b.ts': "import '@duckdb/node-api';\nexport * from '../core/a.js';",
    'store/c.ts': "await import('../sandbox/d.js');",
    'cli/e.ts': "import '@duckdb/node-api';",
  });
  const { status, stdout } = spawnSync(
    process.execPath,
    ['--import', 'tsx', 'scripts/check-import-order.ts', source],
    { encoding: 'utf8' },
  );
  expect(stdout.trim().split('\n').sort()).toEqual([
    'cli/e.ts: only db may open DuckDB',
    'core/a.ts: core may not import from db',
    'store/c.ts: store may not import from sandbox',
  ]);
  expect(status).toBe(1);
});
