// The name under which a queue's store and workers keep this workspace's work apart from others'.
import { randomUUID } from 'node:crypto';
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { shortHash } from '../core/hash.js';
import { draftPath } from './atomic.js';
import type { Workspace } from './workspace.js';

const FILE = 'study-id';

export function studyId(workspace: Workspace): string {
  const path = workspace.path(FILE);
  if (!existsSync(path)) {
    const draft = draftPath(path);
    writeFileSync(draft, randomUUID(), { flush: true });
    try {
      // Unlike a rename, it fails where another command came first.
      linkSync(draft, path);
    } catch (error) {
      if (!existsSync(path)) throw error;
    } finally {
      rmSync(draft);
    }
  }
  return shortHash('study', readFileSync(path, 'utf8'));
}

/** After a removal, so that workers do not hand back what was removed. */
export const forgetStudyId = (workspace: Workspace): void => rmSync(workspace.path(FILE), { force: true });
