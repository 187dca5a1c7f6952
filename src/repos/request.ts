/** The settings of a repository. A missing setting is detected, or is kept from the last `add` with the same name. */
export interface RepoSettings {
  /** Its name in the workspace. Default: the folder's or the package's. */
  name?: string | undefined;
  /** Folders or files that hold the source code, relative to the repository's root. */
  codePath?: string[] | undefined;
  /** A version such as `3.10`, or an interpreter's path. Default: `python3`. */
  python?: string | undefined;
  /** A shell line that installs the dependencies. It runs in a copy of the repository, with the environment active. */
  install?: string | undefined;
  /** A shell line that runs pytest. */
  testCommand?: string | undefined;
  /**
   * Files or folders to keep even if git ignores them or they look like credentials, relative to the repository's root.
   */
  include?: string[] | undefined;
  /** The names of variables to pass to the install and the tests. Their values are never stored. */
  env?: string[] | undefined;
  /** How many times the unchanged test suite runs, to find flaky tests. Default 3. */
  baselineRuns?: number | undefined;
  /** Seconds allowed for one baseline run. Default 600. */
  testTimeout?: number | undefined;
  /** Memory allowed for each test process, in MB. Default 4096. */
  memoryMb?: number | undefined;
}

export interface RepoRequest extends RepoSettings {
  /** A folder, `URL[@rev]`, or `pypi:NAME==VERSION`. */
  source: string;
  /** The repository came with a file of problems, so it must not replace the user's own repository of the same name. */
  isGuest?: boolean | undefined;
  /** The `install` line came from a file of problems, not from the user. */
  hasImportedInstall?: boolean | undefined;
}
