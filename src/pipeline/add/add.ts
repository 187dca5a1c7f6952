import PQueue from 'p-queue';
import { InputError } from '../../core/errors.js';
import { startTask } from '../../core/progress.js';
import { withoutCredentials } from '../../core/wording.js';
import { addRepo } from '../../repos/add-repo.js';
import { readRepoList } from '../../repos/repo-list.js';
import type { RepoRequest, RepoSettings } from '../../repos/request.js';
import { foldersIn } from '../../repos/sources/fetch.js';
import { forRepo, notify, type RepoFailure, runStage, type StageOptions } from '../stage.js';

export interface AddOptions extends StageOptions, RepoSettings {
  /** Each is a folder, `URL[@rev]`, or `pypi:NAME==VERSION`. */
  sources?: string[] | undefined;
  /** A folder whose subfolders are repositories. */
  each?: string | undefined;
  /** A repos.toml file. Its settings override the settings given here. */
  from?: string | undefined;
}

export interface AddResult {
  repos: {
    repo: string;
    change: 'added' | 'updated' | 'unchanged';
    origin: string;
    snapshot: string;
    code_paths: string[];
    source_files: number;
    /** Files that git ignores or that may hold credentials. Use `include` to keep such a file. */
    left_out: { path: string; reason: 'credential' | 'ignored' }[];
  }[];
  failures: RepoFailure[];
}

function requestsOf(options: AddOptions): RepoRequest[] {
  const { sources = [], each, from } = options;
  const listed: RepoRequest[] = [
    ...[...sources, ...(each === undefined ? [] : foldersIn(each))].map((source) => ({ source })),
    ...(from === undefined ? [] : readRepoList(from)),
  ];
  if (listed.length === 0)
    throw new InputError(
      'There is nothing to add. Give a folder, a git URL or pypi:NAME==VERSION, or use --each or --from.',
    );
  if (listed.length > 1 && options.name !== undefined) {
    throw new InputError(
      `--name works for only one repository, but you gave ${listed.length}. Add them one by one, or name them in a repos.toml.`,
    );
  }
  return listed.map((request) => ({
    ...options,
    ...Object.fromEntries(Object.entries(request).filter(([, value]) => value !== undefined)),
    source: request.source,
  }));
}

export function add(options: AddOptions): Promise<AddResult> {
  return runStage(options, async (stage) => {
    const requests = requestsOf(options);
    const advance = startTask(stage.onEvent, 'Adding repositories', requests.length);
    const failures: RepoFailure[] = [];
    // Two sources in one command must not get the same name, because the second would replace the first.
    const claims = new Map<string, RepoRequest>();
    const addOne = async (request: RepoRequest): Promise<AddResult['repos'][number]> => {
      const claim = (name: string): void => {
        const holder = claims.get(name) ?? request;
        claims.set(name, holder);
        if (JSON.stringify(holder) === JSON.stringify(request)) return;
        throw new InputError(
          `${withoutCredentials(holder.source)} is also named "${name}". Add one of the two in a separate command, and give it another name with --name.`,
        );
      };
      const { repo, change, leftOut, notes } = await addRepo(stage.workspace, request, claim, stage.signal);
      for (const note of notes) notify(stage, `${repo.name}: ${note}`);
      const { name, origin, snapshot, code_paths } = repo;
      return {
        repo: name,
        change,
        origin,
        snapshot,
        code_paths,
        source_files: repo.source_files.length,
        left_out: leftOut,
      };
    };
    const queue = new PQueue({ concurrency: stage.jobs });
    const added = await queue.addAll(
      requests.map(
        (request) => () =>
          forRepo(stage, failures, withoutCredentials(request.source), () => addOne(request)).finally(() =>
            advance(),
          ),
      ),
    );
    return { repos: added.filter((repo) => repo !== undefined), failures };
  });
}
