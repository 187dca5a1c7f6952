// Explains why tests fail on the untouched code, and what the user can do about it.
import { groupBy, sum } from '../core/collections.js';
import { counted } from '../core/wording.js';
import { listDistributions } from '../repos/environment/distributions.js';
import { sitePackagesOf } from '../repos/environment/environment.js';
import { ownModules } from '../repos/environment/implied.js';
import { addWithPackages } from '../repos/environment/install-advice.js';
import { minorOf } from '../repos/environment/interpreter.js';
import { type Complaints, missedRequirements, missingModules } from '../repos/environment/missing.js';
import { Requirements } from '../repos/environment/requirements.js';
import type { Tree } from '../repos/tree.js';
import type { RecordBody } from '../schema/subjects.js';
import { findRecord } from '../store/records.js';
import type { Host } from './session.js';

/** If a smaller share of the tests passes, we try other versions, and then say why the tests fail. */
export const GOOD_SHARE = 0.9;

const NETWORK =
  /gaierror|Name or service not known|name resolution|Network is unreachable|Connection refused|NewConnectionError|urlopen error|EndpointConnectionError/;
const SHOWN_CAUSES = 3;

type Outcomes = Pick<RecordBody<'baseline'>, 'tests' | 'collection_errors'>;

/** The command that adds the repository again with all that its environment has, and with these packages. */
export function addPackages({ workspace, repo, environment }: Host, tree: Tree, packages: string[]): string {
  const record = findRecord(workspace, 'environment', repo.environment_id);
  const members = record?.local_packages ?? [];
  const isInstalled =
    listDistributions(sitePackagesOf(environment)).filter(({ isLocal }) => isLocal).length > members.length;
  return addWithPackages(repo, tree, record, [...(isInstalled ? ['.'] : []), ...members], packages);
}

const LEFT_OUT = 'If it needs a file that "add" left out, bring that back with --include PATH.';
const FROM_GIT = 'The source distribution may have left it out. Add the project from its git URL.';

/** For an error of no known kind. */
export function usualAdvice(host: Host, tree: Tree): string {
  const { workspace, repo } = host;
  const notes = findRecord(workspace, 'environment', repo.environment_id)?.notes ?? [];
  return [
    ...notes.map((note) => `Note: ${note}.`),
    `If a package is missing or has the wrong version, correct that in this command: ${addPackages(host, tree, ['PACKAGE'])}`,
    `To run other tests, use --test-command. ${repo.origin.startsWith('pypi:') ? '' : LEFT_OUT}`.trim(),
  ].join('\n');
}

function adviceOnPackage(host: Host, tree: Tree, what: string, complaints: Complaints): string {
  const { workspace, repo, environment } = host;
  const installed = listDistributions(sitePackagesOf(environment));
  const project = new Requirements(
    tree,
    installed.find(({ isLocal }) => isLocal),
    minorOf(environment.interpreter.version),
  );
  const names = installed.map(({ name }) => name);
  const known = missedRequirements(repo, tree, project, names, complaints);
  const notes = findRecord(workspace, 'environment', repo.environment_id)?.notes ?? [];
  const why = known.length
    ? ''
    : ' We do not know which package has it, and we never guess, because anybody can publish a package under that name.';
  return [
    ...notes.map((note) => `Note: ${note}.`),
    `${what} is missing.${why} Install it: ${addPackages(host, tree, known.length ? known : ['PACKAGE'])}`,
  ].join('\n');
}

/** The lines that state the error, without the code that a traceback shows. */
const errorLines = (message: string): string[] => {
  const marked = [...message.matchAll(/^E {2,}(\S.*)$/gm)].map((match) => match[1] ?? '');
  return marked.length ? marked : message.trim().split('\n').slice(-3);
};

/** Other versions of the packages cannot supply the network, a program, or a file of the repository. */
export function mayDependOnVersions(message: string | null): boolean {
  const error = errorLines(message ?? '').join('\n');
  return !NETWORK.test(error) && !/No such file or directory: (?!.*site-packages)/.test(error);
}

/** The last exception that a message names, or else its first line. */
export function headlineOf(message: string): string {
  const lines = errorLines(message);
  return (
    lines.findLast((line) => /^[\w.]*(Error|Exception|Warning|error|Failed)\w*(:|$)/.test(line)) ??
    lines[0] ??
    ''
  ).slice(0, 200);
}

