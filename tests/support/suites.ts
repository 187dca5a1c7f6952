import { measureBaseline } from '../../src/pytest/baseline.js';
import type { Suite } from '../../src/pytest/suite.js';
import { addRepo } from '../../src/repos/add-repo.js';
import { ensureEnvironment } from '../../src/repos/environment/environment.js';
import type { RepoSettings } from '../../src/repos/request.js';
import { Tree } from '../../src/repos/tree.js';
import type { Sandbox } from '../../src/sandbox/sandbox.js';
import type { Repo } from '../../src/schema/subjects.js';
import { Workspace } from '../../src/store/workspace.js';
import { sharedEnvironment } from './fixtures.js';
import { type Files, newFolder, newPath } from './folders.js';
import { SANDBOX } from './sandbox.js';

export async function addFiles(
  files: Files,
  settings: RepoSettings = {},
): Promise<{ workspace: Workspace; repo: Repo }> {
  const workspace = new Workspace(newPath());
  const { repo } = await addRepo(
    workspace,
    { source: newFolder(files), ...settings },
    () => {},
    new AbortController().signal,
  );
  return { workspace, repo };
}

export async function suiteOf(
  files: Files,
  options: RepoSettings & { sandbox?: Sandbox; ownEnvironment?: boolean } = {},
): Promise<Suite> {
  const { workspace, repo } = await addFiles(files, { baselineRuns: 1, ...options });
  const { sandbox = SANDBOX } = options;
  const environment = await (options.ownEnvironment
    ? ensureEnvironment({ workspace, sandbox }, repo)
    : sharedEnvironment(options).then(({ environment }) => ({
        ...environment,
        folder: newFolder({}, 'environment'),
      })));
  const host = { workspace, repo, environment, sandbox };
  const tree = Tree.open(workspace, repo.snapshot);
  return { ...host, tree, baseline: { ...(await measureBaseline(host, tree)), id: repo.environment_id } };
}

/** The names of the tests at these positions, without their file. */
export const namesAt = (suite: Suite, positions: number[]): string[] =>
  positions.map((position) => suite.baseline.tests[position].id.replace(/^.*?::/, ''));

export const statusesOf = (suite: Suite): Record<string, string> =>
  Object.fromEntries(suite.baseline.tests.map(({ id, status }) => [id.replace(/^.*?::/, ''), status]));
