import { corrupt, type ExportOptions, exportSet, select } from '../../src/index.js';
import { builtOnce, copyWorkspace } from './fixtures.js';
import { newPath } from './folders.js';
import { shopSet } from './shop-set.js';

async function build(workspace: string): Promise<void> {
  await shopSet(workspace).make();
  await select({
    workspace,
    set: 'mixed',
    sql: "FROM functions WHERE qualname IN ('discount', 'total')",
  });
  for (const recipe of [
    { minFailing: 3 },
    { minFailing: 2, multi: 2 },
    { method: 'mutate', holdOut: 0.5 },
  ] as const)
    await corrupt({ workspace, set: 'mixed', ...recipe });
}

/** A workspace whose set `mixed` has removals, a pair of them, and mutants with held-out tests. */
export function exportedShop() {
  const shop = shopSet();
  const { workspace } = shop;
  return {
    ...shop,
    async make(): Promise<void> {
      copyWorkspace(await builtOnce('mixed-shop', build), workspace);
    },
    async exported(format: ExportOptions['format'], options: Partial<ExportOptions> = {}): Promise<string> {
      const { out = newPath('out') } = options;
      await exportSet({ workspace, set: 'mixed', format, ...options, out });
      return out;
    },
  };
}
