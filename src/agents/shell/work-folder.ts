// Keeps a tree in step with a folder on disk that an agent may change freely. Symbolic links are never followed.
import { lstatSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { codeOf, InputError } from '../../core/errors.js';
import type { Tree } from '../../repos/tree.js';
import { filesOf, walk } from '../../repos/walk.js';
import { makeRealFolder } from '../../sandbox/folders.js';

/** Limits on new files. Files beyond these limits are taken to be logs or build output, which a patch does not need. */
const NEW = { files: 1000, bytes: 2 ** 20 };
/** A file that changed this recently could change again under the same timestamp. */
const CLOCK_GRAIN_MS = 2000;

const rank = (path: string): number => Number(!/\.(py|ini|toml|cfg|pth)$/.test(path));

export class WorkFolder {
  /** The ctime of each file when it last matched the tree. We use ctime because a program cannot set it. */
  readonly #seen = new Map<string, number>();

  /** `tree` is what was written to the folder. `ours` lists the extra files that we put there. */
  constructor(
    private readonly folder: string,
    private tree: Tree,
    private readonly ours: ReadonlySet<string>,
  ) {}

  read(): Tree {
    const isThere = lstatSync(this.folder, { throwIfNoEntry: false })?.isDirectory();
    const paths = isThere ? this.#list() : [];
    const present = new Set(paths);
    let { tree } = this;
    for (const path of tree.files())
      if (!present.has(path) && !this.ours.has(path)) tree = tree.without(path);
    const added = paths.filter((path) => !tree.has(path)).sort((a, b) => rank(a) - rank(b));
    for (const path of [...paths.filter((known) => tree.has(known)), ...added.slice(0, NEW.files)]) {
      const { ctimeMs, size } = lstatSync(join(this.folder, path));
      const isKnown = tree.has(path);
      if (isKnown ? this.#seen.get(path) === ctimeMs : size > NEW.bytes || !tree.canAdd(path)) continue;
      const content = readFileSync(join(this.folder, path));
      if (!isKnown || !content.equals(tree.read(path))) tree = tree.with(path, content);
      if (Date.now() - ctimeMs > CLOCK_GRAIN_MS) this.#seen.set(path, ctimeMs);
    }
    this.tree = tree;
    return tree;
  }

  /** Writes the files that have changed in `tree` since it was read. */
  write(tree: Tree): void {
    for (const path of tree.changesSince(this.tree)) {
      try {
        makeRealFolder(dirname(this.folder), join(basename(this.folder), dirname(path)));
        const file = join(this.folder, path);
        if (!lstatSync(file, { throwIfNoEntry: false })?.isFile())
          rmSync(file, { recursive: true, force: true });
        writeFileSync(file, tree.read(path));
      } catch (error) {
        if (codeOf(error) !== 'EACCES') throw error;
        throw new InputError(`${path} cannot be written, since its permissions were changed.`);
      }
    }
    this.tree = tree;
  }

  #list(): string[] {
    return filesOf(walk(this.folder, { isIgnored: (path) => this.ours.has(path), kept: this.tree.files() }));
  }
}
