// A repository's files: a stored snapshot plus edits held in memory. `writeTo` writes the files to a folder.
import {
  chmodSync,
  constants,
  copyFileSync,
  mkdirSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError } from '../core/errors.js';
import { compareText, hashBytes } from '../core/hash.js';
import type { FileEdit } from '../schema/fields.js';
import { type SnapshotEntry, snapshotSchema } from '../schema/repo.js';
import { blobPath, putBlob, readBlob } from '../store/blobs.js';
import type { Workspace } from '../store/workspace.js';

/** All unedited files get this modification time, so that bytecode compiled in one work tree is valid in the next. */
const SNAPSHOT_TIME = new Date('2020-01-01T00:00:00Z');

/** The blobs that were checked when they were first copied. A command writes the same files thousands of times. */
const checkedBlobs = new WeakMap<Workspace, Set<string>>();

export function putSnapshot(workspace: Workspace, entries: SnapshotEntry[]): string {
  const sorted = entries.toSorted((a, b) => compareText(a.path, b.path));
  return putBlob(
    workspace,
    JSON.stringify(sorted.map(({ path, type, content }) => ({ path, type, content }))),
  );
}

export class Tree {
  private constructor(
    private readonly workspace: Workspace,
    private readonly entries: ReadonlyMap<string, SnapshotEntry>,
    /** New content by path. */
    readonly edited: ReadonlyMap<string, Buffer>,
  ) {}

  static open(workspace: Workspace, snapshot: string): Tree {
    const entries = snapshotSchema.parse(JSON.parse(readBlob(workspace, snapshot).toString()));
    return new Tree(workspace, new Map(entries.map((entry) => [entry.path, entry])), new Map());
  }

  /** Changes a file, or adds one. */
  with(path: string, content: Buffer): Tree {
    const edited = new Map(this.edited).set(path, content);
    if (this.has(path)) return new Tree(this.workspace, this.entries, edited);
    if (!this.canAdd(path))
      throw new InputError(`${path} cannot be a file: a folder, link or file is in its way.`);
    const entries = new Map(this.entries).set(path, { path, type: 'file', content: hashBytes(content) });
    return new Tree(this.workspace, entries, edited);
  }

  without(...paths: string[]): Tree {
    const [entries, edited] = [new Map(this.entries), new Map(this.edited)];
    for (const path of paths) {
      entries.delete(path);
      edited.delete(path);
    }
    return new Tree(this.workspace, entries, edited);
  }

  /** Whether a new file at this path would stay inside the tree, without passing through a symbolic link. */
  canAdd(path: string): boolean {
    const names = path.split('/');
    const isPlain = (name: string): boolean =>
      !/^\.{0,2}$|\p{Cc}/u.test(name) && Buffer.byteLength(name) < 256;
    if (!names.every(isPlain) || path.length > 1000) return false;
    return [...this.entries.values()].every(
      (entry) =>
        !`${entry.path}/`.startsWith(`${path}/`) &&
        (entry.type === 'folder' || !path.startsWith(`${entry.path}/`)),
    );
  }

  /** Files that were changed, added or removed since `base`, which this tree was made from. Sorted. */
  changesSince(base: Tree): string[] {
    const changed = [...this.edited]
      .filter(([path, content]) => !base.has(path) || !content.equals(base.read(path)))
      .map(([path]) => path);
    const removed = this.entries === base.entries ? [] : base.files().filter((path) => !this.has(path));
    return [...changed, ...removed].sort(compareText);
  }

  withEdits(edits: readonly FileEdit[]): Tree {
    return edits.reduce<Tree>(
      (tree, edit) => tree.with(edit.path, readBlob(this.workspace, edit.content)),
      this,
    );
  }

  /** Stores the files that differ from `base`. An edit cannot remove a file. */
  editsSince(base: Tree): FileEdit[] {
    return this.changesSince(base)
      .filter((path) => this.has(path))
      .map((path) => ({ path, content: putBlob(this.workspace, this.read(path)) }));
  }

  /** Regular files: those of the snapshot, sorted, then any that were added. */
  files(): string[] {
    return [...this.entries.keys()].filter((path) => this.has(path));
  }

  emptyFolders(): string[] {
    return [...this.entries.values()].filter(({ type }) => type === 'folder').map(({ path }) => path);
  }

  pythonFiles(): string[] {
    return this.files().filter((path) => path.endsWith('.py'));
  }

  has(path: string): boolean {
    const type = this.entries.get(path)?.type;
    return type === 'file' || type === 'executable';
  }

  /** The hash of a file in the snapshot, before edits. */
  hashOf(path: string): string {
    const entry = this.entries.get(path);
    if (!entry || !this.has(path)) throw new InputError(`There is no file ${path}.`);
    return entry.content;
  }

  read(path: string): Buffer {
    return this.edited.get(path) ?? readBlob(this.workspace, this.hashOf(path), { orCopy: false });
  }

  /** A file's text, or '' if there is no such file. Use it for configuration files, which are UTF-8. */
  text(path: string): string {
    return this.has(path)
      ? this.read(path)
          .toString()
          .replace(/^\uFEFF/, '')
          .replaceAll('\r\n', '\n')
      : '';
  }

  /** Checks the files' hashes, so that a damaged file is reported before any work starts. */
  verify(paths = this.files()): void {
    for (const path of paths) this.read(path);
  }

  /**
   * With `hideEdits`, edited files get the same modification time as the other files.
   * Do not add cached bytecode to such a folder, because Python could use it in place of an edited file.
   */
  writeTo(folder: string, { hideEdits = false } = {}): void {
    const made = new Set<string>();
    const checked = checkedBlobs.get(this.workspace) ?? new Set<string>();
    checkedBlobs.set(this.workspace, checked);
    for (const { path, type, content } of this.entries.values()) {
      const target = join(folder, path);
      const parent = type === 'folder' ? target : dirname(target);
      if (!made.has(parent)) mkdirSync(parent, { recursive: true });
      made.add(parent);
      if (type === 'link') symlinkSync(readBlob(this.workspace, content).toString(), target);
      if (!this.has(path)) continue;
      const edit = this.edited.get(path);
      if (edit || !checked.has(content)) writeFileSync(target, this.read(path));
      else copyFileSync(blobPath(this.workspace, content), target, constants.COPYFILE_FICLONE);
      if (!edit) checked.add(content);
      chmodSync(target, type === 'executable' ? 0o755 : 0o644);
      if (!edit || hideEdits) utimesSync(target, SNAPSHOT_TIME, SNAPSHOT_TIME);
    }
  }
}
