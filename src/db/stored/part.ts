import type { Column } from '../../core/columns.js';
import type { RecordKind, Stored } from '../../core/records.js';
import type { Workspace } from '../../store/workspace.js';

/** Rows by table. Fields that are no column are ignored. */
export type Rows = Record<string, object[]>;

/** How some kinds of record are held in the schema `stored`. */
export interface StoredPart<Kind extends RecordKind> {
  /** Column definitions by table. */
  tables: Record<string, string>;
  rowsOf: { [K in Kind]: (record: Stored<K>, workspace: Workspace) => Rows };
  /** What "current" means, stated once for the public views. */
  views: Record<string, string>;
}

export function columnDefinitions(columns: readonly Column[]): string {
  return columns.map(({ name, type }) => `"${name}" ${type}`).join(', ');
}

export function bulkTables(owner: string, layout: Record<string, readonly Column[]>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(layout).map(([name, columns]) => [name, `${owner} TEXT, ${columnDefinitions(columns)}`]),
  );
}
