import { InfrastructureError, InputError } from '../../core/errors.js';
import { printable } from '../../core/printable.js';
import { unpack } from './archive.js';
import {
  downloadRelease,
  type ReleaseFile,
  type Search,
  SOURCE_ENDINGS,
  searchIndexes,
} from './package-index.js';
import { compareVersions, normalName, normalVersion } from './package-name.js';
import { type PipSettings, readPipSettings } from './pip-settings.js';
import type { Fetched } from './source.js';

const PINNED = /^pypi:\s*([a-z0-9][\w.-]*)\s*===?\s*([\w.!+-]+)\s*$/i;

/** Source distributions come first, then pure Python wheels, then other wheels. Each has its yanked files last. */
export function bestFirst(files: ReleaseFile[]): ReleaseFile[] {
  const kind = (file: ReleaseFile): number =>
    !file.isWheel ? 0 : file.filename.endsWith('-any.whl') ? 1 : 2;
  const yanked = (file: ReleaseFile): number => Number(file.yanked !== undefined);
  const format = (file: ReleaseFile): number =>
    SOURCE_ENDINGS.findIndex((ending) => file.filename.toLowerCase().endsWith(ending));
  return files.toSorted((a, b) => kind(a) - kind(b) || yanked(a) - yanked(b) || format(a) - format(b));
}

/** As in pip, 1.0 also matches 1.0+ours. We take such a file only if there is no plain 1.0, and then the highest. */
function filesOfVersion(files: ReleaseFile[], version: string): ReleaseFile[] {
  const wanted = normalVersion(version);
  const matching = files
    .map((file) => normalVersion(file.version))
    .filter((other) => other === wanted || other.startsWith(`${wanted}+`))
    .sort(new Intl.Collator('en', { numeric: true }).compare);
  const chosen = matching.includes(wanted) ? wanted : matching.at(-1);
  return files.filter((file) => normalVersion(file.version) === chosen);
}

function chooseRelease(name: string, version: string, { files, failures }: Search): ReleaseFile[] {
  const found = filesOfVersion(files, version);
  if (found.length > 0) return bestFirst(found);
  const versions = [...new Set(files.map((file) => file.version))].sort(compareVersions);
  const absence = files.length
    ? `${name} has no version ${version}. Use one that exists, such as ${versions.slice(-5).join(', ')}.`
    : `The package index has no project "${name}". Check its name, and pip's index-url.`;
  const causes = failures.map(({ message }) => message);
  // The release may be on the index that could not be reached, so we cannot say that it does not exist.
  if (failures.some((error) => error instanceof InfrastructureError))
    throw new InfrastructureError(causes.join('\n'));
  throw new InputError([...causes, absence].join('\n'));
}

/** The files of a release, best first. */
export async function findRelease(
  name: string,
  version: string,
  settings: PipSettings,
  signal?: AbortSignal,
): Promise<ReleaseFile[]> {
  return chooseRelease(name, version, await searchIndexes(name, settings, signal));
}

function notesOnChoice({ filename, yanked }: ReleaseFile, { failures }: Search): string[] {
  const reason = yanked ? `Their reason: ${printable(yanked).slice(0, 300)}` : 'They gave no reason';
  return [
    ...failures.map(({ message }) => `skipped one index, and took ${filename} from another. ${message}`),
    ...(yanked === undefined
      ? []
      : [`${filename} is yanked, which means that its authors withdrew it. ${reason}`]),
  ];
}

export async function fetchPypi(source: string, scratch: string, signal?: AbortSignal): Promise<Fetched> {
  const [, name, version] = PINNED.exec(source) ?? [];
  if (!name || !version)
    throw new InputError(
      `"${source}" does not give an exact version. Write pypi:NAME==VERSION, such as pypi:toolz==1.1.0.`,
    );
  const settings = readPipSettings();
  const search = await searchIndexes(name, settings, signal);
  const file = chooseRelease(name, version, search)[0] as ReleaseFile;
  return {
    folder: await unpack(file.filename, await downloadRelease(file, settings, signal), scratch),
    name: normalName(name),
    origin: `pypi:${normalName(name)}==${file.version}`,
    commit: null,
    version: file.version,
    analysisOnly: file.isWheel,
    isWhole: true,
    notes: notesOnChoice(file, search),
  };
}
