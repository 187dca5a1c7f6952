import { execSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { add, corrupt, select, sql } from '../../src/index.js';
import { suiteWithoutCopies } from '../../src/jobs/pooled-suite.js';
import { listRecords } from '../../src/store/records.js';
import { Workspace } from '../../src/store/workspace.js';
import { builtOnce, copyWorkspace, fixturePath } from './fixtures.js';
import { newPath, writeFiles } from './folders.js';
import { SANDBOX } from './sandbox.js';
import { SHOP } from './shop.js';

export const PRICES_FILE = 'src/shop/prices.py';
export const DISCOUNT = 'def discount(cents, percent):\n    return cents * (100 - percent) // 100\n';

async function build(workspace: string, checkout: string): Promise<void> {
  writeFiles(checkout, SHOP);
  // A real checkout holds its code many times over.
  const source = SHOP[PRICES_FILE];
  writeFiles(checkout, {
    'build/lib/shop/prices.py': source,
    'src/shop/__pycache__/prices.cpython-311.pyc': source,
  });
  symlinkSync(join(checkout, 'build/lib/shop/prices.py'), join(checkout, 'built.txt'));
  const commit =
    'git init -q && git add -A && git -c user.name=t -c user.email=t@example.com commit -qm Start';
  execSync(commit, { cwd: checkout });
  await add({ workspace, sources: [checkout], baselineRuns: 2 });
  await select({ workspace, set: 'both', sql: 'FROM functions' });
  await corrupt({ workspace, set: 'both', minFailing: 2 });
  await select({ workspace, set: 'one', sql: "FROM problems WHERE qualname = 'discount'" });
  // The search for copies of the code is kept with the environment, so no test file has to make it again.
  const store = new Workspace(workspace);
  await suiteWithoutCopies(
    { workspace: store, sandbox: SANDBOX, signal: new AbortController().signal },
    listRecords(store, 'candidate')[0],
  );
}

/** A workspace whose set `both` has the removals of `discount` and `total`, and whose set `one` has the first. */
export function shopSet(workspace = newPath()) {
  const checkout = fixturePath('shop', 'checkout', 'shop');
  return {
    workspace,
    checkout,
    rows: async (query: string, params = {}) => (await sql({ workspace, query, params })).rows,
    async make(): Promise<void> {
      const built = await builtOnce('shop', (folder) => build(join(folder, 'workspace'), checkout));
      copyWorkspace(join(built, 'workspace'), workspace);
    },
  };
}
