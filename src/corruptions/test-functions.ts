// Finds the `def` that a test id refers to.
import type { Suite } from '../pytest/suite.js';
import { type Outline, readOutline } from '../python/outline.js';
import type { Baseline } from '../schema/subjects.js';

export interface TestFunction {
  path: string;
  qualname: string;
}

/** A test's id without the parameters of its case. */
export const withoutCase = (id: string): string => id.replace(/(::[^[]*)\[[\s\S]*$/, '$1');

export const countFunctions = ({ tests }: Baseline, positions: number[]): number =>
  new Set(positions.map((position) => withoutCase(tests[position]?.id ?? ''))).size;

export const keyOf = ({ path, qualname }: TestFunction): string => `${path}::${qualname}`;

export class TestFunctions {
  private readonly files: string[];
  private readonly outlines = new Map<string, Promise<Outline>>();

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

  /** Undefined for a doctest, a generated test, or one inherited from outside the tests. */
  async at(position: number): Promise<TestFunction | undefined> {
    const path = this.fileOf(position);
    if (!path?.endsWith('.py')) return undefined;
    const parts = withoutCase(this.idAt(position)).split('::').slice(1);
    const name = parts.pop() ?? '';
    if (parts.length) return this.methodOf({ path, qualname: parts.join('.') }, name, new Set());
    return (await this.outlineOf(path)).functions.has(name) ? { path, qualname: name } : undefined;
  }

  private idAt(position: number): string {
    return this.suite.baseline.tests[position]?.id ?? '';
  }

  /**
   * Searches base classes by name, depth first. If it picks the wrong class, the run that checks the files finds the
   * mistake.
   */
  private async methodOf(
    owner: TestFunction,
    name: string,
    seen: Set<string>,
  ): Promise<TestFunction | undefined> {
    if (seen.has(keyOf(owner))) return undefined;
    seen.add(keyOf(owner));
    const { functions, bases } = await this.outlineOf(owner.path);
    const qualname = `${owner.qualname}.${name}`;
    if (functions.has(qualname)) return { path: owner.path, qualname };
    for (const base of bases.get(owner.qualname) ?? []) {
      for (const inherited of await this.classesNamed(base, owner.path)) {
        const found = await this.methodOf(inherited, name, seen);
        if (found) return found;
      }
    }
    return undefined;
  }

  /** Classes in the file `near` come first. */
  private async classesNamed(name: string, near: string): Promise<TestFunction[]> {
    const found: TestFunction[] = [];
    for (const path of new Set([near, ...this.files.filter((file) => file.endsWith('.py'))])) {
      if (!this.outlines.has(path) && !this.suite.tree.read(path).includes(`class ${name}`)) continue;
      for (const qualname of (await this.outlineOf(path)).bases.keys())
        if (qualname.split('.').at(-1) === name) found.push({ path, qualname });
    }
    return found;
  }

  private outlineOf(path: string): Promise<Outline> {
    const outline = this.outlines.get(path) ?? readOutline(this.suite.tree.read(path));
    this.outlines.set(path, outline);
    return outline;
  }
}
