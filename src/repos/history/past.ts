// What git and a package index have in common: revisions of a project, each with its files and its parents.

export interface Revision {
  id: string;
  /** The revisions that this one was made from. The first is the main one. */
  parents: string[];
  /** The dates for a body that is in this revision, and in none of its parents. */
  changed_on: string | null;
  first_released_on: string | null;
  /** Set if the revisions before this one cannot be read. It tells the user why. */
  cut?: string | undefined;
}

/** The id of each Python file's content, by its path. */
export type FileIds = Map<string, string>;

/** For each Python file that differs, the ids of its contents. A file that is absent has none. */
export type Changes = Map<string, { before: string | undefined; after: string | undefined }>;

export interface Past {
  /** Each revision comes before its parents. */
  revisions: Revision[];
  /** The revisions that the snapshot may have been taken from, the most likely first. */
  heads: string[];
  /** The snapshot's folder among the paths. It is empty, or ends with a slash. */
  prefix: string;
  /** The files under `prefix`. Undefined if the revision cannot be read. */
  files(revision: string): Promise<FileIds | undefined>;
  /** The changes in all folders, because code may have moved into `prefix`. Undefined if they cannot be read. */
  changes(revision: string, parent: string): Promise<Changes | undefined>;
  /** Undefined if the content is not there, as in a partial clone. */
  read(id: string): Promise<Buffer | undefined>;
}

export const dayOf = (time: number | undefined): string | null =>
  time === undefined || Number.isNaN(time) ? null : new Date(time).toISOString().slice(0, 10);

export function changesBetween(before: FileIds, after: FileIds): Changes {
  const paths = [...new Set([...before.keys(), ...after.keys()])];
  return new Map(
    paths
      .filter((path) => before.get(path) !== after.get(path))
      .map((path) => [path, { before: before.get(path), after: after.get(path) }]),
  );
}
