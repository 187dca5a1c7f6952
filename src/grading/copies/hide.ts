// A copy of the code that a problem removes or changes would reveal the answer. This file finds such copies and hides
// them.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { hashBytes } from '../../core/hash.js';
import { PromiseCache } from '../../core/promise-cache.js';
import { confinementOf } from '../../pytest/session.js';
import { runWholeSuite, type Suite } from '../../pytest/suite.js';
import { minorOf } from '../../repos/environment/interpreter.js';
import type { Tree } from '../../repos/tree.js';
import { hiddenIn, isWithin, readableIn, realPaths, SYSTEM } from '../../sandbox/visible.js';
import type { Target } from '../../schema/fields.js';
import { writeAtomically } from '../../store/atomic.js';
import { Fingerprints, keyOf } from './fingerprints.js';
import { ARCHIVE, type Copy, listFiles, searchFiles, searchTree } from './search.js';

/** Increase this when a change makes the search find different copies, so that stored results are not reused. */
const SEARCH_VERSION = 1;
const TRIES = 2;
const MOST_TRIED_ALONE = 8;

const fingerprinted = new PromiseCache<Fingerprints>(4);
const listed = new PromiseCache<string[]>(16);
const searched = new PromiseCache<Copy[]>(1000);
const checked = new PromiseCache<boolean>(1000);

/** `suite.tree` must be the original. */
const fingerprintsOf = ({ repo, tree }: Suite): Promise<Fingerprints> =>
  fingerprinted.run(repo.source_id, () => Fingerprints.of(repo, tree));

const stamped = (path: string): string => `${path} ${statSync(path, { throwIfNoEntry: false })?.mtimeMs}`;

/** The search reads hundreds of megabytes, so its result is cached until the files change. */
function copiesUnder(suite: Suite, folders: string[], wanted: 'python' | 'all'): Promise<Copy[]> {
  const { environment } = suite;
  return searched.run(JSON.stringify([environment.folder, folders]), async () => {
    const hidden = hiddenIn({
      readOnly: folders,
      hidden: confinementOf({ ...suite, hidden: [] }, '').hidden,
    });
    const paths = await listed.run(JSON.stringify([folders, hidden]), async () =>
      listFiles(folders, hidden, wanted),
    );
    const kept = join(
      environment.folder,
      'copies',
      hashBytes([SEARCH_VERSION, ...paths.map(stamped)].join('\n')),
    );
    if (existsSync(kept)) return JSON.parse(readFileSync(kept, 'utf8')) as Copy[];
    const copies = await searchFiles(await fingerprintsOf(suite), paths);
    writeAtomically(kept, JSON.stringify(copies));
    return copies;
  });
}

export const holding = (copies: Copy[], targets: Target[]): string[] =>
  copies.filter(([, keys]) => targets.some((target) => keys.includes(keyOf(target)))).map(([path]) => path);

/** The files are emptied and not removed, because a build may open a file such as the README. */
export const emptied = (tree: Tree, paths: string[]): Tree =>
  paths.reduce((rest, path) => rest.with(path, Buffer.alloc(0)), tree);

/** Adds the bytecode files of each module, because bytecode can be run or turned back into source. */
export function withBytecode(paths: string[]): string[] {
  return paths.flatMap((path) => {
    const cache = join(dirname(path), '__pycache__');
    const names = path.endsWith('.py') && existsSync(cache) ? readdirSync(cache) : [];
    const compiled = names.filter((name) => name.startsWith(basename(path).slice(0, -2)));
    return [path, `${path}c`, ...compiled.map((name) => join(cache, name))].filter((file) =>
      existsSync(file),
    );
  });
}

/** Relative paths are in the tree. Absolute paths are elsewhere on this machine. */
function hiding<S extends Suite>(suite: S, paths: string[]): S {
  const isOutside = (path: string): boolean => path.startsWith('/');
  return {
    ...suite,
    tree: emptied(
      suite.tree,
      paths.filter((path) => !isOutside(path)),
    ),
    hidden: withBytecode(paths.filter(isOutside)),
  };
}

