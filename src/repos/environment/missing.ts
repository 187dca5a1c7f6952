// Finds the packages that a run of the tests missed. A package is named only if the project lists it somewhere, or if it
// is well known. An error message alone is never enough.
import type { Repo } from '../../schema/subjects.js';
import { normalName } from '../sources/package-name.js';
import type { Tree } from '../tree.js';
import { importsIn, ownModules } from './implied.js';
import { extrasOf, nameOf } from './requirement-lines.js';
import type { Requirements } from './requirements.js';
import { MODULES, PLUGINS } from './well-known.js';

/** What went wrong in a run of the tests. */
export interface Complaints {
  /** The text of the errors. */
  errors: string;
  /** The test files that pytest could not collect. */
  uncollected: string[];
}

const found = (text: string, pattern: RegExp): string[] => [
  ...new Set([...text.matchAll(pattern)].map((match) => match[1] ?? '')),
];

export const missingModules = (errors: string): string[] => [
  ...found(errors, /No module named '([\w.]+)'/g),
  ...found(errors, /No package metadata was found for ([\w.-]+)/g),
];

/** The packages that may provide a module: `a.b` is in `a` or `a.b`, and `foo` is often in `python-foo` or `pyfoo`. */
function namesFor(module: string): string[] {
  const name = normalName(module.split('.')[0] ?? '');
  return [
    normalName(module),
    name,
    `python-${name}`,
    `py${name}`,
    `${name}-py`,
    `${name}-python`,
    `pytest-${name}`,
  ];
}

function wellKnown(module: string): string | undefined {
  const [top = '', second] = module.split('.');
  return MODULES.get(`${top}.${second}`) ?? MODULES.get(top);
}

/** Python names only the first import that fails. We add the other imports of the same files, to save some rounds. */
function importedBeside(tree: Tree, { errors, uncollected }: Complaints): string[] {
  const conftests = tree
    .pythonFiles()
    .filter((path) => path.endsWith('conftest.py') && errors.includes(path));
  return [...uncollected, ...conftests].flatMap((path) => importsIn(tree.text(path)));
}

/** Returns requirements for the packages that the run missed. `installed` has the names of the installed packages. */
export function missedRequirements(
  repo: Repo,
  tree: Tree,
  project: Requirements,
  installed: string[],
  complaints: Complaints,
): string[] {
  const { errors } = complaints;
  const own = ownModules(repo, tree);
  const isForeign = (module: string): boolean => !own.has(module.split('.')[0] ?? '');
  const isNew = (line: string): boolean => ![project.name, ...installed].includes(nameOf(line));
  const listed = (names: string[]): string[] | undefined =>
    names.map((name) => project.listing(name)).find((lines) => lines.length > 0);
  const providing = (module: string): string[] => {
    const known = wellKnown(module);
    // An extra often has the name of the module that it provides, as `bson` does for pymongo.
    if (!known) return listed(namesFor(module)) ?? project.ofExtras([module]);
    // If the table gives versions, only those versions have the module.
    return known.includes('<') ? [known] : (listed([nameOf(known)]) ?? [known]);
  };
  const plugins = (kind: 'options' | 'fixtures' | 'marks', pattern: RegExp): string[] =>
    found(errors, pattern)
      .flatMap((words) => words.split(' '))
      .flatMap((word) => {
        const known = PLUGINS.find((plugin) => plugin[kind]?.test(word))?.name;
        return known
          ? (listed([known]) ?? known)
          : (listed([`pytest-${normalName(word).replace(/^-/, '')}`]) ?? []);
      });

  const missing = missingModules(errors).filter(isForeign);
  const beside = missing.length ? importedBeside(tree, complaints).filter(isForeign) : [];
  const lines = [
    ...missing.flatMap(providing),
    // A listed name, such as `typing`, may be a copy of a module of the standard library. So only the table counts here.
    ...beside.filter((module) => wellKnown(module) && module !== 'distutils').flatMap(providing),
    ...plugins('fixtures', /fixture '(\w+)' not found/g),
    ...plugins('marks', /'(\w+)' not found in `markers`/g),
    ...plugins('marks', /Unknown pytest\.mark\.(\w+)/g),
    ...plugins('options', /(?:Unknown config option|unrecognized arguments): (.*)/g),
    // The project's own errors often name the extra that they need, as in "pip install httpx[http2]".
    ...found(errors, /install ["'`]?([\w.-]+\[[\w,-]+\])/g).flatMap((line) =>
      nameOf(line) === project.name ? project.ofExtras(extrasOf(line)) : [],
    ),
  ].filter(
    (line) => isNew(line) || (line === MODULES.get('pkg_resources') && missing.includes('pkg_resources')),
  );
  if (lines.length > 0) return [...new Set(lines)];
  // We cannot tell which package has the module or the fixture, but the project's developers must have it.
  const isStillMissed = missing.length > 0 || /fixture '\w+' not found|unrecognized arguments/.test(errors);
  return isStillMissed ? project.forDevelopment().filter(isNew) : [];
}
