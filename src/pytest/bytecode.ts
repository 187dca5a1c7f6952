// Compiling the source and rewriting the tests' assertions is a large share of a short run. Bytecode from
// one run of the untouched tree is kept and laid into later trees, except for each file that is edited.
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

export function layBytecode(kept: string, tree: Tree, folder: string): void {
  copyBytecode(kept, folder, (source) => tree.has(source) && !tree.edited.has(source), tree);
}

export function keepBytecode(kept: string, tree: Tree, folder: string): void {
  if (tree.edited.size > 0 || existsSync(kept)) return;
  const draft = draftPath(kept);
  try {
    copyBytecode(folder, draft, (source) => tree.has(source), tree);
    if (existsSync(draft)) renameSync(draft, kept);
  } catch (error) {
    // Another run may have got there first.
    if (!existsSync(kept)) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}
