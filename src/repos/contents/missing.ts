// Finds what a project has but its snapshot lacks: the tests, the content of Git LFS files, and submodules.
import { posix } from 'node:path';
import { counted, shellWord, someNames, withoutCredentials } from '../../core/wording.js';
import type { Repo } from '../../schema/subjects.js';
import { SetupError } from '../setup-error.js';
import { type Files, findTestFiles, PYTEST_CONFIGS } from '../test-files.js';
import type { Tree } from '../tree.js';

export interface Contents extends Files {
  emptyFolders: readonly string[];
  /** False if the file is too large to be a pointer, so that it does not have to be read. */
  mayBePointer?(path: string): boolean;
}

type Source = Pick<Repo, 'name' | 'origin' | 'version'>;

const LFS_POINTER =
  /^version https:\/\/git-lfs\.github\.com\/spec\/v1\r?\n(.*\r?\n)*oid sha256:[0-9a-f]{64}\s+size \d+\s*$/;
export const LARGEST_POINTER = 1024;

const FORGE =
  /^https?:\/\/(?:www\.)?(?:github\.com|bitbucket\.org|codeberg\.org|gitlab\.com)\/(?!sponsors\/)[^/]+\/[^/#?]+/i;
const SOURCE_LABEL = /^(source|repo|code|git)/i;

/** The URL of the project's repository, from the metadata of its source distribution. */
export function sourceUrlIn(metadata: string): string | undefined {
  const headers = metadata.split(/\r?\n\r?\n/)[0] ?? '';
  const links = [
    ...headers.matchAll(/^(?:Project-URL: *([^,\n]*),|Home-page:|Download-URL:) *(https?:[!-~]+)/gim),
  ].map(([, label = '', url = '']) => ({ label, url: withoutCredentials(url) }));
  const repositoryOf = (url: string): string | undefined =>
    // A project on GitLab can be inside several groups.
    /gitlab/.test(url) ? url.replace(/\/(-\/.*|issues.*)?$/, '') : FORGE.exec(url)?.[0];
  const declared = links.find(({ label }) => SOURCE_LABEL.test(label) && !/conduct|cov/i.test(label));
  if (declared) return repositoryOf(declared.url) ?? declared.url;
  return links.map(({ url }) => (FORGE.test(url) ? repositoryOf(url) : undefined)).find(Boolean);
}

/** Explains that a package's archive has no tests. Undefined if it has some, or if the source is not a package. */
export function missingTests({ paths, text }: Files, { name, origin, version }: Source): string | undefined {
  if (!origin.startsWith('pypi:')) return undefined;
  const tests = findTestFiles({ paths: paths.filter((path) => path.endsWith('.py')), text });
  const hasOwnNames = paths.some((path) => PYTEST_CONFIGS.includes(path) && /python_files/.test(text(path)));
  const mayHoldTests = (path: string): boolean =>
    hasOwnNames ||
    /\bdef test|\bTestCase\b/.test(text(path)) ||
    /^test_|_test\.py$/.test(posix.basename(path));
  if ([...tests].some(mayHoldTests)) return undefined;
  const url = paths.includes('PKG-INFO') ? sourceUrlIn(text('PKG-INFO')) : undefined;
  const command = `breakpoint add ${shellWord(`${url ?? 'URL'}@TAG`)} --name ${shellWord(name)}`;
  const where = url ? `The project's source is at ${url}.` : 'Its metadata does not say where its source is.';
  return `source distribution has no tests. ${where} Add it from its git URL, with the tag of release ${version}: ${command}`;
}

/** One note for the Git LFS pointers, and one for the empty submodules. */
export function missingFiles({ paths, text, emptyFolders, mayBePointer = () => true }: Contents): string[] {
  const pointers = paths.filter(
    (path) => mayBePointer(path) && LFS_POINTER.test(text(path).slice(0, LARGEST_POINTER)),
  );
  const submodules = paths
    .filter((path) => posix.basename(path) === '.gitmodules')
    .flatMap((file) =>
      [...text(file).matchAll(/^\s*path\s*=\s*"?(.*?)\/?"?\s*$/gm)].map(([, path = '']) =>
        posix.join(posix.dirname(file), path),
      ),
    )
    .filter((path) => emptyFolders.includes(path));
  return [
    pointers.length &&
      `${counted(pointers.length, 'file has', 'files have')} only a Git LFS pointer in place of the real content: ${someNames(pointers)}. If the tests need the content, install git-lfs, run "git lfs pull" in a checkout, and add that folder`,
    submodules.length &&
      `${counted(submodules.length, 'submodule is', 'submodules are')} empty: ${someNames(submodules)}. If the tests need the files, run "git submodule update --init --recursive --checkout" in a checkout, and add that folder`,
  ].filter((note) => typeof note === 'string');
}

/** If a baseline failed and the snapshot lacks something, returns an error that names it. */
export function withMissingNamed(error: unknown, repo: Repo, tree: Tree): unknown {
  if (!(error instanceof SetupError)) return error;
  const contents: Contents = {
    paths: tree.files(),
    text: (path) => tree.text(path),
    emptyFolders: tree.emptyFolders(),
  };
  // Without test files, what failed can only be the examples in the docstrings, which the authors may never run.
  const isAboutTests = error.outcome !== 'install_failed' && !repo.settings.test_command;
  const noTests = isAboutTests && missingTests(contents, repo);
  if (noTests) return new SetupError('no_tests', `The ${noTests}`);
  const notes = missingFiles(contents).map((note) => `\n${note}.`);
  return notes.length ? new SetupError(error.outcome, error.message + notes.join('')) : error;
}
