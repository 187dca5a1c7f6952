// Changes the settings of a repository and its environment so that they work on another machine.
import { minorOf } from '../../repos/environment/interpreter.js';
import { publicOrigin, UNPUBLISHED_ORIGIN } from '../../repos/origin.js';
import type { RecordBody } from '../../schema/subjects.js';
import type { Privacy } from './privacy.js';

type Repo = RecordBody<'repo'>;
type Environment = RecordBody<'environment'>;

const INDEX_SETTING =
  /(?:(?<!\S)(?:-[if]|--(?:extra-|default-)?index(?:-url)?|--find-links|--trusted-host|--proxy)[\s=]+|\b(?:PIP|UV)_\w*(?:INDEX|LINKS)\w*=|index-url\s+)["']?([^\s"']+)/g;

/** The package indexes that an install line names. */
export const indexesIn = (line: string | null): string[] =>
  [...(line ?? '').matchAll(INDEX_SETTING)].flatMap(([, place = '']) => (place.includes('://') ? place : []));

/** A package that came from a private server is pinned by its version, if the file's name gives one. */
export function portableEnvironment(environment: Environment, repo: string, privacy: Privacy): Environment {
  const frozen = environment.frozen.flatMap((pin) => {
    if (!pin.includes(' @ ') || privacy.text(pin) === pin) return pin;
    const [name] = pin.split(' @ ');
    const version = /-(\d[^-/]*?)(?:-[^/]*\.whl|\.tar\.gz|\.zip)(?:[?#]|$)/.exec(pin)?.[1];
    privacy.notes.push(
      `${repo}: the package ${name} came from a private address, so it is ${version ? `pinned as ${name}==${version}` : 'left out'}.`,
    );
    return version ? `${name}==${version}` : [];
  });
  return { ...environment, frozen };
}

export function portableRepo(repo: Repo, environment: Environment | undefined, privacy: Privacy): Repo {
  const { name, settings } = repo;
  const hasPlaceholder = (line: string): boolean => /\[(path-\w+|server-\w+|key)\]/.test(privacy.text(line));
  const { install, test_command, variables = [] } = settings;
  const needsAuthor =
    install !== null &&
    (hasPlaceholder(install) || variables.some((one) => new RegExp(`\\$\\{?${one}\\b`).test(install)));
  if (needsAuthor)
    privacy.notes.push(
      `${name}: the install line needs a path, a server or a variable of yours, so it is left out. The pinned packages are installed without it.`,
    );
  if (test_command !== null && hasPlaceholder(test_command))
    privacy.notes.push(
      `${name}: the test command holds a path, a server or a secret of yours. That part is hidden, so the command may fail elsewhere: ${privacy.text(test_command)}`,
    );
  const origin = publicOrigin(repo);
  return {
    ...repo,
    origin: origin && privacy.text(origin) === origin ? origin : UNPUBLISHED_ORIGIN,
    settings: {
      ...settings,
      python: settings.python && environment ? minorOf(environment.python_version) : null,
      install: needsAuthor ? null : install,
    },
  };
}
