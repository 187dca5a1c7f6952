import { parse } from 'smol-toml';
import type { Tree } from '../tree.js';

export type TomlTable = Record<string, unknown>;

export function tableAt(root: unknown, ...keys: string[]): TomlTable {
  const found = keys.reduce((table, key) => (table as TomlTable | undefined)?.[key], root);
  return typeof found === 'object' && found !== null ? (found as TomlTable) : {};
}

export const stringsIn = (list: unknown): string[] =>
  Array.isArray(list) ? list.filter((item) => typeof item === 'string') : [];

export function readPyproject(tree: Tree): TomlTable {
  try {
    return parse(tree.text('pyproject.toml'));
  } catch {
    // The installer reads the same file, so we let the installer report the error.
    return { project: {} };
  }
}

/** Whether there is a project to install. A project that names no build system is often an application. */
export function installability(tree: Tree): 'yes' | 'maybe' | 'no' {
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
