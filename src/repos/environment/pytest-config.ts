// Reads what pytest's configuration says about plugins.
import { parseIni } from '../ini.js';
import { type ProjectFiles, readPyproject, readToml, type TomlTable, tableAt } from './pyproject.js';
import { nameOf } from './requirement-lines.js';
import { PLUGINS } from './well-known.js';

/** The settings of all the files that can configure pytest, each as its key and its text. */
function settingsOf(files: ProjectFiles): [key: string, value: string][] {
  const { ini_options, ...native } = tableAt(readPyproject(files), 'tool', 'pytest');
  const tables: (TomlTable | undefined)[] = [
    ...['pytest.toml', '.pytest.toml'].map((path) => tableAt(readToml(files, path), 'pytest')),
    ...['pytest.ini', '.pytest.ini', 'tox.ini'].map((path) => parseIni(files.text(path)).pytest),
    native,
    tableAt(ini_options),
    parseIni(files.text('setup.cfg'))['tool:pytest'],
  ];
  return tables
    .flatMap((table) => Object.entries(table ?? {}))
    .map(([key, value]) => [
      key,
      Array.isArray(value) ? value.join(' ') : typeof value === 'string' ? value : '',
    ]);
}

const wordsAt = (files: ProjectFiles, wanted: string): string[] =>
  settingsOf(files).flatMap(([key, value]) => (key === wanted ? (value.match(/\S+/g) ?? []) : []));

/** The plugins that the configuration requires, and the well-known plugins whose settings or flags it uses. */
export function configuredPlugins(files: ProjectFiles): string[] {
  const words = [...settingsOf(files).map(([key]) => key), ...wordsAt(files, 'addopts')];
  const required = wordsAt(files, 'required_plugins').filter((word) => /^[a-z]/i.test(word));
  return [
    ...required,
    ...PLUGINS.filter(({ options }) => words.some((word) => options?.test(word))).map(({ name }) => name),
  ];
}

/**
 * Whether the configuration names this plugin. pytest does not start without a plugin that the configuration loads or
 * requires, and tests may depend on a random seed that is set for the plugin.
 */
export function isNamedPlugin(files: ProjectFiles, name: string): boolean {
  if (!name.startsWith('pytest-')) return false;
  const short = name.slice('pytest-'.length).replaceAll('-', '[-_]');
  return (
    new RegExp(`-p ?(pytest[-_])?${short}\\b|--${short}-seed\\b`).test(wordsAt(files, 'addopts').join(' ')) ||
    wordsAt(files, 'required_plugins').map(nameOf).includes(name)
  );
}
