// A repository's content: a stored snapshot, with edits laid over it. Nothing is on disk until it is written.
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
import { z } from 'zod';
import { InputError } from '../core/errors.js';
import { compareText } from '../core/ids.js';
import { type FileEdit, hashSchema } from '../core/records.js';
import { blobPath, putBlob, readBlob } from '../store/blobs.js';
import type { Workspace } from '../store/workspace.js';

const entrySchema = z.object({
  path: z.string(),
  /** A link's content is its target. */
  type: z.enum(['file', 'executable', 'link', 'folder']),
  content: hashSchema,
});

export type Entry = z.infer<typeof entrySchema>;

/** Unedited files all get this time, so bytecode that was compiled in one work tree is valid in the next. */
const SNAPSHOT_TIME = new Date('2020-01-01T00:00:00Z');

export function putSnapshot(workspace: Workspace, entries: Entry[]): string {
  const sorted = entries.toSorted((a, b) => compareText(a.path, b.path));
  return putBlob(
    workspace,
    JSON.stringify(sorted.map(({ path, type, content }) => ({ path, type, content }))),
  );
}

export class Tree {
  private constructor(
    private readonly workspace: Workspace,
    private readonly entries: ReadonlyMap<string, Entry>,
    /** New content by path. */
    readonly edited: ReadonlyMap<string, Buffer>,
  ) {}

  static open(workspace: Workspace, snapshot: string): Tree {
    const entries = z.array(entrySchema).parse(JSON.parse(readBlob(workspace, snapshot).toString()));
    return new Tree(workspace, new Map(entries.map((entry) => [entry.path, entry])), new Map());
  }

  with(path: string, content: Buffer): Tree {
    return new Tree(this.workspace, this.entries, new Map(this.edited).set(path, content));
  }

  withEdits(edits: readonly FileEdit[]): Tree {
    return edits.reduce<Tree>(
      (tree, edit) => tree.with(edit.path, readBlob(this.workspace, edit.content)),
      this,
    );
  }

  /** Stores the files that differ from `base`. */
  editsSince(base: Tree): FileEdit[] {
    return [...this.edited]
      .filter(([path, content]) => !content.equals(base.read(path)))
      .sort(([a], [b]) => compareText(a, b))
      .map(([path, content]) => ({ path, content: putBlob(this.workspace, content) }));
  }

  /** Regular files, sorted. */
  files(): string[] {
    return [...this.entries.keys()].filter((path) => this.has(path));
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
    return this.edited.get(path) ?? readBlob(this.workspace, this.hashOf(path));
  }

  /** A file's text, or nothing where there is no such file. For configuration, whose encoding is UTF-8. */
  text(path: string): string {
    return this.has(path)
      ? this.read(path)
          .toString()
          .replace(/^\uFEFF/, '')
          .replaceAll('\r\n', '\n')
      : '';
  }

  writeTo(folder: string): void {
    const made = new Set<string>();
    for (const { path, type, content } of this.entries.values()) {
      const target = join(folder, path);
      const parent = type === 'folder' ? target : dirname(target);
      if (!made.has(parent)) mkdirSync(parent, { recursive: true });
      made.add(parent);
      if (type === 'link') symlinkSync(readBlob(this.workspace, content).toString(), target);
      if (!this.has(path)) continue;
      const edit = this.edited.get(path);
      if (edit) writeFileSync(target, edit);
      else copyFileSync(blobPath(this.workspace, content), target, constants.COPYFILE_FICLONE);
      chmodSync(target, type === 'executable' ? 0o755 : 0o644);
      if (!edit) utimesSync(target, SNAPSHOT_TIME, SNAPSHOT_TIME);
    }
  }
}
