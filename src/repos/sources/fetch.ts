import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '../../core/errors.js';
import { EXPORT_MARKER } from '../../store/outputs.js';
import { WORKSPACE_MARKER } from '../../store/workspace.js';
import { describeCheckout, fetchGit, parseGitUrl } from './git.js';
import type { Fetched } from './source.js';

export function isRemote(source: string): boolean {
  return /^pypi:/i.test(source) || parseGitUrl(source) !== undefined;
}

function checkFolder(path: string): void {
  if (path.trim() === '' || !existsSync(path)) {
    throw new InputError(`There is no folder "${path}". Give a folder, a git URL, or pypi:NAME==VERSION.`);
  }
  if (!statSync(path).isDirectory()) {
    const next = path.endsWith('.toml')
      ? 'For a list of repositories, use --from.'
      : 'Give the folder that holds it.';
    throw new InputError(`${path} is a file, not a folder. ${next}`);
  }
}

/** An export keeps its repositories in NAME.repos/, or in the folder repos/ inside it. */
export const isExportedCopy = (folder: string): boolean =>
  /[./]repos$/.test(dirname(resolve(folder))) &&
  ['..', '../..'].some((above) => existsSync(join(folder, above, EXPORT_MARKER)));

/** Returns a local folder with the source's files. This is the user's own folder, or a download inside `scratch`. */
export async function fetchSource(source: string, scratch: string, signal?: AbortSignal): Promise<Fetched> {
  if (/^pypi:/i.test(source)) return (await import('./pypi.js')).fetchPypi(source, scratch, signal);
  const remote = parseGitUrl(source);
  if (remote) return fetchGit(remote, scratch, signal);
  checkFolder(source);
  const folder = resolve(source);
  const history = existsSync(join(folder, '.git'))
    ? await describeCheckout(folder)
    : { commit: null, version: null };
  return {
    folder,
    name: basename(folder),
    origin: folder,
    analysisOnly: false,
    isWhole: isExportedCopy(folder),
    ...history,
  };
}

/** The subfolders of `parent` to add as repositories, for --each. */
export function foldersIn(parent: string): string[] {
  checkFolder(parent);
  const folders = readdirSync(parent)
    .filter((name) => !name.startsWith('.') && name !== '__MACOSX')
    .sort()
    .map((name) => join(parent, name))
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isDirectory())
    .filter((path) => !existsSync(join(path, WORKSPACE_MARKER)) && !existsSync(join(path, 'pyvenv.cfg')));
  if (folders.length === 0)
    throw new InputError(`${parent} holds no folders. To add it as one repository, leave out --each.`);
  return folders;
}
