// Adds the repository that a Breakpoint problem refers to.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '../../core/errors.js';
import { withoutWrittenSecrets } from '../../core/secrets.js';
import { shellWord } from '../../core/wording.js';
import { analyzeMissing } from '../../pipeline/analyze/analyze.js';
import { notify, type Stage } from '../../pipeline/stage.js';
import { addRepo } from '../../repos/add-repo.js';
import type { RepoRequest, RepoSettings } from '../../repos/request.js';
import { isExportedCopy, isRemote } from '../../repos/sources/fetch.js';
import { parseGitUrl } from '../../repos/sources/git.js';
import { isUnder, isWithin } from '../../sandbox/visible.js';
import { USUAL_TEST_COMMAND } from '../../schema/breakpoint-import.js';
import type { Repo } from '../../schema/subjects.js';
import type { TheirRepo } from './breakpoint-file.js';
import type { SetToImport } from './imported-set.js';
import { projectOf, type RepoMap } from './repo-map.js';

export interface RepoSources {
  /** The file of problems. */
  path: string;
  set: SetToImport;
  repos: RepoMap;
}

export const namesOf = ({ name, url, path }: TheirRepo): string[] => [
  name,
  url ?? '',
  projectOf(url ?? path ?? ''),
];

function settingsOf({ workbench: own, code_path, test_command }: TheirRepo): RepoSettings {
  // Breakpoint's usual command is replaced with our default, which runs the same pytest but allows faster test runs.
  const testCommand = test_command === USUAL_TEST_COMMAND ? undefined : (test_command ?? undefined);
  if (!own) return { testCommand, codePath: code_path ? [code_path] : undefined };
  return {
    testCommand,
    codePath: own.code_paths,
    python: own.python ?? undefined,
    include: own.include,
    install: own.install ?? undefined,
    baselineRuns: own.baseline_runs,
    testTimeout: own.test_timeout,
    memoryMb: own.memory_mb,
  };
}

/** A version, or an interpreter in one of the places where Python is installed. */
function isKnownPython(python: string): boolean {
  const places = ['/usr', '/opt', join(homedir(), '.pyenv'), join(homedir(), '.local/share/uv')];
  const isInstalled = !python.includes('/') || isWithin(places)(resolve(python));
  return isInstalled && /^(python|pypy)?[\d.]*$/.test(basename(python));
}

/**
 * Whether the folder was probably delivered with the file. A git checkout is more likely the user's own work. So is any
 * folder when the file was saved directly in the home folder or above it.
 */
function cameWithFile(folder: string, file: string): boolean {
  const beside = realpathSync(dirname(file));
  const isInHome = beside === '/' || isUnder(`${homedir()}/`, beside);
  return (
    isExportedCopy(folder) ||
    (!isInHome && isUnder(realpathSync(folder), beside) && !existsSync(join(folder, '.git')))
  );
}

function requestFor(theirs: TheirRepo, { path, set, repos }: RepoSources): RepoRequest {
  const mapped = repos.find(...namesOf(theirs));
  const places = theirs.path === null ? [] : [resolve(dirname(path), theirs.path), resolve(theirs.path)];
  const folder =
    places.find((place) => statSync(place, { throwIfNoEntry: false })?.isDirectory()) ??
    (theirs.workbench && set.copyOf(theirs.name));
  const remote = theirs.url !== null && isRemote(theirs.url) ? theirs.url : undefined;
  const source = folder ?? mapped?.source ?? remote;
  if (source === undefined) {
    throw new InputError(
      `The repository's folder was not found, and the file gives no URL for it. Give its location with: --repo ${shellWord(`${theirs.name}=FOLDER`)}`,
    );
  }
  const git = parseGitUrl(source);
  const given = Object.entries(mapped ?? {}).filter(([, value]) => value !== undefined);
  const settings = settingsOf(theirs);
  // The file may come from a stranger. It must not run a program of its choice outside the sandbox.
  if (mapped?.python === undefined && settings.python && !isKnownPython(settings.python)) {
    throw new InputError(
      `The file names the program ${settings.python} as its Python interpreter, and that program would run outside the sandbox. Put a version such as 3.12 in the file, or give "python" in a repos.toml with --from.`,
    );
  }
  // The file's install command has network access, so it must not run on a user's own folder without permission.
  const isUsersOwn = folder && !cameWithFile(folder, path);
  const hasImportedInstall = settings.install !== undefined && mapped?.install === undefined;
  if (isUsersOwn && hasImportedInstall && !mapped) {
    throw new InputError(
      `The file would run its own install line on your folder ${folder}. If you want that, pass --repo ${shellWord(`${theirs.name}=${folder}`)}. The line is: ${withoutWrittenSecrets(settings.install ?? '')}`,
    );
  }
  return {
    ...settings,
    ...(!(folder && isExportedCopy(folder)) && { include: undefined }),
    ...Object.fromEntries(given),
    hasImportedInstall,
    source: git && git.revision === undefined && theirs.commit ? `${source}@${theirs.commit}` : source,
    name: theirs.name,
    isGuest: mapped?.name === undefined,
  };
}

export async function addTheirRepo(stage: Stage, theirs: TheirRepo, where: RepoSources): Promise<Repo> {
  const { repo, notes } = await addRepo(stage.workspace, requestFor(theirs, where), () => {}, stage.signal);
  for (const note of notes) notify(stage, `${repo.name}: ${note}`);
  if (repo.has_imported_install)
    notify(stage, `${repo.name}: the file's install line is: ${repo.settings.install}`);
  if (theirs.commit && repo.commit && !repo.commit.startsWith(theirs.commit))
    notify(
      stage,
      `${repo.name} is at commit ${repo.commit.slice(0, 10)}, but its problems were made at commit ${theirs.commit.slice(0, 10)}.`,
    );
  const [failure] = await analyzeMissing(stage, [repo]);
  if (failure) throw new InputError(`The repository could not be analysed. ${failure.message}`);
  return repo;
}
