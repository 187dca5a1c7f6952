import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { checkName, checkWhole } from '../core/checks.js';
import { InputError } from '../core/errors.js';
import { withScratchFolder } from '../core/scratch.js';
import { checkedNames } from '../core/secrets.js';
import { environmentId, repoId, sourceId } from '../schema/ids.js';
import type { Repo } from '../schema/subjects.js';
import { withLock } from '../store/lock.js';
import { publish } from '../store/records.js';
import type { Workspace } from '../store/workspace.js';
import { currentRepos } from './catalog.js';
import { checkIncluded, contentsOf, type LeftOut, listFolder, notesOn } from './contents/list-folder.js';
import { missingFiles, missingTests } from './contents/missing.js';
import { findLayout } from './layout.js';
import type { RepoRequest } from './request.js';
import { storeSnapshot } from './snapshot.js';
import { fetchSource } from './sources/fetch.js';
import type { Fetched } from './sources/source.js';
import { checkNoSecret } from './variables.js';
import { filesOf } from './walk.js';

export interface Added {
  repo: Repo;
  change: 'added' | 'updated' | 'unchanged';
  leftOut: LeftOut[];
  notes: string[];
}

/** An empty string resets a setting to its default. */
function settingsOf(
  request: RepoRequest,
  folder: string,
  kept: Repo['settings'] | undefined,
): Repo['settings'] {
  const python = request.python?.includes('/') ? resolve(request.python) : request.python;
  const install = (request.install ?? kept?.install) || null;
  const test_command = (request.testCommand ?? kept?.test_command) || null;
  checkNoSecret(install, '--install');
  checkNoSecret(test_command, '--test-command');
  const include = checkIncluded(folder, request.include ?? kept?.include ?? []);
  const variables = checkedNames((request.env ?? kept?.variables)?.filter(Boolean));
  return {
    python: (python ?? kept?.python) || null,
    install,
    test_command,
    // An empty list is left out, since the environment's id is a hash of these settings.
    ...(include.length > 0 && { include }),
    ...(variables.length > 0 && { variables }),
    baseline_runs: checkWhole(request.baselineRuns, '--baseline-runs') ?? kept?.baseline_runs ?? 3,
    test_timeout: checkWhole(request.testTimeout, '--test-timeout') ?? kept?.test_timeout ?? 600,
    memory_mb: checkWhole(request.memoryMb, '--memory-mb', 64) ?? kept?.memory_mb ?? 4096,
  };
}

/** Two projects may have folders with the same name. One must not replace the other unless the user asks for that. */
function checkSameProject(previous: Repo, fetched: Fetched): void {
  const project = (origin: string): string => origin.replace(/==.*$|(\.git)?\/*$/, '');
  const wasMoved = previous.origin.startsWith('/') && !existsSync(previous.origin);
  if (wasMoved || project(previous.origin) === project(fetched.origin)) return;
  throw new InputError(
    `The name "${previous.name}" belongs to ${previous.origin}. Choose a different name for ${fetched.origin} with --name, or pass --name ${previous.name} to replace the existing repository.`,
  );
}

async function addFetched(
  workspace: Workspace,
  request: RepoRequest,
  fetched: Fetched,
  name: string,
): Promise<Added> {
  const findPrevious = (): Repo | undefined => currentRepos(workspace).find((repo) => repo.name === name);
  const before = findPrevious();
  const settings = settingsOf(request, fetched.folder, request.isGuest ? undefined : before?.settings);
  const codePath = (request.codePath ?? before?.given_code_paths ?? []).filter(Boolean);

  const listing = await listFolder(fetched.folder, settings.include ?? [], fetched.isWhole ?? false);
  const { leftOut } = listing;
  const paths = filesOf(listing).filter((path) => path.endsWith('.py'));
  const text = (path: string): string => readFileSync(join(fetched.folder, path), 'latin1');
  const contents = contentsOf(fetched.folder, listing);
  const notes = [...(fetched.notes ?? []), ...notesOn(listing), ...missingFiles(contents)];
  if (paths.length === 0 && notes.length > 0)
    throw new InputError(`${fetched.origin} has no Python files to add.\n${notes.join('\n')}`);
  const layout = findLayout({ paths, text }, fetched.origin, codePath);
  const snapshot = storeSnapshot(workspace, fetched.folder, listing);

  if (request.isGuest && before) {
    if (before.snapshot === snapshot) return { repo: before, change: 'unchanged', leftOut, notes: [] };
    return addFetched(workspace, request, fetched, `${name}@${snapshot.slice(0, 7)}`);
  }

  const noTests = !fetched.analysisOnly && missingTests(contents, { ...fetched, name });
  if (noTests) notes.push(`its ${noTests}`);
  if (fetched.analysisOnly)
    notes.push(
      'this release has no source distribution, so its wheel was added. You can analyze it, but you cannot run its tests',
    );
  if (layout.source_files.includes('__init__.py')) {
    notes.push(
      'this folder is itself a Python package, so imports that use its name will not resolve. Add its parent folder instead, and name the package with --code-path',
    );
  }
  const source_id = sourceId({ name, snapshot, ...layout });
  const environment_id = environmentId(source_id, settings);
  return withLock(workspace, 'names', (): Added => {
    const previous = findPrevious();
    const isImported =
      request.install === undefined ? previous?.has_imported_install : request.hasImportedInstall;
    if (previous?.environment_id === environment_id && (isImported || !previous.has_imported_install))
      return { repo: previous, change: 'unchanged', leftOut, notes };
    if (previous && request.name === undefined) checkSameProject(previous, fetched);
    const revision = (previous?.revision ?? 0) + 1;
    const repo = publish(workspace, 'repo', repoId(environment_id, revision), {
      name,
      revision,
      origin: fetched.origin,
      commit: fetched.commit,
      version: fetched.version,
      snapshot,
      withheld: listing.withheld.filter((path) => !layout.source_files.includes(path)),
      source_id,
      environment_id,
      ...layout,
      given_code_paths: codePath,
      analysis_only: fetched.analysisOnly,
      ...(isImported && { has_imported_install: true }),
      settings,
    });
    return { repo, change: previous ? 'updated' : 'added', leftOut, notes };
  });
}

/**
 * Takes a snapshot of one source, without running any of its code.
 * `claim` can throw to reject the repository's name before anything is stored.
 */
export function addRepo(
  workspace: Workspace,
  request: RepoRequest,
  claim: (name: string) => void,
  signal: AbortSignal,
): Promise<Added> {
  signal.throwIfAborted();
  return withScratchFolder(async (scratch) => {
    const fetched = await fetchSource(request.source, scratch, signal);
    const name = checkName(request.name ?? fetched.name, 'repository');
    claim(name);
    return addFetched(workspace, request, fetched, name);
  });
}
