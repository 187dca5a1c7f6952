import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../core/errors.js';
import { lastLines, withoutCredentials } from '../../core/wording.js';
import { ask, findProgram, type ProgramOutput } from '../../sandbox/programs.js';
import type { Fetched } from './source.js';

type GitSource = { url: string; revision: string | undefined };

const URL_START = /^(?:git\+)?((?:https?|ssh|git|file):\/\/[^/]*|[\w.-]+@[\w.-]+:)(.+)$/;

/** A git hook sets these variables, and they would make every git command use parts of a different repository. */
const OF_ANOTHER_REPOSITORY =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|ATTR_SOURCE)$/;

/**
 * A commit must give the same files to everybody, because the ids of its problems depend on them. So we turn off the
 * user's settings that change a checkout. Settings for access, such as credentials and proxies, still apply.
 */
const PLAIN_SETTINGS = [
  'core.fsmonitor=false',
  'core.autocrlf=false',
  'core.eol=lf',
  'core.symlinks=true',
  'core.sparseCheckout=false',
  'core.attributesFile=/dev/null',
  'core.hooksPath=/dev/null',
  'clone.defaultRemoteName=origin',
  'submodule.recurse=false',
];
const PLAIN_VARIABLES = { GIT_ATTR_NOSYSTEM: '1', GIT_TEMPLATE_DIR: '' };

const asFlags = (settings: string[]): string[] => settings.flatMap((setting) => ['-c', setting]);

export function gitVariables(): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !OF_ANOTHER_REPOSITORY.test(name));
  return { ...Object.fromEntries(inherited), GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0' };
}

export function git(args: string[], cwd: string, signal?: AbortSignal): Promise<ProgramOutput> {
  const env = { ...gitVariables(), ...PLAIN_VARIABLES };
  return ask('git', [...asFlags(PLAIN_SETTINGS), ...args], { cwd, env, signal });
}

