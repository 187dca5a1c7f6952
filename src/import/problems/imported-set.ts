// The set that is created from a file of problems. Importing the same problems again continues the same set.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { checkName } from '../../core/checks.js';
import { InputError } from '../../core/errors.js';
import { shortHash } from '../../core/hash.js';
import type { FrozenColumn } from '../../pipeline/select/frozen-columns.js';
import { freeze } from '../../pipeline/select/sets.js';
import { setId } from '../../schema/ids.js';
import type { Member } from '../../schema/set.js';
import type { RecordBody } from '../../schema/subjects.js';
import { withLock } from '../../store/lock.js';
import { folderName, reposFolders } from '../../store/outputs.js';
import { findRecord } from '../../store/records.js';
import { publishRevision, revisionsOf } from '../../store/revisions.js';
import type { Workspace } from '../../store/workspace.js';
import type { InputFile } from '../files/input-file.js';

export interface ImportedSet {
  format: string;
  /** For a bundle: the hash that stands for all of its files. */
  content_hash?: string;
  in_file: number;
  /** The number of problems in the set. */
  problems: number;
  /** The number of problems that this import added. */
  added: number;
  /** For tasks: how many patches were matched to the code exactly, approximately, in part, or not at all. */
  matches?: Record<string, number>;
  rejected: { line: number; problem: string; rejection: string }[];
  notes: string[];
}

export class SetToImport {
  readonly name: string;
  private readonly content: string;

  /** `content` is everything that determines the problems. With `mayRename`, a name that is taken gets a suffix. */
  constructor(
    private readonly workspace: Workspace,
    private readonly file: InputFile,
    content: unknown,
    { set = file.stem, mayRename = false }: { set?: string | undefined; mayRename?: boolean | undefined },
  ) {
    this.content = shortHash('imported_set', content);
    const holder = findRecord(workspace, 'set', setId(checkName(set, 'set')));
    const isTaken = holder !== undefined && holder.selection.content !== this.content;
    if (isTaken && !mayRename)
      throw new InputError(
        `${file.path}: the set "${set}" already exists and has different problems. Choose a new name with --set. Nothing was imported.`,
      );
    this.name = isTaken ? `${set}-${this.content.slice(0, 6)}` : set;
  }

  /** The copy of a repository that our export wrote next to the file. */
  copyOf(repo: string): string | undefined {
    const folders = reposFolders(this.file.stem).map((folder) =>
      join(dirname(this.file.path), folder, folderName(repo)),
    );
    return folders.find((folder) => existsSync(folder));
  }

  /** Stores the set, or returns false if it is already stored. A later import can still add problems, like a refill. */
  async freeze(
    holds: RecordBody<'set'>['holds'],
    members: Member[],
    frozen: FrozenColumn[] = [],
  ): Promise<boolean> {
    const { workspace, name, content, file } = this;
    if (findRecord(workspace, 'set', setId(name))?.selection.content === content) return false;
    const sql = `-- Imported from ${file.path.split(/[\\/]/).at(-1)}`;
    return freeze(workspace, [
      { name, holds, sql, seed: 0, selection: { content }, members, frozen, refill: undefined },
    ]);
  }
}

export function publishImport<K extends 'task_import' | 'breakpoint_import'>(
  workspace: Workspace,
  kind: K,
  body: Omit<RecordBody<K>, 'revision' | 'created_at'> & { set_name: string },
): Promise<void> {
  return withLock(workspace, 'names', () => {
    const current = revisionsOf(workspace, kind).find(({ set_name }) => set_name === body.set_name);
    publishRevision(workspace, kind, current, body);
  });
}
