// Where a repository came from, as others may see it.
import { withoutCredentials } from '../core/wording.js';
import { parseGitUrl } from './sources/git.js';

/** The origin in a bundle of a repository that its author added from a folder. */
export const UNPUBLISHED_ORIGIN = 'a folder on another machine';

/** Null for a local folder, whose path says nothing to a reader and may be private. */
export function publicOrigin({ origin }: { origin: string }): string | null {
  const isRemote = origin.startsWith('pypi:') || /^(?!file:)\w/.test(parseGitUrl(origin)?.url ?? '');
  return isRemote ? withoutCredentials(origin) : null;
}

/** An origin without its version. */
export const projectIn = (origin: string): string => origin.replace(/==.*$|(\.git)?\/*$/, '');
