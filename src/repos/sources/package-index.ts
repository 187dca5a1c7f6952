// Finds and downloads a release's files through the simple repository API. `pip download` would run the
// package's build to read its metadata, and adding a repository must run none of its code.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { BreakpointError, InfrastructureError, InputError } from '../../core/errors.js';
import { download } from './download.js';
import { HASHES, type Link, linksIn, linkTo, PREFER_HTML } from './index-page.js';
import { normalName } from './package-name.js';
import type { PipSettings } from './pip-settings.js';

export interface ReleaseFile extends Link {
  version: string;
  isWheel: boolean;
}

/** The endings of source distributions that pip knows. If a release has several, we take the first in this list. */
export const SOURCE_ENDINGS = '.tar.gz .tgz .zip .tar.bz2 .tbz .tar.xz .txz .tar.lzma .tlz .tar'.split(' ');
const SOURCE_ENDING = SOURCE_ENDINGS.join('|').replaceAll('.', '\\.');
const ARCHIVE = new RegExp(`(${SOURCE_ENDING}|\\.whl)$`, 'i');

function linksOnDisk(path: string): Link[] {
  if (!existsSync(path)) return [];
  const files = statSync(path).isDirectory() ? readdirSync(path).map((name) => join(path, name)) : [path];
  const pages = files.filter((file) => (file === path ? !ARCHIVE.test(file) : /\.html?$/i.test(file)));
  // The pages come first, because their links also have hashes.
  return [
    ...pages.flatMap((page) => linksIn(readFileSync(page, 'utf8'), pathToFileURL(page).href)),
    ...files.map((file) => linkTo(pathToFileURL(file))),
  ];
}

/** `place` is a page, a folder or one archive. */
async function linksAt(
  place: string,
  settings: PipSettings,
  accept: string,
  signal?: AbortSignal,
): Promise<Link[]> {
  if (!/^https?:/i.test(place)) return linksOnDisk(place.startsWith('file:') ? fileURLToPath(place) : place);
  if (!URL.canParse(place)) throw new InputError("One of pip's index-url and find-links is not a valid URL.");
  const url = new URL(place);
  if (ARCHIVE.test(url.pathname)) return [linkTo(url)];
  const page = await download(url, settings, signal, accept);
  // A remote page may not point at local files.
  return page
    ? linksIn(page.content.toString(), page.url).filter((link) => /^https?:$/.test(link.url.protocol))
    : [];
}

function releasesIn(name: string, links: Link[]): ReleaseFile[] {
  const project = normalName(name).replaceAll('-', '[-_.]+');
  const pattern = new RegExp(`^${project}-(v?\\d[^/]*?)(?:(-[^-/]+){3,4}(\\.whl)|${SOURCE_ENDING})$`, 'i');
  return links.flatMap((link) => {
    const [, version, , wheel] = pattern.exec(link.filename) ?? [];
    if (!version) return [];
    // The name of a wheel has _ where its version has -.
    return { ...link, version: wheel ? version.replaceAll('_', '-') : version, isWheel: wheel !== undefined };
  });
}

export interface Search {
  files: ReleaseFile[];
  /** One error for each index that refused us or could not be reached. */
  failures: BreakpointError[];
}

/** Asks every index. As in pip, an index that fails does not hide the files that the others have. */
export async function searchIndexes(
  name: string,
  settings: PipSettings,
  signal?: AbortSignal,
  accept = PREFER_HTML,
): Promise<Search> {
  const pages = settings.indexes.map((index) => `${index.replace(/\/+$/, '')}/${normalName(name)}/`);
  const answers = await Promise.all(
    [...pages, ...settings.findLinks].map((place) =>
      linksAt(place, settings, accept, signal).catch((error: unknown) => {
        if (error instanceof BreakpointError) return error;
        throw error;
      }),
    ),
  );
  return {
    files: releasesIn(name, answers.filter((answer) => Array.isArray(answer)).flat()),
    failures: answers.filter((answer) => answer instanceof BreakpointError),
  };
}

/**
 * All the files of a project. Many private indexes answer 403 for a project that they do not have, so a refusal is
 * skipped. An index that cannot be reached is an error, because a history with gaps would give wrong dates.
 */
export async function listReleases(
  name: string,
  settings: PipSettings,
  signal?: AbortSignal,
  accept?: string,
): Promise<ReleaseFile[]> {
  const { files, failures } = await searchIndexes(name, settings, signal, accept);
  const failure = failures.find((error) => files.length === 0 || error instanceof InfrastructureError);
  if (failure) throw failure;
  return files;
}

async function contentOf(url: URL, settings: PipSettings, signal?: AbortSignal): Promise<Buffer | undefined> {
  if (url.protocol !== 'file:') return (await download(url, settings, signal))?.content;
  return existsSync(url) ? readFileSync(url) : undefined;
}

export async function downloadRelease(
  file: ReleaseFile,
  settings: PipSettings,
  signal?: AbortSignal,
): Promise<Buffer> {
  const content = await contentOf(file.url, settings, signal);
  if (!content)
    throw new InfrastructureError(
      `The index lists ${file.filename} but the file could not be downloaded. Try again later.`,
    );
  const [, algorithm, expected] = new RegExp(`[#&](${HASHES.join('|')})=(\\w+)`).exec(file.url.hash) ?? [];
  if (algorithm && createHash(algorithm).update(content).digest('hex') !== expected?.toLowerCase()) {
    throw new InfrastructureError(
      `${file.filename} does not match the hash that the index gives. Try again, or check the index.`,
    );
  }
  return content;
}