/** Splits `URL[@rev]`. The revision may contain slashes, and the URL may contain `user@`. pip's `#egg=` is ignored. */
export function parseGitUrl(source: string): GitSource | undefined {
  const [, start, rest] = URL_START.exec(source.replace(/#egg=[^&]*$/, '')) ?? [];
  if (!start || !rest) return undefined;
  const at = rest.lastIndexOf('@');
  return at < 0
    ? { url: start + rest, revision: undefined }
    : { url: start + rest.slice(0, at), revision: rest.slice(at + 1) };
}

export async function describeCheckout(folder: string): Promise<Pick<Fetched, 'commit' | 'version'>> {
  const [head, tag] = await Promise.all([
    git(['rev-parse', 'HEAD'], folder),
    git(['describe', '--tags', '--abbrev=0'], folder),
  ]);
  return {
    commit: head.ok ? head.stdout.trim() : null,
    version: /\d+(\.\d+)+/.exec(tag.stdout)?.[0] ?? null,
  };
}

/**
 * Creates a git repository with one version tag. A snapshot has no history, so a build that reads its version from git
 * would fail. We do not set the version through environment variables, because they would also affect every dependency
 * that is built from source. versioningit also wants git to track a file of the project, so the commit holds `tracked`.
 */
export async function tagAsRelease(
  folder: string,
  version: string,
  tracked: string[],
  signal?: AbortSignal,
): Promise<void> {
  const settings = [
    'user.name=breakpoint',
    'user.email=breakpoint@localhost',
    'commit.gpgsign=false',
    'tag.gpgsign=false',
  ];
  for (const step of [
    ['init', '--quiet'],
    ['update-index', '--add', '--', ...tracked],
    ['commit', '--quiet', '--allow-empty', '--message=Snapshot'],
    ['tag', '--annotate', '--message=Snapshot', `v${version}`],
  ]) {
    // Stop at the first failure. If `git init` failed, the next steps could change a repository in a parent folder.
    if (!(await git([...asFlags(settings), ...step], folder, signal)).ok) return;
  }
}

/** Returns the folder of a clone that has no files yet. With `isWhole`, it downloads every version of every file. */
export async function cloneGit(
  url: string,
  scratch: string,
  signal?: AbortSignal,
  isWhole = false,
): Promise<string> {
  const shown = withoutCredentials(url);
  if (!findProgram('git'))
    throw new InputError(`Cannot clone ${shown}: git is not installed. Install it, or add a folder.`);
  const folder = join(scratch, 'checkout');
  const clone = await git(
    ['clone', '--quiet', '--no-checkout', ...(isWhole ? [] : ['--filter=blob:none']), '--', url, folder],
    scratch,
    signal,
  );
  if (clone.ok) return folder;
  throw new InputError(
    `Cannot clone ${shown}. Check the URL and your access. git said:\n${lastLines(clone.stderr, 4)}`,
  );
}

/** Settings that turn off the user's filters, which rewrite files. Git LFS stays, because it fetches the real files. */
async function withoutFilters(folder: string): Promise<string[]> {
  const { stdout } = await git(['config', '--name-only', '--get-regexp', '^filter\\..+\\.'], folder);
  const filters = new Set(stdout.match(/^filter\..+(?=\.\w+$)/gm));
  filters.delete('filter.lfs');
  return [...filters].flatMap((name) =>
    ['smudge=', 'clean=', 'process=', 'required=false'].map((off) => `${name}.${off}`),
  );
}

async function gitStep(step: string[], folder: string, signal?: AbortSignal): Promise<void> {
  const settings = [...(await withoutFilters(folder)), 'submodule.active=.'];
  const answer = await git([...asFlags(settings), ...step], folder, signal);
  if (answer.ok) return;
  throw new InputError(
    `git ${step[0]} failed after the repository was cloned. Clone it yourself, then add the folder. git said:\n${lastLines(answer.stderr, 4)}`,
  );
}

export const checkOut = (folder: string, commit: string, signal?: AbortSignal): Promise<void> =>
  gitStep(['checkout', '--quiet', '--force', '--detach', commit], folder, signal);

export async function fetchGit(
  { url, revision = 'HEAD' }: GitSource,
  scratch: string,
  signal?: AbortSignal,
): Promise<Fetched> {
  const shown = withoutCredentials(url);
  if (/[#&]subdirectory=/.test(url + revision))
    throw new InputError(
      'A git URL cannot have #subdirectory=. Clone the repository and add that folder, or add the whole URL with --code-path.',
    );
  const folder = await cloneGit(url, scratch, signal);
  const commit = await findCommit(folder, revision, signal);
  if (!commit) {
    throw new InputError(`${shown} has no revision "${revision}". Put a branch, tag or commit after the @.`);
  }
  await checkOut(folder, commit, signal);
  if (existsSync(join(folder, '.gitmodules')))
    await gitStep(['submodule', 'update', '--quiet', '--init', '--recursive'], folder, signal);
  const name =
    url
      .replace(/(\/?\.git)?\/*$/, '')
      .split(/[/:]/)
      .at(-1) ?? '';
  return { folder, name, origin: shown, analysisOnly: false, ...(await describeCheckout(folder)) };
}

export async function findCommit(
  folder: string,
  revision: string,
  signal?: AbortSignal,
): Promise<string | undefined> {
  if (revision === '' || revision.startsWith('-')) return undefined;
  const resolve = async (name: string): Promise<string | undefined> => {
    const answer = await git(['rev-parse', '--verify', '--quiet', `${name}^{commit}`], folder, signal);
    return answer.ok ? answer.stdout.trim() : undefined;
  };
  const known = (await resolve(revision)) ?? (await resolve(`origin/${revision}`));
  if (known) return known;
  // A clone lacks the heads of pull requests, and commits that are on no branch, so we fetch the revision by name.
  return (await git(['fetch', '--quiet', 'origin', revision], folder, signal)).ok
    ? resolve('FETCH_HEAD')
    : undefined;
}
