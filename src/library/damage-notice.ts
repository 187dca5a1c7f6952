// Every function of the library warns about damaged data, so that no result looks complete when it is not.
import type { StageOptions } from '../pipeline/stage.js';
import { notedItems } from '../store/damage.js';
import { Workspace } from '../store/workspace.js';

/** Sends the warning to `onEvent`, and adds it to the `notices` of the result. */
export async function withDamageNotice(options: StageOptions, work: Promise<unknown>): Promise<unknown> {
  const [outcome] = await Promise.allSettled([work]);
  const workspace = new Workspace(options.workspace, { isChecked: false });
  const message =
    notedItems(workspace).length > 0 && (await import('../store/health.js')).damageWarning(workspace);
  if (!message) return work;
  options.onEvent?.({ type: 'notice', message });
  const result = (outcome.status === 'fulfilled' && outcome.value) as
    | { notices?: { kind: string }[] }
    | false;
  if (!result || result.constructor !== Object || result.notices?.some(({ kind }) => kind === 'damage'))
    return work;
  return { ...result, notices: [{ kind: 'damage', message }, ...(result.notices ?? [])] };
}
