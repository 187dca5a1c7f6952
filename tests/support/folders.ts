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
import { afterAll } from 'vitest';

export type Files = Record<string, string | Buffer>;

const root = realpathSync(mkdtempSync(join(tmpdir(), 'workbench-test-')));
afterAll(() => rmSync(root, { recursive: true, force: true }));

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
export const newPath = (name = 'workspace'): string => join(mkdtempSync(join(root, 'case-')), name);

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
