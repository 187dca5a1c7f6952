// The study id. A queue's store and workers use it to keep the work of different workspaces separate.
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
      // Unlike a rename, a link fails if another command has already created the file.
      linkSync(draft, path);
    } catch (error) {
      if (!existsSync(path)) throw error;
    } finally {
      rmSync(draft);
    }
  }
  return shortHash('study', readFileSync(path, 'utf8'));
}

/** Called after `remove`. With a new study id, workers cannot return saved results for the removed records. */
export const forgetStudyId = (workspace: Workspace): void => rmSync(workspace.path(FILE), { force: true });
