// Finds what a repository says that its tests need.
import { posix } from 'node:path';
import { parseIni } from '../ini.js';
import { normalName } from '../sources/package-name.js';
import { PYTEST_CONFIGS } from '../test-files.js';
import type { Tree } from '../tree.js';
import type { Distribution } from './distributions.js';
import { declaredDependencies, poetryRequirements } from './non-package.js';
import { readPyproject, stringsIn, type TomlTable, tableAt } from './pyproject.js';

const FOR_TESTS = /^(unit-?)?test(s|ing)?$/;
const FOR_DEVELOPMENT = /^dev(el|elop|elopment)?$/;
/** Tools that we skip. They are slow to install, often cause version conflicts, and are not needed to run tests. */
const NOT_FOR_TESTS =
  /^(black|blacken-docs|isort|ruff|flake8.*|pylint|pyflakes|pycodestyle|pydocstyle|mypy|pyright|types-.*|bandit|pre-commit.*|tox.*|nox|twine|bump.*|towncrier|check-manifest|coveralls|codecov|.*sphinx.*|furo|mkdocs.*|ipython|ipdb|jupyter.*|uv|pip-tools|pip-compile-multi|pytest-(mypy|ruff|flake8|black|pylint|checkdocs|enabler|pycodestyle|sugar|runner|randomly|random-order))$/;

export const nameOf = (requirement: string): string => normalName(/^[\w.-]*/.exec(requirement)?.[0] ?? '');

