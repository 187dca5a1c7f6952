import { mkdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { codeOf } from '../../core/errors.js';
import { draftPath } from '../atomic.js';
import type { SharedStore } from './shared-store.js';

function ifAbsent(error: unknown): undefined {
  if (codeOf(error) !== 'ENOENT') throw error;
}

export function openFolder(folder: string, { flush = true } = {}): SharedStore {
  return {
    address: folder,
    get: (key) => readFile(join(folder, key)).catch(ifAbsent),
    has: async (key) => (await stat(join(folder, key)).catch(ifAbsent)) !== undefined,
    async put(key, content) {
      const path = join(folder, key);
      const draft = draftPath(path);
      await mkdir(dirname(path), { recursive: true });
      try {
        await writeFile(draft, content, { flush });
        await rename(draft, path);
      } catch (error) {
        await rm(draft, { force: true });
        throw error;
      }
    },
  };
}
