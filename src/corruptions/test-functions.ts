// Finds the `def` that a test id refers to.
import { posix } from 'node:path';
import { withoutCase } from '../grading/shown.js';
import type { Suite } from '../pytest/suite.js';
import { type Outline, readOutline } from '../python/outline.js';
import type { Baseline } from '../schema/subjects.js';

export interface TestFunction {
  path: string;
  qualname: string;
}

export const countFunctions = ({ tests }: Baseline, positions: number[]): number =>
  new Set(positions.map((position) => withoutCase(tests[position]?.id ?? ''))).size;

export const keyOf = ({ path, qualname }: TestFunction): string => `${path}::${qualname}`;

export class TestFunctions {
  /** Every file that is not source code. */
  readonly files: string[];
  private readonly outlines = new Map<string, Promise<Outline>>();
  private readonly texts = new Map<string, string>();
  private readonly found = new Map<string, Promise<TestFunction[]>>();

  constructor(private readonly suite: Suite) {
    const sources = new Set(suite.repo.source_files);
    this.files = suite.tree.files().filter((path) => !sources.has(path));
  }

  /**
   * The file that contains a test. Test ids start at pytest's root folder, which may be a subfolder of the repository.
   */
  fileOf(position: number): string | undefined {
    const [named = ''] = this.idAt(position).split('::');
    if (this.files.includes(named)) return named;
    const [only, other] = this.files.filter((path) => path.endsWith(`/${named}`));
    return other ? undefined : only;
  }

  /**
   * The `def` that a test runs, and then those that it overrides. Each would run in its place if the earlier ones were
   * deleted. The list is empty for a doctest, a generated test, or one inherited from outside the tests.
   */
  definitionsOf(position: number): Promise<TestFunction[]> {
    const id = withoutCase(this.idAt(position));
    const found = this.found.get(id) ?? this.search(this.fileOf(position), id.split('::').slice(1));
    this.found.set(id, found);
    return found;
  }

  /** Whether some test calls a method of this name, as in `super().test_load()`. */
  isCalled({ qualname }: TestFunction): boolean {
    return this.holding(`.${qualname.split('.').at(-1)}(`).length > 0;
  }

  idAt(position: number): string {
    return this.suite.baseline.tests[position]?.id ?? '';
  }

  /** pytest also collects the classes and functions that a file imports, so they may be defined in another file. */
  private async search(path: string | undefined, parts: string[]): Promise<TestFunction[]> {
    const name = parts.pop() ?? '';
    if (!path?.endsWith('.py') || name.includes('.')) return [];
    if (parts.length) {
      const qualname = parts.join('.');
      const isHere = (await this.outlineOf(path)).bases.has(qualname);
      const owner = isHere ? { path, qualname } : await this.classNamed(qualname, path);
      return owner ? this.methodsOf(owner, name, new Set()) : [];
    }
    for (const file of [path, ...this.importedBy(path, `def ${name}(`)])
      if ((await this.outlineOf(file)).functions.has(name)) return [{ path: file, qualname: name }];
    return [];
  }

  /** Searches base classes by name. If it picks the wrong class, the run that checks the files finds the mistake. */
  private async methodsOf(owner: TestFunction, name: string, seen: Set<string>): Promise<TestFunction[]> {
    if (seen.has(keyOf(owner))) return [];
    seen.add(keyOf(owner));
    const { functions, bases } = await this.outlineOf(owner.path);
    const qualname = `${owner.qualname}.${name}`;
    const found = functions.has(qualname) ? [{ path: owner.path, qualname }] : [];
    for (const base of bases.get(owner.qualname) ?? []) {
      const inherited = await this.classNamed(base, owner.path, keyOf(owner));
      if (inherited) found.push(...(await this.methodsOf(inherited, name, seen)));
    }
    return found;
  }

  /** Prefers a class in the file `near`, and then one in a file that it imports. */
  private async classNamed(name: string, near: string, except?: string): Promise<TestFunction | undefined> {
    const text = `class ${name}`;
    for (const path of new Set([near, ...this.importedBy(near, text), ...this.holding(text)]))
      for (const qualname of (await this.outlineOf(path)).bases.keys())
        if (qualname.split('.').at(-1) === name && keyOf({ path, qualname }) !== except)
          return { path, qualname };
    return undefined;
  }

  private importedBy(importer: string, text: string): string[] {
    return this.holding(text).filter((path) =>
      this.textOf(importer).includes(`${posix.parse(path).name} import`),
    );
  }

  private holding(text: string): string[] {
    return this.files.filter((path) => path.endsWith('.py') && this.textOf(path).includes(text));
  }

  private textOf(path: string): string {
    const text = this.texts.get(path) ?? this.suite.tree.text(path);
    this.texts.set(path, text);
    return text;
  }

  private outlineOf(path: string): Promise<Outline> {
    const outline = this.outlines.get(path) ?? readOutline(this.suite.tree.read(path));
    this.outlines.set(path, outline);
    return outline;
  }
}
