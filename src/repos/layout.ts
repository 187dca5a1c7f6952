// Finds a repository's own code, and the folders from which Python imports it.
import { posix } from 'node:path';
import { InputError } from '../core/errors.js';
import type { Repo } from '../schema/subjects.js';
import { type Files, findTestFiles } from './test-files.js';

/** `import_roots` are the folders for sys.path, relative to the repository's root. The root itself is ''. */
export type Layout = Pick<Repo, 'code_paths' | 'import_roots' | 'source_files'>;

const CONTAINER = /^(src|lib|python|source)$/;
const SIDE_FOLDER =
  /^(\..*|docs?(_src)?|documentation|examples?|samples?|demos?|bench(marks?)?|asv_bench|perf|profiling|scripts?|tools?|bin|ci|tasks|notebooks|fuzz(ing)?|stubs|requirements)$/i;
const TOOLING =
  /^(setup|noxfile|toxfile|fabfile|tasks|dodo|pavement|manage|versioneer|ez_setup|distribute_setup|run_?tests|(hatch|pdm)_build|bench(marks?)?|docs?|examples?)\.py$/;

const topOf = (path: string): string => path.split('/')[0] ?? '';
export const isUnder = (path: string, place: string): boolean =>
  place === '' || path === place || path.startsWith(`${place}/`);
const parentOf = (path: string): string => (path.includes('/') ? posix.dirname(path) : '');
const unique = (items: string[]): string[] => [...new Set(items)].sort();

class LayoutFinder {
  readonly candidates: string[];
  readonly #all: Set<string>;
  #imported: Set<string> | undefined;

  constructor(private readonly files: Files) {
    const tests = findTestFiles(files);
    this.#all = new Set(files.paths);
    this.candidates = files.paths.filter((path) => !tests.has(path));
  }

  isPackage(folder: string): boolean {
    return this.#all.has(posix.join(folder, '__init__.py'));
  }

  /** A folder without __init__.py is a namespace package only if something imports it. The name may be `a.b`. */
  isImported(name: string): boolean {
    this.#imported ??= new Set(
      this.files.paths.flatMap((path) =>
        [
          ...this.files.text(path).matchAll(/^[ \t]*(?:from|import)[ \t]+(\w+)(?:(?:\.| import )(\w+))?/gm),
        ].flatMap(([, top = '', next]) => (next ? [top, `${top}.${next}`] : [top])),
      ),
    );
    return this.#imported.has(name);
  }

  codePaths(): string[] {
    const tops = unique(this.candidates.map(topOf));
    const modules = tops.filter((top) => this.#all.has(top) && !TOOLING.test(top));
    const folders = tops.filter((top) => !this.#all.has(top));
    const main = folders.filter((name) => !SIDE_FOLDER.test(name));
    const found = main.filter(
      (name) => CONTAINER.test(name) || this.isPackage(name) || this.isImported(name),
    );
    // If the repository has packages, a single file at its root counts as source only if something imports it.
    const hasPackage = found.length > 0 && !this.isPackage('');
    const loose = hasPackage ? modules.filter((name) => this.isImported(name.slice(0, -3))) : modules;
    const choices = [
      [...found, ...(found.length ? [] : main), ...loose],
      folders.filter((name) => this.isPackage(name)),
    ];
    return unique(choices.find((choice) => choice.length > 0) ?? []);
  }

  importRoot(path: string): string {
    let outermost = path;
    for (let folder = parentOf(path); folder; folder = parentOf(folder)) {
      if (this.isPackage(folder)) outermost = folder;
    }
    // The folders above the outermost package are plain folders or namespace packages.
    const above = parentOf(outermost).split('/').filter(Boolean);
    const container = above.findLastIndex((name) => CONTAINER.test(name));
    // In alpha/alpha, `import alpha` means the inner folder. The outer folder only has the same name.
    const isNamespace = (name: string, depth: number): boolean =>
      this.isImported(path.split('/')[depth + 1]?.replace(/\.py$/, '') === name ? `${name}.${name}` : name);
    const end = container >= 0 ? container + 1 : above.findIndex(isNamespace);
    if (end >= 0) return above.slice(0, end).join('/');
    // Even if src/ has an unneeded __init__.py, the tests may import its contents without the `src.` prefix.
    if (
      CONTAINER.test(outermost) &&
      !this.isImported(outermost) &&
      this.isImported(path.split('/')[1] ?? '')
    ) {
      return outermost;
    }
    return above.join('/');
  }
}

export function findLayout(files: Files, label: string, given: readonly string[] = []): Layout {
  if (files.paths.length === 0) {
    throw new InputError(
      `${label} holds no Python files. Give the folder of a Python repository, or use --each for a folder that contains several repositories.`,
    );
  }
  const finder = new LayoutFinder(files);
  const wanted = given.map((path) =>
    posix.normalize(path.replaceAll('\\', '/')).replace(/\/+$/, '').replace(/^\.$/, ''),
  );
  for (const place of wanted) {
    if (!finder.candidates.some((path) => isUnder(path, place))) {
      throw new InputError(
        `${label} has no Python source under "${place}". --code-path must name a folder or file of source code, not of tests, relative to the repository's root.`,
      );
    }
  }
  const codePaths = wanted.length ? unique(wanted) : finder.codePaths();
  const sources = finder.candidates.filter((path) => codePaths.some((place) => isUnder(path, place))).sort();
  if (sources.length === 0) {
    throw new InputError(
      `${label} holds Python files, but only tests, examples or build scripts. Name its source with --code-path.`,
    );
  }
  return {
    code_paths: codePaths,
    import_roots: unique(sources.map((path) => finder.importRoot(path))),
    source_files: sources,
  };
}

/**
 * Maps dotted module names to source files. A file has one name from its deepest import root, and one from each alias.
 */
export function moduleNames(layout: Layout, aliases: Record<string, string> = {}): Record<string, string> {
  const roots = layout.import_roots.toSorted((a, b) => b.length - a.length);
  const within = (place: string, path: string): string => path.slice(place ? place.length + 1 : 0);
  return Object.fromEntries(
    layout.source_files.flatMap((path) =>
      [
        within(roots.find((folder) => isUnder(path, folder)) ?? '', path),
        ...Object.entries(aliases).flatMap(([name, place]) =>
          isUnder(path, place) ? posix.join(name, within(place, path)) : [],
        ),
      ].map((name) => [name.replace(/(\/__init__)?\.py$/, '').replaceAll('/', '.'), path]),
    ),
  );
}
