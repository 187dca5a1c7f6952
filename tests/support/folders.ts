import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

export type Files = Record<string, string | Buffer>;

let root: string | undefined;

export function removeFolders(): void {
  if (root) rmSync(root, { recursive: true, force: true });
  root = undefined;
}

/** Removes the common indentation of a template literal that starts with a line break. */
export function dedent(text: string): string {
  const indent = /^\n( *)/.exec(text)?.[1];
  return indent === undefined
    ? text
    : `${text
        .slice(1)
        .replace(new RegExp(`^${indent}`, 'gm'), '')
        .trimEnd()}\n`;
}

export function writeFiles(folder: string, files: Files): string {
  mkdirSync(folder, { recursive: true });
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), typeof content === 'string' ? dedent(content) : content);
  }
  return folder;
}

/** A path that does not exist yet, in a folder that is removed after the file's tests. */
export function newPath(name = 'workspace'): string {
  root ??= realpathSync(mkdtempSync(join(tmpdir(), 'workbench-test-')));
  return join(mkdtempSync(join(root, 'case-')), name);
}

export const newFolder = (files: Files, name = 'project'): string => writeFiles(newPath(name), files);

export function contentsOf(folder: string): Record<string, string> {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const paths = files.map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(
    paths.map((path) => [path.slice(folder.length + 1), readFileSync(path, 'latin1')]),
  );
}