function passesWithout(suite: Suite, paths: string[]): Promise<boolean> {
  return checked.run(JSON.stringify([suite.environment.folder, suite.sandbox, paths]), async () => {
    const trial = hiding(suite, paths);
    for (let tried = 0; tried < TRIES; tried++)
      if ((await runWholeSuite(trial, trial.tree)).failing.length === 0) return true;
    return false;
  });
}

/** The files in mounted folders that hold a copy of one of the targets. */
export async function copiesInMounts(suite: Suite, mounts: string[], targets: Target[]): Promise<string[]> {
  return mounts.length ? holding(await copiesUnder(suite, mounts, 'python'), targets) : [];
}

export interface WithoutCopies<S> {
  /** The suite with the copies hidden. If any copy cannot be hidden, this is the unchanged suite. */
  suite: S;
  /** The copies that cannot be hidden, because Python or the tests need them. */
  needed: string[];
}

interface FoundCopies {
  copies: Copy[];
  /** True for a file that can never be hidden. */
  isFixed(path: string): boolean;
}

async function findCopies(suite: Suite, reach: 'environment' | 'machine'): Promise<FoundCopies> {
  const { repo, environment } = suite;
  const { prefixes, version } = environment.interpreter;
  const libraries = realPaths(
    prefixes.flatMap((prefix) =>
      ['lib', 'lib64'].map((name) => join(prefix, name, `python${minorOf(version)}`)),
    ),
  );
  const system =
    reach === 'machine' ? realPaths([...SYSTEM, ...readableIn({ readOnly: prefixes })]) : libraries;
  const copies = [
    ...(await searched.run(repo.environment_id, async () =>
      searchTree(await fingerprintsOf(suite), repo, suite.tree),
    )),
    ...(await copiesUnder(suite, [environment.venv, environment.generated], 'all')),
    ...(await copiesUnder(suite, system, 'python')),
  ];
  // A correct repair, or the agent's own program, may import any part of the standard library.
  const isFixed = (path: string): boolean =>
    isWithin([environment.generated])(path) ||
    (isWithin(libraries)(path) &&
      !ARCHIVE.test(path) &&
      !/\/python[\d.]+\/(test|idlelib|lib2to3)\//.test(path));
  return { copies, isFixed };
}

/**
 * With `environment`, this searches the repository, its dependencies and Python. That result decides whether a problem
 * can be made. With `machine`, it also searches the system folders, which differ from machine to machine.
 */
export async function hideCopies<S extends Suite>(
  suite: S,
  targets: Target[],
  reach: 'environment' | 'machine',
): Promise<WithoutCopies<S>> {
  const { copies, isFixed } = await findCopies(suite, reach);
  const paths = holding(copies, targets);
  if (paths.length === 0) return { suite, needed: [] };
  if (paths.some(isFixed)) return { suite, needed: paths.filter(isFixed) };
  // Usually the tests need none of the copies. One run with all copies hidden then answers the question for every
  // problem.
  const all = copies.map(([path]) => path).filter((path) => !isFixed(path));
  const canHide = (await passesWithout(suite, all)) || (await passesWithout(suite, paths));
  return canHide ? { suite: hiding(suite, paths), needed: [] } : { suite, needed: paths };
}

/** The targets whose copies can all be hidden. */
export async function withHiddenCopies(suite: Suite, targets: Target[]): Promise<Target[]> {
  const { copies, isFixed } = await findCopies(suite, 'environment');
  let rest = targets;
  for (;;) {
    const { needed } = await hideCopies(suite, rest, 'environment');
    if (needed.length === 0) return rest;
    // `needed` has every copy if the tests need any one of them, so we look for the ones that they do need.
    const alone: string[] = [];
    if (needed.length > 1 && needed.length <= MOST_TRIED_ALONE && !needed.some(isFixed))
      for (const path of needed) if (!(await passesWithout(suite, [path]))) alone.push(path);
    const staying = copies.filter(([path]) => (alone.length ? alone : needed).includes(path));
    rest = rest.filter((target) => holding(staying, [target]).length === 0);
  }
}
