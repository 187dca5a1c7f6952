// Reads the versions in a project's lock file.
import { groupBy } from '../../core/collections.js';
import { normalName } from '../sources/package-name.js';
import { type ProjectFiles, readToml, stringsIn, type TomlTable, tableAt } from './pyproject.js';

const LOCK_FILES = ['uv.lock', 'pylock.toml', 'poetry.lock', 'pdm.lock', 'Pipfile.lock'];

export interface Lock {
  file: string;
  /** For each package, the constraints that give its locked version. */
  pins: Map<string, string[]>;
}

function pipenvEntries(text: string): TomlTable[] | undefined {
  try {
    const lock: unknown = JSON.parse(text);
    return Object.entries({ ...tableAt(lock, 'develop'), ...tableAt(lock, 'default') }).map(
      ([name, entry]) => ({ name, version: String(tableAt(entry).version).replace(/^==/, '') }),
    );
  } catch {
    return undefined;
  }
}

/** Returns undefined if the file is damaged. */
function entriesOf(files: ProjectFiles, file: string): TomlTable[] | undefined {
  if (file === 'Pipfile.lock') return pipenvEntries(files.text(file));
  const lock = readToml(files, file);
  const entries = lock?.package ?? lock?.packages;
  return lock && (Array.isArray(entries) ? entries.map((entry) => tableAt(entry)) : []);
}

export const damagedLocks = (files: ProjectFiles): string[] =>
  LOCK_FILES.filter((file) => files.has(file) && !entriesOf(files, file));

function isFromIndex(entry: TomlTable): boolean {
  const source = tableAt(entry, 'source');
  if (['vcs', 'directory', 'archive', 'git', 'path', 'url'].some((key) => key in entry)) return false;
  return !entry.source || 'registry' in source || source.type === 'legacy';
}

/** A lock may hold several versions of a package, each for other versions of Python or other systems. */
function markerOf(entry: TomlTable): string {
  const given = entry['resolution-markers'] ?? entry.marker ?? entry.markers;
  return stringsIn(typeof given === 'string' ? [given] : Object.values(tableAt(given)))
    .filter((marker) => !/\b(extras?|dependency_groups)\b/.test(marker))
    .map((marker) => `(${marker})`)
    .join(' or ');
}

export function readLock(files: ProjectFiles): Lock | undefined {
  for (const file of LOCK_FILES.filter((path) => files.has(path))) {
    const entries = (entriesOf(files, file) ?? []).filter(
      (entry) => isFromIndex(entry) && /^\w[\w.-]* \d[\w.!+-]*$/.test(`${entry.name} ${entry.version}`),
    );
    const pins = new Map<string, string[]>();
    for (const [name, same] of groupBy(entries, (entry) => normalName(String(entry.name)))) {
      const isSingle = new Set(same.map(({ version }) => version)).size === 1;
      const forked = same.filter(markerOf).map((entry) => `${name}==${entry.version}; ${markerOf(entry)}`);
      pins.set(name, isSingle ? [`${name}==${same[0]?.version}`] : [...new Set(forked)]);
    }
    // The engine needs pytest 7 or later, and that needs a newer pluggy than an old lock has.
    if (pins.get('pytest')?.every((pin) => /==[0-6]\./.test(pin)))
      for (const name of ['pytest', 'pluggy']) pins.delete(name);
    if (pins.size > 0) return { file, pins };
  }
  return undefined;
}
