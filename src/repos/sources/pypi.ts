import { InputError } from '../../core/errors.js';
import { unpack } from './archive.js';
import { downloadRelease, listReleases, type ReleaseFile } from './package-index.js';
import { normalName, normalVersion } from './package-name.js';
import { type PipSettings, readPipSettings } from './pip-settings.js';
import type { Fetched } from './source.js';

const PINNED = /^pypi:\s*([a-z0-9][\w.-]*)\s*==\s*([\w.!+-]+)\s*$/i;

/** The source distribution comes first, then pure Python wheels, then other wheels. */
export function bestFirst(files: ReleaseFile[]): ReleaseFile[] {
  const rank = (file: ReleaseFile): number =>
    !file.isWheel ? 0 : file.filename.endsWith('-any.whl') ? 1 : 2;
  return files.toSorted((a, b) => rank(a) - rank(b));
}

/** The files of a release, best first. */
export async function findRelease(
  name: string,
  version: string,
  settings: PipSettings,
  signal?: AbortSignal,
): Promise<ReleaseFile[]> {
  const releases = await listReleases(name, settings, signal);
  if (releases.length === 0)
    throw new InputError(`The package index has no project "${name}". Check its name, and pip's index-url.`);
  const files = releases.filter((file) => normalVersion(file.version) === normalVersion(version));
  if (files.length > 0) return bestFirst(files);
  const versions = [...new Set(releases.map((file) => file.version))].sort(
    new Intl.Collator('en', { numeric: true }).compare,
  );
  throw new InputError(
    `${name} has no version ${version}. Use one that exists, such as ${versions.slice(-5).join(', ')}.`,
  );
}

export async function fetchPypi(source: string, scratch: string, signal?: AbortSignal): Promise<Fetched> {
  const [, name, version] = PINNED.exec(source) ?? [];
  if (!name || !version)
    throw new InputError(
      `"${source}" does not give an exact version. Write pypi:NAME==VERSION, such as pypi:toolz==1.1.0.`,
    );
  const settings = readPipSettings();
  const file = (await findRelease(name, version, settings, signal))[0] as ReleaseFile;
  return {
    folder: await unpack(file.filename, await downloadRelease(file, settings, signal), scratch),
    name: normalName(name),
    origin: `pypi:${normalName(name)}==${file.version}`,
    commit: null,
    version: file.version,
    analysisOnly: file.isWheel,
    isWhole: true,
  };
}
