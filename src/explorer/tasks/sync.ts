import { withIndex } from '../../db/read.js';
import { syncIndex } from '../../db/sync.js';
import { Workspace } from '../../store/workspace.js';

/** Brings the index level with the records, and rebuilds one that cannot be opened, as any query would. */
export async function sync({ root, isDamaged }: { root: string; isDamaged: boolean }): Promise<void> {
  const workspace = new Workspace(root);
  if (isDamaged) await withIndex(workspace, async () => {});
  else await syncIndex(workspace);
}
