// Finds what a project says that its code and its tests need.
import { posix } from 'node:path';
import { parseIni } from '../ini.js';
import { normalName } from '../sources/package-name.js';
import type { Distribution } from './distributions.js';
import { declaredDependencies, poetryRequirements } from './non-package.js';
import {
  type ProjectFiles,
  readPyproject,
  readToml,
  stringsIn,
  type TomlTable,
  tableAt,
} from './pyproject.js';
import { isNamedPlugin } from './pytest-config.js';
import { extrasOf, nameOf, ownExtras, requirementLines } from './requirement-lines.js';
import { toxSettings } from './tox.js';

const FOR_TESTS = /^(hatch-|unit-?|py)?test(s|ing)?$/;
const FOR_DEVELOPMENT = /^dev(el|elop|elopment)?$/;
const ANY = /^/;
/** Tools that we skip. They are slow to install, often cause version conflicts, and are not needed to run tests. */
const NOT_FOR_TESTS =
  /^(black|blacken-docs|isort|ruff|flake8.*|pylint|pyflakes|pycodestyle|pydocstyle|mypy|pyright|types-.*|bandit|pre-commit.*|tox.*|nox|twine|bump.*|towncrier|check-manifest|coveralls|codecov|.*sphinx.*|furo|mkdocs.*|ipython|ipdb|jupyter.*|uv|pip-tools|pip-compile-multi|pytest-(mypy.*|ruff|flake8|black|pylint|checkdocs|enabler|pycodestyle|sugar|runner|randomly|random-order))$/;
const EXTRA_CLAUSE = /extra\s*==\s*["']([^"']+)["']/g;

type Metadata = Pick<Distribution, 'name' | 'extras' | 'requires'>;

const extrasIn = (line: string): string[] =>
  [...line.matchAll(EXTRA_CLAUSE)].map((match) => normalName(match[1] ?? ''));

const named = <T>(table: Record<string, T>, purpose: RegExp): [string, T][] =>
  Object.entries(table).filter(([name]) => purpose.test(normalName(name)));

/** The lists of requirements of one project. `installed` is its metadata, if it is installed. */
export class Requirements {
  readonly name: string;
  readonly #pyproject: TomlTable;
  readonly #extras: Record<string, string[]>;

