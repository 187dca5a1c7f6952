import { InputError } from '../core/errors.js';
import { contentId } from '../core/ids.js';
import type { Stored } from '../core/records.js';
import { shellWord } from '../core/wording.js';
import { findRecord, listRecords } from '../store/records.js';
import type { Workspace } from '../store/workspace.js';

export const setId = (name: string): string => contentId('set', name);

export function namedSet(workspace: Workspace, name: string): Stored<'set'> {
  const set = findRecord(workspace, 'set', setId(name));
  if (set) return set;
  const known = listRecords(workspace, 'set')
    .map((other) => other.name)
    .sort();
  const others = known.length ? `Use one of: ${known.join(', ')}. Or make it` : 'Make it';
  throw new InputError(
    `There is no set "${name}" in ${workspace.root}. ${others} with: breakpoint select ${shellWord(name)} --sql QUERY`,
  );
}
