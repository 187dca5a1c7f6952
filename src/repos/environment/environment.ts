// A repository's virtual environment. It is built once and cached.
// If the cache is deleted, the environment is built again from its record.
import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { InputError } from '../../core/errors.js';
import { canonicalJson } from '../../core/hash.js';
import { withScratchFolder } from '../../core/scratch.js';
import { makeRealFolder, removeOutwardLinks } from '../../sandbox/folders.js';
import type { Repo } from '../../schema/subjects.js';
import { writeAtomically } from '../../store/atomic.js';
import { withLock } from '../../store/lock.js';
import { findRecord, publish } from '../../store/records.js';
import type { Workspace } from '../../store/workspace.js';
import { treeOf } from '../snapshot.js';
import { tagAsRelease } from '../sources/git.js';
import { listDistributions } from './distributions.js';
import { installDetected, installFrozen } from './install.js';
import { Installer } from './installer.js';
import type { InstallContext } from './installer-sandbox.js';
import { findInterpreter, type Interpreter, minorOf } from './interpreter.js';
import { type Imports, removeCodeUnderTest } from './site-packages.js';

export interface Environment extends Imports {
  /** Its folder in the cache. */
  folder: string;
  venv: string;
  /** The folder of files that the build generated. They are copied into each work tree. */
  generated: string;
  interpreter: Interpreter;
}

export const sitePackagesOf = ({ venv, interpreter }: Pick<Environment, 'venv' | 'interpreter'>): string =>
  join(venv, 'lib', `python${minorOf(interpreter.version)}`, 'site-packages');

/**
 * Python runs this line at start-up, also in subprocesses. It replaces an editable install, and makes Python import
 * from the work tree of the current test run. The default path is for a subprocess that was started without environment
 * variables.
 */
const STARTUP_LINE =
  "import os, sys; d = os.path.join(os.environ.get('BREAKPOINT_SCRATCH', '/sandbox'), 'plugin'); os.path.isdir(d) and (sys.path.append(d), __import__('breakpoint_plugin.startup'))\n";

/** A virtual environment contains absolute paths. So it is built again if it was moved, or if its Python is gone. */
function findBuilt(workspace: Workspace, repo: Repo, folder: string): Environment | undefined {
  const marker = join(folder, 'ready.json');
  if (!existsSync(marker)) return undefined;
  const built = JSON.parse(readFileSync(marker, 'utf8')) as Environment & { record: string };
  // Two workers may build the same environment at once, but only one worker's package versions are recorded.
  const isRecorded =
    built.record === canonicalJson(findRecord(workspace, 'environment', repo.environment_id) ?? null);
  return isRecorded && built.folder === folder && existsSync(join(built.venv, 'bin', 'python'))
    ? built
    : undefined;
}

async function build(
  context: InstallContext,
  repo: Repo,
  folder: string,
  scratch: string,
): Promise<Environment> {
  const { workspace, signal } = context;
  const record = findRecord(workspace, 'environment', repo.environment_id);
  const given = repo.settings.python;
  const interpreter = await findInterpreter(
    record && !(given && existsSync(given)) ? minorOf(record.python_version) : given,
  );
  const environment = {
    folder,
    venv: join(folder, 'venv'),
    generated: join(folder, 'generated'),
    interpreter,
  };
  const site = sitePackagesOf(environment);
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  mkdirSync(folder, { recursive: true });

  const tree = treeOf(workspace, repo);
  const copy = join(scratch, 'build', 'repo');
  tree.writeTo(copy);
  if (!tree.has('PKG-INFO')) await tagAsRelease(copy, repo.version ?? '0.1.0', signal);
  const places = { venv: environment.venv, copy, scratch: makeRealFolder(scratch, 'sandbox') };
  const installer = new Installer({ ...context, ...places, repo, tree, interpreter });
  await installer.create(repo.settings.install !== null);
  const job = { repo, tree, installer, folder: copy, site };
  const notes = record ? await installFrozen(job, record.frozen).then(() => []) : await installDetected(job);
  // From here on, we read and write these folders outside the sandbox.
  // A build may have left symbolic links to other places, and we must not follow them.
  makeRealFolder(scratch, relative(scratch, copy));
  makeRealFolder(folder, relative(folder, site));
  removeOutwardLinks(site, [environment.venv, copy]);
  // An install line may have saved a password there, with "pip config --site".
  rmSync(join(environment.venv, 'pip.conf'), { force: true, recursive: true });
  const imports = removeCodeUnderTest(repo, tree, { site, build: copy, generated: environment.generated });
  writeFileSync(join(site, 'breakpoint_work_tree.pth'), STARTUP_LINE);

  const frozen = listDistributions(site)
    .filter(({ isLocal }) => !isLocal)
    .map(({ pinned }) => pinned)
    .sort();
  const stored = publish(workspace, 'environment', repo.environment_id, {
    python_version: interpreter.version,
    installer: installer.name,
    frozen,
    notes,
  });
  const built = { ...environment, ...imports };
  writeAtomically(join(folder, 'ready.json'), JSON.stringify({ ...built, record: canonicalJson(stored) }));
  return built;
}

export async function ensureEnvironment(context: InstallContext, repo: Repo): Promise<Environment> {
  const { workspace, signal } = context;
  if (repo.analysis_only) {
    throw new InputError(
      'This repository was added from a wheel, which has no tests. To run its tests, add it from a git URL or a folder.',
    );
  }
  const folder = join(realpathSync(workspace.root), 'cache', 'environments', repo.environment_id);
  const buildOnce = async (): Promise<Environment> =>
    findBuilt(workspace, repo, folder) ??
    withScratchFolder((scratch) => build(context, repo, folder, scratch));
  return (
    findBuilt(workspace, repo, folder) ??
    withLock(workspace, `environment-${repo.environment_id}`, buildOnce, signal)
  );
}
