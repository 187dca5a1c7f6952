// Which file an import means, and what a module's names hold.
import { posix } from 'node:path';
import type { FlowFacts, Slot } from '../flow/facts.js';
import { builtinValue, externalValue } from './library-names.js';
import { type Cell, entryOf, LIBRARY, type Value } from './values.js';

export interface ModuleFile {
  path: string;
  flow: FlowFacts;
  at(slot: Slot): Cell;
}

type ModuleValue = Value & { kind: 'module' };

const parentOf = (key: string): string => key.slice(0, Math.max(0, key.lastIndexOf('/')));
const within = (folder: string, dotted: string): string =>
  [folder, dotted.replaceAll('.', '/')].filter(Boolean).join('/');
const isPackageFile = (path: string): boolean => path === '__init__.py' || path.endsWith('/__init__.py');

/** A module is keyed by its path without `.py`, and a package by its folder. */
const keyOf = (path: string): string => (isPackageFile(path) ? parentOf(path) : path.replace(/\.py$/, ''));

export class Modules {
  private readonly files = new Map<string, { file: ModuleFile; names: Map<string, Slot> }>();
  private readonly values = new Map<string, ModuleValue>();
  /** The folder that holds each top-level package, for repositories whose import roots do not cover it. */
  private readonly packageHomes = new Map<string, string>();
  private readonly homes = new Map<ModuleFile, string>();
  private readonly found = new Map<string, Value | null>();

  constructor(
    private readonly roots: readonly string[],
    private readonly repo: string,
  ) {}

  /** Takes all files at once, because a package's home folder (see `homeOf`) depends on the other files. */
  setFiles(files: readonly ModuleFile[]): void {
    for (const file of files) {
      const key = keyOf(file.path);
      if (isPackageFile(file.path) || !this.files.has(key))
        this.files.set(key, { file, names: new Map(file.flow.defined) });
      for (let folder = key; !this.values.has(folder); folder = parentOf(folder)) {
        this.values.set(folder, { kind: 'module', key: folder });
      }
    }
    for (const { path } of files.filter(({ path }) => isPackageFile(path))) {
      const home = this.homeOf(path);
      if (home === parentOf(keyOf(path))) entryOf(this.packageHomes, posix.basename(keyOf(path)), () => home);
    }
  }

  private isPackage(folder: string): boolean {
    return isPackageFile(this.files.get(folder)?.file.path ?? '');
  }

  /** The first folder above a file that is not a package: what would be on `sys.path` for it to run. */
  private homeOf(path: string): string {
    let folder = parentOf(path);
    while (folder !== '' && this.isPackage(folder)) folder = parentOf(folder);
    return folder;
  }

  /**
   * Returns a module of the repository, or an external value.
   * Returns undefined if the module should be in the repository but is missing.
   */
  find(importer: ModuleFile, level: number, dotted: string): Value | undefined {
    if (level > 0) {
      let folder = parentOf(importer.path);
      for (let step = 1; step < level; step++) folder = parentOf(folder);
      return this.values.get(within(folder, dotted));
    }
    const home = entryOf(this.homes, importer, () => this.homeOf(importer.path));
    return (
      entryOf(this.found, `${home}:${dotted}`, () => this.findAbsolute(home, dotted) ?? null) ?? undefined
    );
  }

  private findAbsolute(home: string, dotted: string): Value | undefined {
    const [top = '', ...rest] = dotted.split('.');
    if (this.isPackage('') && top === this.repo.replaceAll('-', '_') && !this.values.has(top)) {
      return this.values.get(rest.join('/'));
    }
    const roots = this.roots.includes(home) ? [home, ...this.roots] : [...this.roots, home];
    const known = externalValue(dotted);
    const packageHome = known === LIBRARY ? this.packageHomes.get(top) : undefined;
    if (packageHome !== undefined) roots.push(packageHome);
    // As in Python, a regular module later on the path takes precedence over a folder without `__init__.py`.
    const real = roots.find((root) => this.files.has(within(root, top)));
    if (real !== undefined) return this.values.get(within(real, dotted));
    return roots.map((root) => this.values.get(within(root, dotted))).find(Boolean) ?? known;
  }

  /** The cell of a name that a module binds, itself or through star imports. */
  cellOf(key: string, name: string, visited?: Set<string>): Cell | undefined {
    const entry = this.files.get(key);
    const slot = entry?.names.get(name);
    if (!entry || slot !== undefined) return slot === undefined ? undefined : entry?.file.at(slot);
    return this.starred(entry.file, name, visited);
  }

  /** Whether a module's `__all__` has a name, or may have it. Undefined where it has no `__all__`. */
  private lists(key: string, name: string, seen: string[] = []): boolean | undefined {
    const file = this.files.get(key)?.file;
    const exported = file?.flow.exported;
    if (!file || !exported || seen.includes(key)) return undefined;
    const isPublic = !name.startsWith('_');
    const isInOthers = exported.from.some(({ level, module }) => {
      const source = this.find(file, level, module);
      return (
        (source?.kind === 'module' ? this.lists(source.key, name, [...seen, key]) : undefined) ?? isPublic
      );
    });
    return exported.names.includes(name) || isInOthers || (exported.isOpen && isPublic);
  }

  private starred(file: ModuleFile, name: string, seen?: Set<string>): Cell | undefined {
    if (file.flow.starImports.length === 0) return undefined;
    const visited = seen ?? new Set();
    for (const { level, module } of file.flow.starImports.toReversed()) {
      const source = this.find(file, level, module);
      if (source?.kind !== 'module' || visited.has(source.key)) continue;
      visited.add(source.key);
      const cell =
        (this.lists(source.key, name) ?? !name.startsWith('_')) && this.cellOf(source.key, name, visited);
      if (cell) return cell;
    }
    return undefined;
  }

  /** `module.name`. Returns whether the module has it. */
  load(key: string, name: string, to: Cell, importer?: ModuleFile): boolean {
    const cell = this.cellOf(key, name);
    cell?.flowTo(to);
    // In a package's `__init__`, `from . import x` binds the same name that it looks up, so we also look for a
    // submodule. The same applies in a module that `__init__` imports with `*`.
    const isOwn = this.files.get(key)?.names.has(name);
    const submodule =
      !isOwn || (importer && keyOf(importer.path) === key) ? this.values.get(within(key, name)) : undefined;
    if (submodule) to.add(submodule);
    return Boolean(cell ?? submodule);
  }

  namesOf(key: string): Iterable<string> {
    return this.files.get(key)?.names.keys() ?? [];
  }

  /** Gives values to the names that a file uses but does not bind. Star imports are tried first, then built-ins. */
  bindFreeNames(file: ModuleFile): void {
    const starsLibrary = file.flow.starImports.some(
      ({ level, module }) => this.find(file, level, module)?.kind === 'external',
    );
    for (const [name, slot] of file.flow.free) {
      const cell = this.starred(file, name);
      const value = cell ? undefined : (builtinValue(name) ?? (starsLibrary ? LIBRARY : undefined));
      cell?.flowTo(file.at(slot));
      if (value) file.at(slot).add(value);
    }
  }
}