/** Returns undefined if the error is of no known kind. */
export function adviceOn(
  host: Host,
  tree: Tree,
  message: string,
  complaints: Complaints,
): string | undefined {
  const error = errorLines(message).join('\n');
  const isArchive = host.repo.origin.startsWith('pypi:');
  const notThere = (what: string): string =>
    `${what} is not in the snapshot. ${isArchive ? FROM_GIT : LEFT_OUT}`;
  const module = missingModules(error).at(-1);
  const top = module?.split('.')[0] ?? '';
  // Debian puts Python's own test package into a separate system package.
  if (
    /^test(\.(support|test_\w+))?$/.test(module ?? '') &&
    !tree.pythonFiles().some((path) => path.startsWith('test/'))
  )
    return 'They import Python\'s own package "test", which this Python does not include. Choose another one with --python.';
  if (module && ownModules(host.repo, tree).has(top)) {
    const path = module.replaceAll('.', '/');
    const found = tree
      .pythonFiles()
      .find((file) => [`/${path}.py`, `/${path}/__init__.py`].some((end) => `/${file}`.endsWith(end)));
    return found
      ? `Python cannot import ${found} under the name ${module}. Give a --test-command that sets PYTHONPATH, or that starts in another folder.`
      : notThere(`The project's own module ${module}`);
  }
  if (module) return adviceOnPackage(host, tree, `The module ${module}`, complaints);
  const fixture = /fixture '(\w+)' not found/.exec(error)?.[1];
  if (fixture) {
    const advice = adviceOnPackage(host, tree, `The plugin with the fixture ${fixture}`, complaints);
    const hasConftest = tree.pythonFiles().some((path) => path.endsWith('conftest.py'));
    return isArchive && !hasConftest && advice.includes('PACKAGE')
      ? notThere(`A conftest.py with the fixture ${fixture}`)
      : advice;
  }
  if (/attempted relative import with no known parent/.test(error))
    return notThere("The __init__.py of the tests' folder");
  if (NETWORK.test(error)) return 'They need the network or a server, and tests run without the network.';
  if (/not a git repository|Command '\['git'/.test(error))
    return "They need the project's git history, and tests run in a copy that has none.";
  if (isArchive && /symlink|symbolic link/i.test(message) && /^(AssertionError|assert)\b/.test(error))
    return 'They are about symbolic links, and a source distribution usually has copies in place of its links. Add the project from its git URL.';
  const file = /No such file or directory: (?:\w+\()?'([^']+)'/.exec(error)?.[1];
  if (file && /subprocess\.py/.test(message)) return `They need the program ${file}, which is not installed.`;
  return file ? notThere(file.replace(/^.*?\/repo\//, '')) : undefined;
}

/** How many tests a file holds that pytest could not collect. It counts a parametrized test once. */
export const testsIn = (tree: Tree, path: string): number =>
  Math.max(1, tree.text(path).match(/^\s*(async )?def test/gm)?.length ?? 0);

/** Says why tests fail, if too few pass. Skipped tests do not count. */
export function warningOn(
  host: Host,
  tree: Tree,
  { tests, collection_errors }: Outcomes,
  complaints: Complaints,
): string | undefined {
  const failures = [
    ...tests.flatMap(({ id, status, message }) =>
      status === 'passing' || status === 'skipped' ? [] : { test: id, status, message, count: 1 },
    ),
    ...collection_errors.map((error) => ({ ...error, status: 'failing', count: testsIn(tree, error.test) })),
  ];
  const total = (some: typeof failures): number => sum(some.map(({ count }) => count));
  const passing = tests.filter(({ status }) => status === 'passing').length;
  if (passing >= GOOD_SHARE * (passing + total(failures))) return undefined;
  const kindOf = ({ status, message }: (typeof failures)[number]): string => {
    if (status === 'unstable_id') return 'Their ids change from run to run.';
    if (status === 'flaky') return 'They pass in some runs only.';
    if (NETWORK.test(errorLines(message ?? '').join('\n'))) return 'network';
    return headlineOf(message ?? '').replace(/^(\w*AssertionError|assert|FileNotFoundError)\b.*|\d+/g, '$1');
  };
  // Only the first failures of a run have a message.
  const explained = failures.filter(({ status, message }) => message || status !== 'failing');
  const causes = [...groupBy(explained, kindOf)]
    .sort(([, a], [, b]) => total(b) - total(a))
    .slice(0, SHOWN_CAUSES)
    .map(([kind, same]) => {
      const { test, status, message } = same[0] as (typeof failures)[number];
      const advice = status === 'failing' && adviceOn(host, tree, message ?? '', complaints);
      const cause = status === 'failing' ? headlineOf(message ?? '') : kind;
      return `- ${counted(total(same), 'test')}, such as ${test}: ${cause}${advice ? `\n  ${advice.replaceAll('\n', '\n  ')}` : ''}`;
    });
  const among = explained.length < failures.length ? ` of the first ${total(explained)} failures` : '';
  return [
    `Only ${passing} of ${counted(passing + total(failures), 'test')} pass on the original code. The most common causes${among}:`,
    ...causes,
  ].join('\n');
}
