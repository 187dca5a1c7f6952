// Reads a repository's history once, and stores it.
import { existsSync } from 'node:fs';
import { groupBy } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { type OnEvent, startTask } from '../../core/progress.js';
import { withScratchFolder } from '../../core/scratch.js';
import { decodeSource } from '../../python/encoding.js';
import { locateFunction, readFunction } from '../../python/functions.js';
import { freeNames, moduleNames, withAllUsed } from '../../python/module-names.js';
import { type EarlierVersion, HISTORY_VERSION, historyId } from '../../schema/history.js';
import { functionId } from '../../schema/ids.js';
import type { Repo, Stored } from '../../schema/subjects.js';
import { putBlob } from '../../store/blobs.js';
import { findRecord, hasRecord, publish } from '../../store/records.js';
import type { Workspace } from '../../store/workspace.js';
import { UNPUBLISHED_ORIGIN } from '../origin.js';
import { versionNotesIn } from '../release-notes.js';
import { cloneGit, findCommit } from '../sources/git.js';
import { Tree } from '../tree.js';
import type { Sighting } from './bodies.js';
import { findCheckout, pastOfCheckout } from './commits.js';
import { followFunctions } from './follow.js';
import { GitReader } from './git-reader.js';
import type { Past } from './past.js';

export type History = Stored<'history'>;

interface Context {
  workspace: Workspace;
  signal: AbortSignal;
  onEvent: OnEvent;
}

const UNDATED =
  'The package index does not say when its releases were published, so the functions have no dates. "corrupt --method revert" still works. For dates, add the project by its git URL.';

function storedHistory(workspace: Workspace, { source_id }: Repo): History | undefined {
  let revision = 0;
  while (hasRecord(workspace, 'history', historyId(source_id, revision + 1))) revision++;
  return findRecord(workspace, 'history', historyId(source_id, revision));
}

async function versionAt(source: Buffer, at: Sighting): Promise<EarlierVersion> {
  const { module, definition } = await locateFunction(decodeSource(source), at);
  return {
    code: await readFunction(source, at),
    needs: withAllUsed(moduleNames(module), freeNames(definition.node, module.text)),
    notes: versionNotesIn(module.text),
  };
}

async function publishHistory(
  context: Context,
  repo: Repo,
  past: Past,
  basis: string,
  revision: number,
): Promise<History> {
  const { workspace, signal, onEvent } = context;
  const advance = startTask(onEvent, `${repo.name}: reading the history`, past.revisions.length);
  const tree = Tree.open(workspace, repo.snapshot);
  const { functions, steps, notes } = await followFunctions(past, tree, repo.source_files, () => {
    signal.throwIfAborted();
    advance();
  });
  const rows = functions.map((one) => ({
    ...one,
    function_id: functionId(repo.name, one.path, one.body.qualname, one.body.ordinal),
  }));
  const versions = new Map<Sighting, EarlierVersion>();
  for (const [file, sightings] of groupBy(
    rows.flatMap(({ earlier }) => earlier),
    (at) => at.file,
  )) {
    const source = (await past.read(file)) as Buffer;
    for (const at of sightings) versions.set(at, await versionAt(source, at));
  }
  const earlier = rows.map((row) => [row.function_id, row.earlier.map((at) => versions.get(at))]);
  const hasDates = past.revisions.some(
    ({ changed_on, first_released_on }) => changed_on ?? first_released_on,
  );
  return publish(workspace, 'history', historyId(repo.source_id, revision), {
    source_id: repo.source_id,
    version: HISTORY_VERSION,
    revision,
    basis,
    steps,
    notes: hasDates ? notes : [UNDATED],
    dates: rows,
    earlier: putBlob(workspace, JSON.stringify(Object.fromEntries(earlier))),
  });
}

async function readCheckout(
  context: Context,
  repo: Repo,
  folder: string,
  stored?: History,
): Promise<History | undefined> {
  const git = new GitReader(folder, context.signal);
  try {
    const checkout = await findCheckout(git, folder, repo.commit);
    if (!checkout || checkout.basis === stored?.basis) return stored;
    const past = await pastOfCheckout(git, checkout);
    return await publishHistory(context, repo, past, checkout.basis, (stored?.revision ?? 0) + 1);
  } finally {
    git.close();
  }
}

/**
 * Returns the stored history, or reads it. Undefined if the repository is a folder that git does not track. A checkout
 * that left some dates unknown is read again once it has more commits.
 */
export async function ensureHistory(context: Context, repo: Repo): Promise<History | undefined> {
  const { origin, commit } = repo;
  const { signal } = context;
  const stored = storedHistory(context.workspace, repo);
  if (stored && (stored.notes.length === 0 || !existsSync(origin))) return stored;
  if (origin === UNPUBLISHED_ORIGIN)
    throw new InputError(
      'This repository came in a bundle, which has no history. Add the project by its git URL.',
    );
  if (origin.startsWith('/')) {
    if (existsSync(origin)) return readCheckout(context, repo, origin, stored);
    throw new InputError(
      `The folder ${origin} is gone, so its history cannot be read. Put it back, or add the project again by its git URL.`,
    );
  }
  return withScratchFolder(async (scratch) => {
    const [, name, version] = /^pypi:(.+)==(.+)$/.exec(origin) ?? [];
    if (name && version) {
      const { pastOfPackage } = await import('./releases.js');
      return publishHistory(context, repo, await pastOfPackage(name, version, scratch, signal), '', 1);
    }
    const folder = await cloneGit(origin, scratch, signal, true);
    if (commit) await findCommit(folder, commit, signal);
    return readCheckout(context, repo, folder);
  });
}
