import { mkdirSync } from 'node:fs';
import { measureBaseline } from '../../src/pytest/baseline.js';
import type { Suite } from '../../src/pytest/suite.js';
import { addRepo } from '../../src/repos/add-repo.js';
import { type Environment, ensureEnvironment } from '../../src/repos/environment/environment.js';
import type { RepoSettings } from '../../src/repos/request.js';
import { Tree } from '../../src/repos/tree.js';
import type { Sandbox } from '../../src/sandbox/sandbox.js';
import type { Repo } from '../../src/schema/subjects.js';
import { Workspace } from '../../src/store/workspace.js';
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

const environments = new Map<string, Promise<Environment>>();

/** Building a real environment takes seconds, so repositories with the same needs share one. */
async function sharedEnvironment({ python, install }: RepoSettings): Promise<Environment> {
  const key = JSON.stringify([python, install]);
  if (!environments.has(key)) {
    environments.set(
      key,
      addFiles({ 'placeholder.py': '' }, { python, install }).then(({ workspace, repo }) =>
        ensureEnvironment({ workspace, sandbox: SANDBOX }, repo),
      ),
    );
  }
  const folder = newPath('environment');
  mkdirSync(folder);
  return { ...((await environments.get(key)) as Environment), folder };
}

export async function suiteOf(
  files: Files,
  options: RepoSettings & { sandbox?: Sandbox; ownEnvironment?: boolean } = {},
): Promise<Suite> {
  const { workspace, repo } = await addFiles(files, { baselineRuns: 1, ...options });
  const { sandbox = SANDBOX } = options;
  const environment = await (options.ownEnvironment
    ? ensureEnvironment({ workspace, sandbox }, repo)
    : sharedEnvironment(options));
  const host = { workspace, repo, environment, sandbox };
  const tree = Tree.open(workspace, repo.snapshot);
  return { ...host, tree, baseline: { ...(await measureBaseline(host, tree)), id: repo.environment_id } };
}

/** The names of the tests at these positions, without their file. */
export const namesAt = (suite: Suite, positions: number[]): string[] =>
  positions.map((position) => suite.baseline.tests[position].id.replace(/^.*?::/, ''));

export const statusesOf = (suite: Suite): Record<string, string> =>
  Object.fromEntries(suite.baseline.tests.map(({ id, status }) => [id.replace(/^.*?::/, ''), status]));
