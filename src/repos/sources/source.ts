/** A source whose files are in a local folder. */
export interface Fetched {
  folder: string;
  /** The repository's name, unless the user gives one. */
  name: string;
  /** Safe to store and show: it holds no password. */
  origin: string;
  commit: string | null;
  /** The version to give to a build that reads it from git, because a snapshot has no git history. */
  version: string | null;
  analysisOnly: boolean;
  /** It is a package's archive or a copy in one of our exports, so git's ignore rules do not apply. */
  isWhole?: boolean;
  /** What the user should know about the download. */
  notes?: string[];
}