  /** `python` is a version such as 3.11. */
  constructor(
    private readonly files: ProjectFiles,
    private readonly installed: Metadata | undefined,
    private readonly python: string,
  ) {
    this.#pyproject = readPyproject(files);
    const project = tableAt(this.#pyproject, 'project');
    this.name = installed?.name ?? nameOf(String(project.name ?? ''));
    // The installed metadata covers setup.py, setup.cfg and every build back end alike.
    const fromMetadata = (extra: string): string[] =>
      (installed?.requires ?? [])
        .filter((line) => extrasIn(line).includes(normalName(extra)))
        .map((line) =>
          line.replace(EXTRA_CLAUSE, 'python_version >= "3"').replace(/\s*;\s*python_version >= "3"$/, ''),
        );
    const extras = installed
      ? installed.extras.map((extra) => [extra, fromMetadata(extra)] as const)
      : Object.entries(tableAt(project, 'optional-dependencies'));
    this.#extras = Object.fromEntries(extras.map(([extra, lines]) => [normalName(extra), stringsIn(lines)]));
  }

  /** What the code itself needs. */
  runtime(): string[] {
    if (this.installed)
      return this.#expanded(this.installed.requires.filter((line) => extrasIn(line).length === 0));
    const declared = declaredDependencies(this.files);
    return this.#expanded(declared.length ? declared : this.#fromFiles(/^(base|main|prod)?$/));
  }

  ofExtras(extras: string[]): string[] {
    return this.#expanded(ownExtras(extras));
  }

  /** The lists for tests, and those of tox. If they are empty, the lists for development. */
  forTests(): string[] {
    const forTests = this.#expanded([
      ...this.#listsFor(FOR_TESTS),
      ...this.#fromTox(),
      ...this.#testsRequire(),
    ]);
    const forDevelopment = this.#expanded(this.#development());
    const plugins = [...forTests, ...forDevelopment].filter(
      (line) => NOT_FOR_TESTS.test(nameOf(line)) && isNamedPlugin(this.files, nameOf(line)),
    );
    const useful = withoutTools(forTests);
    return [...new Set([...(useful.length ? useful : withoutTools(forDevelopment)), ...plugins])];
  }

  forDevelopment(): string[] {
    return withoutTools(this.#expanded(this.#development()));
  }

  /**
   * What to install for a package that the project lists anywhere, even among its tools. If the package is in an extra,
   * this is the smallest such extra, because the packages of one extra work together.
   */
  listing(name: string): string[] {
    const isWanted = (line: string): boolean => nameOf(line) === name;
    const [extra = []] = Object.keys(this.#extras)
      .filter((one) => !/^(dev|doc|lint|all|full)/.test(one))
      .map((one) => this.ofExtras([one]))
      .filter((lines) => lines.some(isWanted))
      .sort((a, b) => a.length - b.length);
    const lists = [
      ...extra,
      ...this.#fromTox(),
      ...this.#testsRequire(),
      ...this.#development(),
      ...this.#listsFor(ANY),
    ];
    const line = this.#expanded(lists).find(isWanted);
    return line ? [...new Set([line, ...withoutTools(extra)])] : [];
  }

  /** Replaces `project[extra]` with the requirements of that extra. The project itself must never come from an index. */
  #expanded(lines: string[], seen = new Set<string>()): string[] {
    return lines.flatMap((line) => {
      if (!line.startsWith('.') && nameOf(line) !== this.name) return [line];
      return extrasOf(line)
        .map(normalName)
        .flatMap((extra) =>
          seen.has(extra) ? [] : this.#expanded(stringsIn(this.#extras[extra]), seen.add(extra)),
        );
    });
  }

  #linesOf(list: unknown): string[] {
    return requirementLines(this.files, stringsIn(list).join('\n'));
  }

  #tool(...keys: string[]): TomlTable {
    return tableAt(this.#pyproject, 'tool', ...keys);
  }

  #listsFor(purpose: RegExp): string[] {
    const poetry = {
      dev: { dependencies: this.#tool('poetry')['dev-dependencies'] },
      ...this.#tool('poetry', 'group'),
    };
    const others = [
      this.#tool('pdm', 'dev-dependencies'),
      ...['uv', 'rye'].map((tool) => ({ dev: this.#tool(tool)['dev-dependencies'] })),
    ];
    const namesIn = (table: TomlTable): string[] => named(table, purpose).map(([name]) => name);
    return [
      ...ownExtras(namesIn(this.#extras)),
      ...this.#fromGroups(namesIn(tableAt(this.#pyproject, 'dependency-groups'))),
      ...others.flatMap((table) => named(table, purpose)).flatMap(([, list]) => this.#linesOf(list)),
      ...namesIn(this.#hatchEnvironments()).flatMap((name) => this.#fromHatch(name)),
      ...named(poetry, purpose).flatMap(([, group]) => poetryRequirements(tableAt(group, 'dependencies'))),
      ...this.#fromFiles(purpose),
    ];
  }

  #development(): string[] {
    const plain = this.#fromFiles(/^$/);
    return [
      ...this.#listsFor(FOR_DEVELOPMENT),
      ...this.#fromGroups(stringsIn(this.#tool('uv')['default-groups'])),
      ...this.#fromHatch('default'),
      ...poetryRequirements(tableAt(readToml(this.files, 'Pipfile'), 'dev-packages')),
      // A package states its own needs elsewhere, so a requirements.txt with pytest in it is for its developers.
      ...(this.installed && plain.some((line) => nameOf(line).startsWith('pytest')) ? plain : []),
    ];
  }

  #fromGroups(names: string[], seen = new Set<string>()): string[] {
    const wanted = names.map(normalName).filter((name) => !seen.has(name));
    for (const name of wanted) seen.add(name);
    return Object.entries(tableAt(this.#pyproject, 'dependency-groups'))
      .flatMap(([name, group]) => (wanted.includes(normalName(name)) && Array.isArray(group) ? group : []))
      .flatMap((item) =>
        typeof item === 'string'
          ? this.#linesOf([item])
          : this.#fromGroups(stringsIn([tableAt(item)['include-group']]), seen),
      );
  }

  #hatchEnvironments(): TomlTable {
    return { ...this.#tool('hatch', 'envs'), ...tableAt(readToml(this.files, 'hatch.toml'), 'envs') };
  }

  /** A Hatch environment inherits each setting that it does not have from its template. */
  #fromHatch(name: string): string[] {
    const environments = this.#hatchEnvironments();
    const settingsOf = (one: string, seen: string[]): TomlTable => {
      const own = tableAt(environments, one);
      const template = String(own.template ?? (own.detached || one.startsWith('hatch-') ? one : 'default'));
      return [...seen, one].includes(template) ? own : { ...settingsOf(template, [...seen, one]), ...own };
    };
    const settings = settingsOf(name, []);
    return [
      ...this.#linesOf(settings.dependencies),
      ...this.#linesOf(settings['extra-dependencies']),
      ...ownExtras(stringsIn(settings.features)),
      ...this.#fromGroups(stringsIn(settings['dependency-groups'])),
    ];
  }

  #fromTox(): string[] {
    const settings = toxSettings(this.files, this.python);
    const names = (key: string): string[] =>
      settings(key).flatMap((line) => line.replace(/#.*/, '').match(/[\w.-]+/g) ?? []);
    return [
      ...this.#linesOf(settings('deps')),
      ...ownExtras(names('extras')),
      ...this.#fromGroups(names('dependency_groups')),
    ];
  }

  /** setuptools leaves `tests_require` out of the metadata. In setup.py, we can read it only if it is a plain list. */
  #testsRequire(): string[] {
    const script = this.files.text('setup.py').replace(/(^|\s)#.*$/gm, '');
    const list =
      /\btests?_require(?:s|ments)?["']?\s*[=:]\s*\[((?:\s*(?:"[^"\n]*"|'[^'\n]*')\s*,?)*)\s*\]/i.exec(
        script,
      )?.[1] ?? '';
    return this.#linesOf([
      parseIni(this.files.text('setup.cfg')).options?.tests_require,
      ...[...list.matchAll(/(["'])(.*?)\1/g)].map((match) => match[2]),
    ]);
  }

  #fromFiles(purpose: RegExp): string[] {
    return this.files.files().flatMap((path) => {
      if (!/^([^/]*\/)?[^/]*\.(txt|in)$/.test(path) || !/require/i.test(path)) return [];
      // pip-compile makes the .txt file from the .in file, and adds the versions.
      if (path.endsWith('.in') && this.files.has(path.replace(/in$/, 'txt'))) return [];
      const words = path
        .replace(/\.\w+$/, '')
        .toLowerCase()
        .split(/[/_.-]/)
        .filter((word) => word && !/^require(ment)?s?$/.test(word));
      return purpose.test([...new Set(words)].join('-'))
        ? requirementLines(this.files, this.files.text(path), posix.dirname(path))
        : [];
    });
  }
}

function withoutTools(lines: string[]): string[] {
  return lines.filter((line) => !NOT_FOR_TESTS.test(nameOf(line)));
}
