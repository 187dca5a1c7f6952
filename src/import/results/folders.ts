// Finds the files of results in a folder that another tool wrote.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

export const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

/** The paths in a folder, in the order of their names. Hidden ones are left out, such as Harbor's cache of other jobs. */
export const pathsIn = (folder: string): string[] =>
  (isFolder(folder) ? readdirSync(folder) : [])
    .filter((name) => !name.startsWith('.'))
    .sort()
    .map((name) => join(folder, name));

const named = (name: string, folders: string[]): string[] =>
  folders.map((folder) => join(folder, name)).filter((path) => existsSync(path));

/** Any other path is returned as it is. */
export function resultFilesIn(path: string): string[] {
  if (!isFolder(path)) return [path];
  const inner = pathsIn(path);
  const layouts = [
    // A job or a trial of Harbor, and then a folder of them.
    () => named('result.json', [path]),
    () => named('result.json', inner),
    // A report of SWE-smith or SWE-bench, and mini-swe-agent's trajectories.
    () => [
      ...named('report.json', [path]),
      ...[...inner, ...inner.flatMap(pathsIn)].filter((file) => file.endsWith('.traj.json')),
    ],
    () => inner.filter((file) => /\.eval$|\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d[^/]*\.json$/.test(file)),
  ];
  for (const filesOf of layouts) {
    const files = filesOf();
    if (files.length > 0) return files;
  }
  return [path];
}
