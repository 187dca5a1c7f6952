// A repository's virtual environment. It is built once and cached.
// If the cache is deleted, the environment is built again from its record.
import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { InputError } from '../../core/errors.js';
import { canonicalJson } from '../../core/hash.js';
import { withScratchFolder } from '../../core/scratch.js';
import { makeRealFolder, removeOutwardLinks } from '../../sandbox/folders.js';
import type { RecordBody, Repo } from '../../schema/subjects.js';
import { writeAtomically } from '../../store/atomic.js';
import { withLock } from '../../store/lock.js';
import { findRecord, publish } from '../../store/records.js';
import type { Workspace } from '../../store/workspace.js';
import { treeOf } from '../snapshot.js';
import { tagAsRelease } from '../sources/git.js';
import type { Tree } from '../tree.js';
import { installByDefault, type Plan } from './default-install.js';
import { listDistributions } from './distributions.js';
import { type Build, installRecorded, installWithLine } from './install.js';
import { Installer } from './installer.js';
import type { InstallContext } from './installer-sandbox.js';
import { findInterpreter, type Interpreter, minorOf } from './interpreter.js';
import { readLock } from './lock-file.js';
import { chooseInterpreter } from './python-version.js';
import type { Requirements } from './requirements.js';
import { type Candidate, searchEnvironments, type Trial } from './search.js';
import { type Imports, removeCodeUnderTest } from './site-packages.js';

export interface Environment extends Imports {
  /** Its folder in the cache. */
  folder: string;
  venv: string;
  /** The folder of files that the build generated. They are copied into each work tree. */
  generated: string;
  interpreter: Interpreter;
}

type EnvironmentRecord = RecordBody<'environment'>;
type TryTests<T> = (environment: Environment) => Promise<T>;
type Prepared<T> = { environment: Environment; trial?: T | undefined };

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

/** Where a repository's environment is built. */
interface Place extends InstallContext {
  repo: Repo;
  tree: Tree;
  folder: string;
}

/** Replaces the environment in the folder with a new one, which `install` fills. */
function assemble<T>(
  place: Place,
  interpreter: Interpreter,
  install: (build: Build) => Promise<T>,
): Promise<{ environment: Environment; record: EnvironmentRecord; installed: T }> {
  const { repo, tree, folder, signal } = place;
  return withScratchFolder(async (scratch) => {
    const environment = {
      folder,
      venv: join(folder, 'venv'),
      generated: join(folder, 'generated'),
      interpreter,
    };
    const site = sitePackagesOf(environment);
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    mkdirSync(folder, { recursive: true });

    const copy = join(scratch, 'build', 'repo');
    tree.writeTo(copy);
    const projects = tree.files().filter((path) => /(^|\/)(pyproject\.toml|setup\.py)$/.test(path));
    if (!tree.has('PKG-INFO')) await tagAsRelease(copy, repo.version ?? '0.1.0', projects, signal);
    const places = { venv: environment.venv, copy, scratch: makeRealFolder(scratch, 'sandbox') };
    const installer = new Installer({ ...place, ...places, interpreter });
    await installer.create(repo.settings.install !== null);
    const installed = await install({ repo, tree, installer, folder: copy, site });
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
    const record = { python_version: interpreter.version, installer: installer.name, frozen, notes: [] };
    return { environment: { ...environment, ...imports }, record, installed };
  });
}

async function buildRecorded(place: Place, record: EnvironmentRecord): Promise<Environment> {
  const given = place.repo.settings.python;
  const interpreter = await findInterpreter(
    given && existsSync(given) ? given : minorOf(record.python_version),
  );
  return (await assemble(place, interpreter, (build) => installRecorded(build, record))).environment;
}

async function buildPlanned(
  place: Place,
  plan: Plan,
): Promise<{ environment: Environment; project: Requirements; record: EnvironmentRecord }> {
  const { environment, record, installed } = await assemble(place, plan.interpreter, (build) =>
    installByDefault(build, plan),
  );
  const { project, added, local, notes } = installed;
  const choices = {
    ...(added.length > 0 && { added_packages: added }),
    ...(local.length > 0 && { local_packages: local }),
    ...(plan.lock && { lock_file: plan.lock.file }),
    ...(plan.date && { dependency_date: plan.date.day }),
  };
  return { environment, project, record: { ...record, ...choices, notes } };
}

/** Builds an environment that has no record yet. */
async function buildNew<T extends Trial>(
  place: Place,
  tryTests: TryTests<T> | undefined,
): Promise<Prepared<T> & { record: EnvironmentRecord }> {
  const { repo, tree, signal } = place;
  const interpreter = await chooseInterpreter(repo, tree);
  const line = repo.settings.install;
  if (line) return assemble(place, interpreter, (build) => installWithLine(build, line));
  if (!tryTests) return buildPlanned(place, { interpreter, lock: readLock(tree), missed: [] });
  let latest: (Candidate<T> & { environment: Environment }) | undefined;
  const attempt = async (plan: Plan): Promise<Candidate<T>> => {
    latest = undefined;
    const built = await buildPlanned(place, plan);
    latest = { ...built, trial: await tryTests(built.environment) };
    return latest;
  };
  const best = await searchEnvironments(repo, tree, interpreter, attempt, signal);
  // Each attempt replaces the one before it, because a virtual environment cannot be moved.
  return {
    ...best,
    environment: best === latest ? latest.environment : await buildRecorded(place, best.record),
  };
}

async function build<T extends Trial>(place: Place, tryTests: TryTests<T> | undefined): Promise<Prepared<T>> {
  const { workspace, repo, folder } = place;
  const known = findRecord(workspace, 'environment', repo.environment_id);
  const { environment, record, trial } = known
    ? { environment: await buildRecorded(place, known), record: known, trial: undefined }
    : await buildNew(place, tryTests);
  const stored = publish(workspace, 'environment', repo.environment_id, record);
  writeAtomically(
    join(folder, 'ready.json'),
    JSON.stringify({ ...environment, record: canonicalJson(stored) }),
  );
  return { environment, trial };
}

/**
 * Returns the environment, and builds it if needed. If it has no record yet, `tryTests` shows which packages and versions
 * the tests need, and the result has the run of the tests that decided.
 */
export async function prepareEnvironment<T extends Trial>(
  context: InstallContext,
  repo: Repo,
  tryTests?: TryTests<T>,
): Promise<Prepared<T>> {
  const { workspace, sandbox, signal } = context;
  if (repo.analysis_only) {
    throw new InputError(
      'This repository was added from a wheel, which has no tests. To run its tests, add it from a git URL or a folder.',
    );
  }
  const folder = join(realpathSync(workspace.root), 'cache', 'environments', repo.environment_id);
  const cached = (): Prepared<T> | undefined => {
    const environment = findBuilt(workspace, repo, folder);
    return environment && { environment };
  };
  const buildOnce = async (): Promise<Prepared<T>> =>
    cached() ?? build({ workspace, sandbox, signal, repo, tree: treeOf(workspace, repo), folder }, tryTests);
  return cached() ?? withLock(workspace, `environment-${repo.environment_id}`, buildOnce, signal);
}

export const ensureEnvironment = async (context: InstallContext, repo: Repo): Promise<Environment> =>
  (await prepareEnvironment(context, repo)).environment;
