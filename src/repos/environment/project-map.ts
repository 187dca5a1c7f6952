// Uses an installed project to find where each importable name is in the tree. Only the build shows this, because a
// package's name can differ from its folder's name, and the code paths may cover only part of the project.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, posix, relative } from 'node:path';
import { groupBy } from '../../core/collections.js';
import { hashBytes } from '../../core/hash.js';
import type { Tree } from '../tree.js';
import { listDistributions } from './distributions.js';

export interface ProjectMap {
  /** Folders of the tree that an editable install put on sys.path. */
  roots: string[];
  /** For each importable name, its folder or file in the tree. */
  places: Record<string, string>;
}

/** The small files in site-packages that point at the build's copy of the tree. */
export function editableHooks(site: string, build: string): { name: string; text: string }[] {
  return readdirSync(site)
    .filter((name) => /\.(pth|py|egg-link)$/.test(name) && statSync(join(site, name)).isFile())
    .map((name) => ({ name, text: readFileSync(join(site, name), 'utf8') }))
    .filter(({ text }) => text.includes(build));
}

/** The place in the tree that holds most of these installed files, byte for byte. */
function placeOfCopy(tree: Tree, site: string, top: string, files: string[]): string | undefined {
  const byContent = groupBy(tree.pythonFiles(), (path) => tree.hashOf(path));
  const votes = files.flatMap((file) => {
    const rest = file.slice(top.length);
    const same = byContent.get(hashBytes(readFileSync(join(site, file)))) ?? [];
    return same
      .filter((path) => `/${path}`.endsWith(rest))
      .map((path) => path.slice(0, Math.max(0, path.length - rest.length)));
  });
  const weight = ([place, same]: [string, string[]]): number =>
    2 * same.length + Number(posix.basename(place) === top);
  return [...groupBy(votes, String)].sort((a, b) => weight(b) - weight(a))[0]?.[0];
}

export function mapProject(tree: Tree, site: string, build: string): ProjectMap {
  const inTree = (path: string): string[] =>
    path === build || path.startsWith(`${build}/`) ? [relative(build, path)] : [];
  const hooks = editableHooks(site, build);
  const roots = hooks
    .filter(({ name }) => name.endsWith('.pth'))
    .flatMap(({ text }) => text.split('\n').flatMap((line) => inTree(line.trim())));
  const places: ProjectMap['places'] = {};
  // setuptools writes {'name': 'path'}. The `editables` package writes map_module('name', 'path').
  for (const { text } of hooks.filter(({ name }) => name.endsWith('.py'))) {
    for (const [, name = '', path = ''] of text.matchAll(/'([\w.]+)'[:,] '([^']+)'/g)) {
      for (const place of inTree(path.replace(/\/__init__\.py$/, '')))
        places[name] = tree.has(`${place}.py`) ? `${place}.py` : place;
    }
  }
  const copied = listDistributions(site)
    .flatMap(({ isLocal, files }) => (isLocal ? files() : []))
    .filter((file) => file.endsWith('.py') && !file.startsWith('..'));
  for (const [top, files] of groupBy(copied, (file) => file.split('/')[0] ?? '')) {
    const place = placeOfCopy(tree, site, top, files);
    if (place !== undefined) places[top.replace(/\.py$/, '')] = place;
  }
  return { roots, places };
}
