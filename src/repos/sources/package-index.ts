// Finds and downloads a release's files through the simple repository API. `pip download` would run the
// package's build to read its metadata, and adding a repository must run none of its code.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { Parser } from 'htmlparser2';
import { InfrastructureError } from '../../core/errors.js';
import { download } from './download.js';
import { normalName } from './package-name.js';
import type { PipSettings } from './pip-settings.js';

export interface ReleaseFile {
  filename: string;
  version: string;
  isWheel: boolean;
  url: URL;
}

function linksIn(html: string, pageUrl: string): URL[] {
  const links: URL[] = [];
  const onopentag = (tag: string, { href }: Record<string, string>): void => {
    if (tag === 'a' && href && URL.canParse(href, pageUrl)) links.push(new URL(href, pageUrl));
  };
  new Parser({ onopentag }).end(html);
  return links;
}

async function linksAt(place: string, settings: PipSettings, signal?: AbortSignal): Promise<URL[]> {
  if (/^https?:/i.test(place)) {
    const page = await download(new URL(place), settings, signal);
    // A remote page may not point at local files.
    return page
      ? linksIn(page.content.toString(), page.url).filter((url) => /^https?:$/.test(url.protocol))
      : [];
  }
  const path = place.startsWith('file:') ? fileURLToPath(place) : place;
  if (!existsSync(path)) return [];
  const page = statSync(path).isDirectory() ? join(path, 'index.html') : path;
  if (existsSync(page)) return linksIn(readFileSync(page, 'utf8'), pathToFileURL(page).href);
  return readdirSync(path).map((name) => pathToFileURL(join(path, name)));
}

export function releaseNamed(name: string, filename: string): Omit<ReleaseFile, 'url'> | undefined {
  const project = normalName(name).replaceAll('-', '[-_.]+');
  const pattern = new RegExp(`^${project}-(\\d.*?)(?:(-[^-]+){3,4}(\\.whl)|\\.tar\\.gz|\\.tgz|\\.zip)$`, 'i');
  const [, version, , wheel] = pattern.exec(filename) ?? [];
  return version ? { filename, version, isWheel: wheel !== undefined } : undefined;
}

export async function listReleases(
  name: string,
  settings: PipSettings,
  signal?: AbortSignal,
): Promise<ReleaseFile[]> {
  const project = normalName(name);
  const pages = settings.indexes.map((index) => `${index.replace(/\/+$/, '')}/${project}/`);
  const links = await Promise.all(
    [...pages, ...settings.findLinks].map((place) => linksAt(place, settings, signal)),
  );
  return links.flat().flatMap((url) => {
    const release = releaseNamed(name, decodeURIComponent(url.pathname.split('/').at(-1) ?? ''));
    return release ? [{ ...release, url }] : [];
  });
}

export async function downloadRelease(
  file: ReleaseFile,
  settings: PipSettings,
  signal?: AbortSignal,
): Promise<Buffer> {
  const content =
    file.url.protocol === 'file:'
      ? readFileSync(fileURLToPath(file.url))
      : (await download(file.url, settings, signal))?.content;
  if (!content)
    throw new InfrastructureError(
      `The index lists ${file.filename} but the file could not be downloaded. Try again later.`,
    );
  const [, algorithm, expected] = /^#(md5|sha1|sha256|sha384|sha512)=(\w+)/.exec(file.url.hash) ?? [];
  if (algorithm && createHash(algorithm).update(content).digest('hex') !== expected?.toLowerCase()) {
    throw new InfrastructureError(
      `${file.filename} does not match the hash that the index gives. Try again, or check the index.`,
    );
  }
  return content;
}
