// A package's past, from its releases on the index. The releases are only unpacked, and never built.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { hashBytes } from '../../core/hash.js';
import { PromiseCache } from '../../core/promise-cache.js';
import { unpack } from '../sources/archive.js';
import { downloadRelease, listReleases, type ReleaseFile } from '../sources/package-index.js';
import { compareVersions, isPreRelease, normalVersion } from '../sources/package-name.js';
import { readPipSettings } from '../sources/pip-settings.js';
import { bestFirst } from '../sources/pypi.js';
import { ReleaseHistory } from '../sources/release-history.js';
import { filesOf, walk } from '../walk.js';
import { changesBetween, dayOf, type FileIds, type Past, type Revision } from './past.js';

const MAX_RELEASES = 100;
const MAX_BYTES = 2 ** 30;
/** How many releases are downloaded before they are needed. */
const AHEAD = 3;

const TOO_MANY = `Only the latest ${MAX_RELEASES} releases are read, so a function that is older has no date.`;

/** The release itself, then the releases that led to it. A later fix to an old series is not one of them. */
function lineOf(own: ReleaseFile, all: ReleaseFile[], uploads: ReleaseHistory): ReleaseFile[] {
  const line = [own];
  for (const file of all.toSorted((a, b) => compareVersions(b.version, a.version))) {
    const { version } = file;
    const next = (line.at(-1) as ReleaseFile).version;
    const isLater = (uploads.timeOf(version) ?? Number.NaN) > (uploads.timeOf(next) ?? Number.NaN);
    if (
      compareVersions(version, next) < 0 &&
      !isLater &&
      !isPreRelease(version) &&
      !uploads.isYanked(version)
    )
      line.push(file);
  }
  return line;
}

function revisionOf(version: string, before: string | undefined, uploads: ReleaseHistory): Revision {
  const without = before === undefined ? undefined : uploads.timeOf(before);
  return {
    id: version,
    parents: before === undefined ? [] : [before],
    // The change may have been public from the day after the last release without it, or in an earlier pre-release.
    changed_on: dayOf(without && Math.min(without, uploads.firstSeen(version) ?? without)),
    first_released_on: dayOf(uploads.timeOf(version)),
  };
}

export async function pastOfPackage(
  name: string,
  version: string,
  scratch: string,
  signal: AbortSignal,
): Promise<Past> {
  const settings = readPipSettings();
  const [listed, uploads] = await Promise.all([
    listReleases(name, settings, signal),
    ReleaseHistory.of(name, signal),
  ]);
  const best = [...groupBy(listed, (file) => normalVersion(file.version)).values()].map(
    (files) => bestFirst(files)[0] as ReleaseFile,
  );
  const own = best.find((file) => normalVersion(file.version) === normalVersion(version));
  if (!own)
    throw new InputError(
      `The package index does not list ${name} ${version}, so its history cannot be read. Check pip's index-url.`,
    );
  const line = lineOf(own, best, uploads);
  const revisions = line.slice(0, MAX_RELEASES).map((file, at) => ({
    ...revisionOf(file.version, line[at + 1]?.version, uploads),
    cut: at === MAX_RELEASES - 1 && line[at + 1] ? TOO_MANY : undefined,
  }));

  let bytes = 0;
  const downloads = new PromiseCache<Buffer>(2 * AHEAD);
  const download = (file: ReleaseFile): Promise<Buffer> =>
    downloads.run(file.version, () => downloadRelease(file, settings, signal));

  async function unpacked(version: string): Promise<FileIds | undefined> {
    if (bytes > MAX_BYTES) return undefined;
    const at = line.findIndex((file) => file.version === version);
    const file = line[at] as ReleaseFile;
    const [archive] = line.slice(at, Math.min(at + AHEAD, MAX_RELEASES)).map(download);
    const content = await (archive as Promise<Buffer>);
    bytes += content.length;
    const place = mkdtempSync(join(scratch, 'release-'));
    try {
      const folder = await unpack(file.filename, content, place);
      const paths = filesOf(walk(folder)).filter((path) => path.endsWith('.py'));
      const keep = (path: string): [string, string] => {
        const source = readFileSync(join(folder, path));
        const id = hashBytes(source);
        writeFileSync(join(scratch, id), source);
        return [path, id];
      };
      return new Map(paths.map(keep));
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    } finally {
      rmSync(place, { recursive: true, force: true });
    }
  }

  const trees = new PromiseCache<FileIds | undefined>(MAX_RELEASES);
  const files = (version: string): Promise<FileIds | undefined> =>
    trees.run(version, () => unpacked(version));
  return {
    revisions,
    heads: [own.version],
    prefix: '',
    files,
    async changes(revision, parent) {
      const [after, before] = [await files(revision), await files(parent)];
      return before && after && changesBetween(before, after);
    },
    read: async (id) => readFileSync(join(scratch, id)),
  };
}
