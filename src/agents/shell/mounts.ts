// Checks which files and folders of this machine may be mounted for a command.
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { InputError } from '../../core/errors.js';
import { moduleNames } from '../../repos/layout.js';
import { isUnder } from '../../sandbox/visible.js';
import type { Repo } from '../../schema/subjects.js';
import type { Setting } from '../kinds/kind.js';

const isAtOrUnder = (path: string, folder: string): boolean =>
  path === folder || folder === '/' || isUnder(path, folder);

/** Maps each path that the user gave to its real path. */
export function resolveMounts(given: string[]): Record<string, string> {
  return Object.fromEntries(
    given.map((mount) => {
      const path = resolve(mount.replace(/^~(?=\/|$)/, homedir()));
      if (!existsSync(path))
        throw new InputError(`--mount ${mount}: there is nothing at ${path}. Check the path.`);
      const real = realpathSync(path);
      if ([realpathSync(tmpdir()), '/proc', '/dev'].some((folder) => isAtOrUnder(folder, real)))
        throw new InputError(
          `--mount ${path} would let the agent read the files of other attempts. Mount a more specific folder.`,
        );
      return [path, real];
    }),
  );
}

/**
 * Finds a copy of the repository's package in a mounted folder or Python environment. The agent itself may depend on
 * that package.
 */
export function copyIn(mount: string, repo: Repo): string | undefined {
  const library = join(mount, 'lib');
  const sites = existsSync(library)
    ? readdirSync(library).map((name) => join(library, name, 'site-packages'))
    : [];
  const names = new Set(Object.keys(moduleNames(repo)).map((name) => name.split('.')[0] as string));
  return [mount, ...sites]
    .flatMap((place) =>
      [...names].flatMap((name) => [join(place, name, '__init__.py'), join(place, `${name}.py`)]),
    )
    .find((path) => existsSync(path));
}

/**
 * Refuses a mount that would show the original code, and warns about a mount that has a copy. A mount that contains the
 * workspace is allowed, because the sandbox hides the workspace.
 */
export function checkMounts(given: string[], { workspace, repos }: Setting): string[] {
  const checkouts = repos
    .map(({ origin }) => origin)
    .filter((origin) => isAbsolute(origin) && existsSync(origin));
  const answers = [workspace.root, ...checkouts].map((path) => realpathSync(path));
  return Object.entries(resolveMounts(given)).flatMap(([path, real]) => {
    const answer = answers.find((folder) => isAtOrUnder(real, folder));
    if (answer)
      throw new InputError(
        `--mount ${path} is inside ${answer}, which holds the original code. Move the files that the agent needs to another folder, and mount that folder.`,
      );
    return repos.flatMap((repo) => {
      const copy = copyIn(real, repo);
      return copy
        ? `${repo.name}: the agent can read a copy of this repository's code at ${copy}. Its attempts on this repository will be flagged.`
        : [];
    });
  });
}
