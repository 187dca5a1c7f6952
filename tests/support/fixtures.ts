// What is slow to make is made once for a whole run, and each test file takes a copy.
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { lock } from 'proper-lockfile';
import { canonicalJson, shortHash } from '../../src/core/hash.js';
import { add } from '../../src/index.js';
import { currentRepos } from '../../src/repos/catalog.js';
import { type Environment, ensureEnvironment } from '../../src/repos/environment/environment.js';
import type { RepoSettings } from '../../src/repos/request.js';
import { publish, readRecord } from '../../src/store/records.js';
import { Workspace } from '../../src/store/workspace.js';
import { type Files, newFolder, writeFiles } from './folders.js';
import { SANDBOX } from './sandbox.js';

export const fixturePath = (...parts: string[]): string => join(process.env.TEST_FIXTURES, ...parts);

/** The first worker to ask builds the folder, and the others wait for it. */
export async function builtOnce(name: string, build: (folder: string) => Promise<void>): Promise<string> {
  const folder = fixturePath(name);
  const release = await lock(folder, {
    realpath: false,
    stale: 120_000,
    retries: { retries: 3000, factor: 1, minTimeout: 100 },
  });
  try {
    if (existsSync(`${folder}.done`)) return folder;
    rmSync(folder, { recursive: true, force: true });
    await build(folder);
    writeFileSync(`${folder}.done`, '');
    return folder;
  } finally {
    await release();
  }
}

/** Makes `folder` the cache of an environment whose packages lie elsewhere. They are only ever read. */
function pointAt(folder: string, built: Environment & { record?: string }): void {
  mkdirSync(folder, { recursive: true });
  symlinkSync(built.venv, join(folder, 'venv'));
  writeFileSync(join(folder, 'ready.json'), JSON.stringify({ ...built, folder }));
}

/** The copy uses the original's virtual environments, which a plain copy would have to build again. */
export function copyWorkspace(from: string, to: string): string {
  cpSync(from, to, {
    recursive: true,
    preserveTimestamps: true,
    filter: (path) => basename(path) !== 'venv',
  });
  const environments = join(to, 'cache', 'environments');
  for (const id of existsSync(environments) ? readdirSync(environments) : [])
    pointAt(join(environments, id), JSON.parse(readFileSync(join(environments, id, 'ready.json'), 'utf8')));
  return to;
}

/** A real environment with pytest, for any repository that is not a package and has these needs. */
export async function sharedEnvironment({ python, install }: RepoSettings = {}) {
  const open = async (folder: string) => {
    const workspace = new Workspace(join(folder, 'workspace'));
    const [repo] = currentRepos(workspace);
    const environment = await ensureEnvironment({ workspace, sandbox: SANDBOX }, repo);
    return { environment, record: readRecord(workspace, 'environment', repo.environment_id) };
  };
  const built = await builtOnce(shortHash('environment', [python, install]), async (folder) => {
    const source = writeFiles(join(folder, 'project'), { 'placeholder.py': '' });
    await add({ workspace: join(folder, 'workspace'), sources: [source], python, install });
    await open(folder);
  });
  return open(built);
}

/** Adds a repository that needs only pytest, and lends it the shared environment. */
export async function addWithPytest(
  root: string,
  files: Files,
  folderName = 'project',
  settings: RepoSettings = {},
): Promise<void> {
  const { repos } = await add({
    workspace: root,
    sources: [newFolder(files, folderName)],
    baselineRuns: 1,
    ...settings,
  });
  const workspace = new Workspace(root);
  const { environment_id } = currentRepos(workspace).find(({ name }) => name === repos[0].repo);
  const { environment, record } = await sharedEnvironment();
  const stored = publish(workspace, 'environment', environment_id, record);
  pointAt(workspace.path('cache', 'environments', environment_id), {
    ...environment,
    record: canonicalJson(stored),
  });
}
