// The workspace's repositories by name.
import { InputError } from '../core/errors.js';
import { compareText } from '../core/hash.js';
import type { Repo } from '../schema/subjects.js';
import { listRecords } from '../store/records.js';
import type { Workspace } from '../store/workspace.js';

/** The latest revision of each repository, sorted by name. */
export function currentRepos(workspace: Workspace): Repo[] {
  const oldestFirst = listRecords(workspace, 'repo').sort(
    (a, b) => a.revision - b.revision || compareText(b.id, a.id),
  );
  return [...new Map(oldestFirst.map((repo) => [repo.name, repo])).values()].sort((a, b) =>
    compareText(a.name, b.name),
  );
}

/** The repositories with these names, or all repositories if `names` is empty. */
export function namedRepos(workspace: Workspace, names: readonly string[] = []): Repo[] {
  const repos = currentRepos(workspace);
  if (repos.length === 0) {
    throw new InputError(
      `The workspace ${workspace.root} has no repositories. Add one with "breakpoint add FOLDER".`,
    );
  }
  const unknown = names.find((name) => !repos.some((repo) => repo.name === name));
  if (unknown !== undefined) {
    const known = repos.map((repo) => repo.name).join(', ');
    throw new InputError(
      `There is no repository "${unknown}". Use one of: ${known}. Or add it with "breakpoint add".`,
    );
  }
  return names.length ? repos.filter((repo) => names.includes(repo.name)) : repos;
}
