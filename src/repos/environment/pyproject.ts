import { posix } from 'node:path';
import { parse } from 'smol-toml';
import type { Tree } from '../tree.js';

export type TomlTable = Record<string, unknown>;

/** The files of one project. It is a whole repository, or a folder of it. */
export type ProjectFiles = Pick<Tree, 'files' | 'has' | 'text'>;

export function filesIn(tree: ProjectFiles, folder: string): ProjectFiles {
  if (folder === '.') return tree;
  return {
    files: () =>
      tree.files().flatMap((path) => (path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : [])),
    has: (path) => tree.has(posix.join(folder, path)),
    text: (path) => tree.text(posix.join(folder, path)),
  };
}

export function tableAt(root: unknown, ...keys: string[]): TomlTable {
  const found = keys.reduce((table, key) => (table as TomlTable | undefined)?.[key], root);
  return typeof found === 'object' && found !== null ? (found as TomlTable) : {};
}

export const stringsIn = (list: unknown): string[] =>
  Array.isArray(list) ? list.filter((item) => typeof item === 'string') : [];

/** Returns undefined if the file is not valid TOML. A missing file is an empty table. */
export function readToml(files: ProjectFiles, path: string): TomlTable | undefined {
  try {
    return parse(files.text(path));
  } catch {
    return undefined;
  }
}

/** The installer reads the same file, so we let the installer report an error in it. */
export const readPyproject = (files: ProjectFiles): TomlTable =>
  readToml(files, 'pyproject.toml') ?? { project: {} };

/** An editable install of these back ends builds again at each import, from a folder that tests do not have. */
export const canBeEditable = (files: ProjectFiles): boolean =>
  !/^(mesonpy|scikit_build_core)\b/.test(
    String(tableAt(readPyproject(files), 'build-system')['build-backend']),
  );

/** Whether there is a project to install. A project that names no build system is often an application. */
export function installability(tree: ProjectFiles): 'yes' | 'maybe' | 'no' {
  const pyproject = readPyproject(tree);
  const tool = tableAt(pyproject, 'tool');
  const optOuts = [
    tableAt(tool, 'poetry')['package-mode'],
    tableAt(tool, 'uv').package,
    tableAt(tool, 'pdm').distribution,
  ];
  if (optOuts.includes(false)) return 'no';
  if ('build-system' in pyproject || tree.has('setup.py')) return 'yes';
  return 'project' in pyproject || 'poetry' in tool ? 'maybe' : 'no';
}
