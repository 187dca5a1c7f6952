// Compiling the source and rewriting the tests' assertions takes much of the time of a short run. So we keep the
// bytecode from one run of the original tree, and copy it into later trees for every file that is not edited.
import { copyFileSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import type { Tree } from '../repos/tree.js';
import { draftPath } from '../store/atomic.js';

function copyBytecode(from: string, to: string, isWanted: (source: string) => boolean, tree: Tree): void {
  const folders = new Set(tree.pythonFiles().map((path) => posix.dirname(path)));
  for (const folder of folders) {
    const cache = join(folder, '__pycache__');
    if (!existsSync(join(from, cache))) continue;
    for (const entry of readdirSync(join(from, cache), { withFileTypes: true })) {
      const source = posix.join(folder, `${entry.name.split('.')[0]}.py`);
      if (!entry.isFile() || !isWanted(source)) continue;
      mkdirSync(dirname(join(to, cache, entry.name)), { recursive: true });
      copyFileSync(join(from, cache, entry.name), join(to, cache, entry.name));
    }
  }
}

export function restoreBytecode(kept: string, tree: Tree, folder: string): void {
  copyBytecode(kept, folder, (source) => tree.has(source) && !tree.edited.has(source), tree);
}

export function keepBytecode(kept: string, tree: Tree, folder: string): void {
  if (tree.edited.size > 0 || existsSync(kept)) return;
  const draft = draftPath(kept);
  try {
    copyBytecode(folder, draft, (source) => tree.has(source), tree);
    if (existsSync(draft)) renameSync(draft, kept);
  } catch (error) {
    // Another run may have stored the bytecode first.
    if (!existsSync(kept)) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}
