/** How to treat a repository. What is left out is detected, or kept from when the name was last added. */
export interface RepoSettings {
  /** Its name in the workspace. Default: the folder's or the package's. */
  name?: string | undefined;
  /** Folders or files that hold its source, from its root. */
  codePath?: string[] | undefined;
  /** A version such as `3.10`, or an interpreter's path. Default: `python3`. */
  python?: string | undefined;
  /** A shell line that installs its dependencies, run in a copy with the environment active. */
  install?: string | undefined;
  /** A shell line that runs pytest. */
  testCommand?: string | undefined;
  /** Files or folders to keep, from its root, although git ignores them or they look like credentials. */
  include?: string[] | undefined;
  /** Names of variables that its install and tests are given. Their values are never stored. */
  env?: string[] | undefined;
  /** Runs of the untouched suite, which find flaky tests. Default 3. */
  baselineRuns?: number | undefined;
  /** Seconds allowed for one of those runs. Default 600. */
  testTimeout?: number | undefined;
  /** Memory allowed to each test process. Default 4096. */
  memoryMb?: number | undefined;
}

export interface RepoRequest extends RepoSettings {
  /** A folder, `URL[@rev]`, or `pypi:NAME==VERSION`. */
  source: string;
  /** It comes with a file of problems, so it must not replace the user's own repository of that name. */
  isGuest?: boolean | undefined;
  /** A file of problems gave `install`, and the user did not. */
  hasImportedInstall?: boolean | undefined;
}
