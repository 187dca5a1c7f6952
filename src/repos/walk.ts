// Lists the files of a folder that belong in its snapshot.
import {
  accessSync,
  constants,
  type Dirent,
  existsSync,
  lstatSync,
  readdirSync,
  realpathSync,
} from 'node:fs';
import { dirname, join, posix, relative } from 'node:path';
import { InputError, messageOf } from '../core/errors.js';
import { WORKSPACE_MARKER } from '../store/workspace.js';
import { ancestors } from './test-files.js';

const MAX_FILES = 200_000;
const MAX_TOTAL_BYTES = 2 * 2 ** 30;
const MAX_FILE_BYTES = 100 * 2 ** 20;

/** Version control, caches and editors' backups. */
const NEVER =
  /^(\.(git|hg|svn|tox|nox|eggs|venv|hypothesis|ipynb_checkpoints|DS_Store|coverage)|\.\w+_cache|__pycache__|__pypackages__|__MACOSX|node_modules|site-packages|.*\.egg-info|.*\.py[co]|.*\.py\.(orig|bak)|.*\.py~|\._.*)$/;
/** Folders of build output. They are kept if they are packages, as in the `pip` and `build` projects. */
const OUTPUT = /^(_?build|dist|htmlcov|venv)$/;
export const PROJECT_FILES = ['pyproject.toml', 'setup.py', 'setup.cfg'];
const FOREIGN_MARKERS = ['pyvenv.cfg', 'conda-meta', WORKSPACE_MARKER];

export interface Listed {
  path: string;
  type: 'file' | 'executable' | 'link' | 'folder';
  /** Where a link points, from the link's own folder. */
  target?: string;
}

export interface Listing {
  entries: Listed[];
  /** Files that were left out unexpectedly, each with the reason. */
  skipped: string[];
}

export const isFile = ({ type }: Listed): boolean => type === 'file' || type === 'executable';

export const filesOf = ({ entries }: Listing): string[] => entries.filter(isFile).map(({ path }) => path);

function isLeftOut(root: string, path: string, entry: Dirent): boolean {
  if (NEVER.test(entry.name)) return true;
  if (!entry.isDirectory()) return false;
  const folder = join(root, path);
  if (FOREIGN_MARKERS.some((marker) => existsSync(join(folder, marker)))) return true;
  if (!OUTPUT.test(entry.name) || existsSync(join(folder, '__init__.py'))) return false;
  const besideProject = [...PROJECT_FILES, 'conf.py'].some((name) => existsSync(join(dirname(folder), name)));
  return path === entry.name || besideProject;
}

/** The relative target of a symbolic link. Throws if the link points outside the repository. */
function linkTarget(root: string, path: string): string {
  const real = realpathSync(join(root, path));
  if (real !== root && !real.startsWith(`${root}/`)) throw new Error('it links out of the repository');
  return relative(dirname(join(root, path)), real) || '.';
}

export interface WalkOptions {
  /** Returns true for additional files and folders to leave out. */
  isIgnored?: (path: string, isFolder: boolean) => boolean;
  /** Files and folders that are listed although their names would leave them out. */
  kept?: Iterable<string>;
  /** Returns true to keep a file or folder that its name would leave out. */
  isFixture?: (path: string) => boolean;
}

export function walk(folder: string, { isIgnored, kept = [], isFixture }: WalkOptions = {}): Listing {
  const root = realpathSync(folder);
  const named = new Set(kept);
  const leadsToKept = new Set([...named].flatMap(ancestors));
  const listing: Listing = { entries: [], skipped: [] };
  let bytes = 0;

  const visitFile = (path: string): void => {
    const { size, mode } = lstatSync(join(root, path));
    if (size > MAX_FILE_BYTES) throw new Error('it is larger than the limit of 100 MB');
    accessSync(join(root, path), constants.R_OK);
    bytes += size;
    listing.entries.push({ path, type: mode & 0o100 ? 'executable' : 'file' });
  };
  /** `isParentOut`: the folder is left out, and we enter it only to reach something that is kept. */
  const visitFolder = (parent: string, isParentOut: boolean): void => {
    const children = readdirSync(join(root, parent), { withFileTypes: true });
    if (children.length === 0 && parent) listing.entries.push({ path: parent, type: 'folder' });
    for (const entry of children) {
      const path = posix.join(parent, entry.name);
      const isOut = !named.has(path) && (isParentOut || (isLeftOut(root, path, entry) && !isFixture?.(path)));
      if ((isOut && !leadsToKept.has(path)) || isIgnored?.(path, entry.isDirectory())) continue;
      try {
        if (entry.isSymbolicLink())
          listing.entries.push({ path, type: 'link', target: linkTarget(root, path) });
        else if (entry.isDirectory()) visitFolder(path, isOut);
        else if (entry.isFile()) visitFile(path);
      } catch (error) {
        if (error instanceof InputError) throw error;
        listing.skipped.push(`${path}: ${messageOf(error)}`);
      }
      if (listing.entries.length > MAX_FILES || bytes > MAX_TOTAL_BYTES) {
        throw new InputError(
          `${folder} is larger than the limit of 200,000 files or 2 GB. Add a single repository, or use --each if the folder contains several repositories.`,
        );
      }
    }
  };
  visitFolder('', false);
  return listing;
}