/** The lines of a requirements file, with its includes. Options, hashes and local paths are dropped. */
function requirementLines(tree: Tree, text: string, folder: string, seen = new Set<string>()): string[] {
  return text
    .replace(/\\\n/g, ' ')
    .split('\n')
    .map((line) =>
      line
        .replace(/(^|\s)#.*$|\s--hash.*$/, '')
        .replace(/\{toxinidir\}\/?/, '')
        .trim(),
    )
    .flatMap((line) => {
      const included = /^(?:-r|--requirement)[\s=]*(\S+)/.exec(line)?.[1];
      if (!included)
        return /^[a-z0-9][\w.-]*\s*(\[[^\]]*\])?\s*($|[<>=!~;@(])/i.test(line) && !line.includes('{')
          ? [line]
          : [];
      const path = posix.join(folder, included);
      return seen.has(path)
        ? []
        : requirementLines(tree, tree.text(path), posix.dirname(path), seen.add(path));
    });
}

function fromFiles(tree: Tree, purpose: RegExp): string[] {
  return tree.files().flatMap((path) => {
    if (!/^([^/]*\/)?[^/]*\.txt$/.test(path) || !/require/i.test(path)) return [];
    const words = path
      .slice(0, -'.txt'.length)
      .toLowerCase()
      .split(/[/_.-]/)
      .filter((word) => word && !/^require(ment)?s?$/.test(word));
    return purpose.test([...new Set(words)].join('-'))
      ? requirementLines(tree, tree.text(path), posix.dirname(path))
      : [];
  });
}

function fromGroup(groups: TomlTable, name: string, seen: string[] = []): string[] {
  const group = groups[name];
  if (!Array.isArray(group) || seen.includes(name)) return [];
  return group.flatMap((item) =>
    typeof item === 'string'
      ? [item]
      : fromGroup(groups, String(tableAt(item)['include-group']), [...seen, name]),
  );
}

function fromPoetry(poetry: TomlTable, purpose: RegExp): string[] {
  const groups = { dev: { dependencies: poetry['dev-dependencies'] }, ...tableAt(poetry, 'group') };
  return Object.keys(groups)
    .filter((name) => purpose.test(name))
    .flatMap((name) => poetryRequirements(tableAt(groups, name, 'dependencies')));
}

/** Taken from the installed metadata, which covers setup.py, setup.cfg and every build backend alike. */
function fromExtra(project: Distribution | undefined, extra: string): string[] {
  const clause = /extra\s*==\s*["']([^"']+)["']/g;
  return (project?.requires ?? [])
    .filter((line) =>
      [...line.matchAll(clause)].some((match) => normalName(match[1] ?? '') === normalName(extra)),
    )
    .map((line) =>
      line.replace(clause, 'python_version >= "3"').replace(/\s*;\s*python_version >= "3"$/, ''),
    );
}

/** Replaces `project[extra]` with the requirements of that extra. The project itself must never come from an index. */
function expandSelf(lines: string[], project: Distribution | undefined, seen = new Set<string>()): string[] {
  return lines.flatMap((line) => {
    if (nameOf(line) !== project?.name) return [line];
    const extras = (/\[(.*?)\]/.exec(line)?.[1] ?? '').split(',').map((extra) => extra.trim());
    return extras.flatMap((extra) =>
      seen.has(extra) ? [] : expandSelf(fromExtra(project, extra), project, seen.add(extra)),
    );
  });
}

function declaredFor(tree: Tree, project: Distribution | undefined, purpose: RegExp): string[] {
  const pyproject = readPyproject(tree);
  const groups = {
    ...(project ? {} : tableAt(pyproject, 'project', 'optional-dependencies')),
    ...tableAt(pyproject, 'tool', 'pdm', 'dev-dependencies'),
    ...tableAt(pyproject, 'dependency-groups'),
  };
  const hatch = tableAt(pyproject, 'tool', 'hatch', 'envs');
  const named = (names: string[]): string[] =>
    names.filter((name) => purpose.test(normalName(name).replace(/^hatch-/, '')));
  return [
    ...named(project?.extras ?? []).flatMap((extra) => fromExtra(project, extra)),
    ...named(Object.keys(groups)).flatMap((name) => fromGroup(groups, name)),
    ...named(Object.keys(hatch)).flatMap((name) => stringsIn(tableAt(hatch, name).dependencies)),
    ...fromPoetry(tableAt(pyproject, 'tool', 'poetry'), purpose),
    ...fromFiles(tree, purpose),
  ];
}

function fromTox(tree: Tree, project: Distribution | undefined): string[] {
  const { deps = '', extras = '' } = parseIni(tree.text('tox.ini')).testenv ?? {};
  const testsRequire = parseIni(tree.text('setup.cfg')).options?.tests_require ?? '';
  return [
    ...requirementLines(tree, `${deps}\n${testsRequire}`, '.'),
    ...extras.split(/[\n,]/).flatMap((extra) => fromExtra(project, extra.trim())),
  ];
}

/** What the code itself needs, for a repository that is not installed. */
export function runtimeRequirements(tree: Tree): string[] {
  const declared = declaredDependencies(tree);
  return declared.length ? declared : fromFiles(tree, /^(base|main|prod)?$/);
}

/**
 * Whether pytest's configuration names this plugin. pytest does not start without a plugin that the configuration loads
 * or requires, and tests may depend on a random seed that is set for the plugin.
 */
function isNamedPlugin(tree: Tree, name: string): boolean {
  const text = PYTEST_CONFIGS.map((path) => tree.text(path)).join('\n');
  const short = name.replace(/^pytest-/, '').replaceAll('-', '[-_]');
  const use = `-p["', ]*(pytest[-_])?${short}\\b|--${short}-seed\\b|required_plugins[^=]*=[^=]*pytest-${short}`;
  return name.startsWith('pytest-') && new RegExp(use).test(text);
}

/** Uses the first of these that lists any requirements: the lists for tests, tox's list, the lists for development. */
export function testRequirements(tree: Tree, project: Distribution | undefined): string[] {
  const kinds = [
    declaredFor(tree, project, FOR_TESTS),
    fromTox(tree, project),
    declaredFor(tree, project, FOR_DEVELOPMENT),
  ];
  const ownName = nameOf(String(tableAt(readPyproject(tree), 'project').name ?? ''));
  const useful = kinds.map((lines) =>
    expandSelf(lines, project).filter(
      (line) => !NOT_FOR_TESTS.test(nameOf(line)) && nameOf(line) !== ownName,
    ),
  );
  const plugins = kinds
    .flat()
    .filter((line) => NOT_FOR_TESTS.test(nameOf(line)) && isNamedPlugin(tree, nameOf(line)));
  return [...new Set([...(useful.find((lines) => lines.length > 0) ?? []), ...plugins])];
}
