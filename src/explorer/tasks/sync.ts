import { withIndex } from '../../db/read.js';
import { syncIndex } from '../../db/sync.js';
import { Workspace } from '../../store/workspace.js';

/** Brings the index up to date with the records. Like any query, it rebuilds an index that cannot be opened. */
export async function sync({ root, isDamaged }: { root: string; isDamaged: boolean }): Promise<void> {
  const workspace = new Workspace(root);
  if (isDamaged) await withIndex(workspace, async () => {});
  else await syncIndex(workspace);
}
