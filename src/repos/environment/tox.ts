// Reads what tox would install to run the tests, from its INI form or its TOML form.
import { type Ini, parseIni } from '../ini.js';
import { type ProjectFiles, readPyproject, readToml, type TomlTable, tableAt } from './pyproject.js';

/** The values of one setting of a test environment, such as `deps`. */
export type Settings = (key: string) => string[];

/** The factors of an environment's name that describe a plain run of the tests. */
function factorsOf(python: string): Set<string> {
  const system = process.platform === 'darwin' ? ['darwin', 'macos'] : ['linux'];
  const versions = [python, `py${python}`, `py${python.replace('.', '')}`];
  return new Set(['py', 'py3', 'test', 'tests', 'unit', 'pytest', ...versions, ...system]);
}

/** Turns `py{39,310}-tests` into `py39-tests` and `py310-tests`. */
function expanded(text: string): string[] {
  const [, before, choices, after] = /^(.*?)\{([^{}]*)\}(.*)$/.exec(text) ?? [];
  if (choices === undefined) return text.split(',').map((name) => name.trim());
  return choices.split(',').flatMap((choice) => expanded(`${before}${choice.trim()}${after}`));
}

const holds = (condition: string, factors: Set<string>): boolean =>
  expanded(condition).some((name) =>
    name
      .split('-')
      .every((factor) => (factor.startsWith('!') ? !factors.has(factor.slice(1)) : factors.has(factor))),
  );

/** The other factors with which the list of environments runs the tests, such as `crypto` in `py311-crypto`. */
function variantsIn(ini: Ini): string[] {
  const { envlist = '', env_list = envlist } = ini.tox ?? ini['tox:tox'] ?? {};
  return (env_list.match(/(?:\{[^}]*\}|[^\s,])+/g) ?? [])
    .flatMap(expanded)
    .filter((name) => /^py3/.test(name))
    .flatMap((name) => name.split('-').filter((factor) => !/^(py|doc|lint|dev|typ|mypy)/.test(factor)));
}

function fromIni(ini: Ini, factors: Set<string>): Settings {
  // Extras only add features, so we take those of every variant. The `deps` of two variants often contradict each other.
  const forExtras = new Set([...factors, ...variantsIn(ini)]);
  const applies = (condition: string, key: string): boolean =>
    holds(condition, factors) || (key === 'extras' && holds(condition, forExtras));
  const linesAt = (section: string, key: string, depth: number): string[] =>
    (ini[section]?.[key] ?? '').split('\n').flatMap((text) => {
      const [, condition, line = text] = /^([\w{}!,. -]+?):\s+(.*)$/.exec(text) ?? [];
      if (condition && !applies(condition, key)) return [];
      const [, other, otherKey = ''] = /^\{\[(.+)\](\w+)\}$/.exec(line) ?? [];
      return other ? (depth < 5 ? linesAt(other, otherKey, depth + 1) : []) : line || [];
    });
  const sections = Object.keys(ini).filter(
    (name) =>
      name === 'testenv' || (name.startsWith('testenv:') && holds(name.slice('testenv:'.length), factors)),
  );
  return (key) => sections.flatMap((section) => linesAt(section, key, 0));
}

function fromToml(tox: TomlTable, factors: Set<string>): Settings {
  const valuesOf = (value: unknown, depth: number): string[] => {
    if (typeof value === 'string') return [value];
    if (Array.isArray(value)) return value.flatMap((item) => valuesOf(item, depth));
    const { replace, of, env, key } = tableAt(value);
    if (replace !== 'ref' || depth >= 5) return [];
    const path = (Array.isArray(of) ? of : ['env', env, key]).map(String);
    const inTox = path.slice(path[0] === 'tool' ? 2 : 0);
    return valuesOf(tableAt(tox, ...inTox.slice(0, -1))[inTox.at(-1) ?? ''], depth + 1);
  };
  const named = Object.entries(tableAt(tox, 'env')).filter(([name]) => holds(name, factors));
  const tables = [tox.env_run_base, ...named.map(([, table]) => table)];
  return (key) => tables.flatMap((table) => valuesOf(tableAt(table)[key], 0));
}

/** `python` is a version such as 3.11. */
export function toxSettings(files: ProjectFiles, python: string): Settings {
  const factors = factorsOf(python);
  const inPyproject = tableAt(readPyproject(files), 'tool', 'tox');
  const texts = [files.text('tox.ini'), files.text('setup.cfg'), String(inPyproject.legacy_tox_ini ?? '')];
  const forms = [
    ...texts.map((text) => fromIni(parseIni(text), factors)),
    ...[inPyproject, readToml(files, 'tox.toml') ?? {}].map((tox) => fromToml(tox, factors)),
  ];
  return (key) => forms.flatMap((settings) => settings(key));
}
