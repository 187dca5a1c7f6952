// Finds the packages that must not come from an index: the members of a uv workspace, and dependencies with their own source.
import { posix } from 'node:path';
import { matcherOf } from '../contents/ignore-rules.js';
import { normalName } from '../sources/package-name.js';
import {
  filesIn,
  type ProjectFiles,
  readPyproject,
  stringsIn,
  type TomlTable,
  tableAt,
} from './pyproject.js';

export interface Sources {
  /** For each package in the snapshot, its folder or its wheel. */
  local: Map<string, string>;
  /** For each package that comes from git or from a URL, that URL. */
  remote: Map<string, string>;
  /** The packages that the project takes from a folder that is not in the snapshot. */
  outside: Set<string>;
}

function workspaceMembers(files: ProjectFiles, workspace: TomlTable): [name: string, folder: string][] {
  const matching = (globs: unknown): ((path: string) => boolean) => {
    const matcher = matcherOf(stringsIn(globs).map((glob) => `/${posix.join(glob, 'pyproject.toml')}`));
    return (path) => matcher.ignores(path);
  };
  const [isMember, isExcluded] = [matching(workspace.members), matching(workspace.exclude)];
  return files
    .files()
    .filter((path) => path.endsWith('/pyproject.toml') && isMember(path) && !isExcluded(path))
    .map(posix.dirname)
    .flatMap((folder) =>
      stringsIn([tableAt(readPyproject(filesIn(files, folder)), 'project').name]).map(
        (name): [string, string] => [normalName(name), folder],
      ),
    );
}

/** The tables that say where each dependency comes from. */
function statedSources(pyproject: TomlTable): [name: string, source: TomlTable][] {
  const poetry = tableAt(pyproject, 'tool', 'poetry');
  const groups = [poetry, ...Object.values(tableAt(poetry, 'group'))];
  return [
    tableAt(pyproject, 'tool', 'uv', 'sources'),
    tableAt(poetry, 'dev-dependencies'),
    ...groups.map((group) => tableAt(group, 'dependencies')),
  ].flatMap((table) =>
    Object.entries(table).map(([name, source]): [string, TomlTable] => [
      normalName(name),
      tableAt([source].flat()[0]),
    ]),
  );
}

function urlOf({ git, url, rev, tag, branch, subdirectory }: TomlTable): string | undefined {
  const revision = rev ?? tag ?? branch;
  const place = git ? `git+${String(git).replace(/^git\+/, '')}${revision ? `@${revision}` : ''}` : url;
  return place ? `${place}${subdirectory ? `#subdirectory=${subdirectory}` : ''}` : undefined;
}

export function findSources(files: ProjectFiles): Sources {
  const root = readPyproject(files);
  const local = new Map(workspaceMembers(files, tableAt(root, 'tool', 'uv', 'workspace')));
  const sources: Sources = { local, remote: new Map(), outside: new Set() };
  const ownName = normalName(String(tableAt(root, 'project').name));
  // A folder that is added during the loop is read too.
  const folders = new Set(['.', ...local.values()]);
  for (const folder of folders) {
    for (const [name, source] of statedSources(readPyproject(filesIn(files, folder)))) {
      if (name === ownName || local.has(name)) continue;
      const path =
        typeof source.path === 'string' ? posix.join(folder, source.path).replace(/\/$/, '') : undefined;
      const url = urlOf(source);
      if (
        path &&
        !posix.isAbsolute(String(source.path)) &&
        ['', 'pyproject.toml', 'setup.py'].some((file) => files.has(posix.join(path, file)))
      ) {
        local.set(name, path);
        folders.add(path);
      } else if (path || source.workspace) sources.outside.add(name);
      // A published release was built without these settings, and depends on the published packages.
      else if (url && !files.has('PKG-INFO')) sources.remote.set(name, url);
    }
  }
  return sources;
}
