// Tells the user what an environment holds, and which install line adds packages to it without losing any.
import { withoutWrittenSecrets } from '../../core/secrets.js';
import { shellWord } from '../../core/wording.js';
import type { RecordBody, Repo } from '../../schema/subjects.js';
import { addAgain } from '../add-again.js';
import { minorOf } from './interpreter.js';
import { canBeEditable, filesIn, type ProjectFiles } from './pyproject.js';
import { nameOf } from './requirement-lines.js';

/** The installer adds these by itself. */
const IMPLICIT = /^(pip|iniconfig)$/;

/** What we chose for an environment, beyond what the project states. */
export function choicesIn({
  added_packages,
  dependency_date,
  python_version,
}: Pick<RecordBody<'environment'>, 'added_packages' | 'dependency_date' | 'python_version'>): string[] {
  return [
    added_packages?.length && `we added packages that the tests need: ${added_packages.join(', ')}`,
    dependency_date &&
      `the newest versions failed, so it has the dependencies of ${dependency_date}, with Python ${minorOf(python_version)}`,
  ].filter((choice) => typeof choice === 'string');
}

/** What pip needs to install a project or a wheel of the snapshot. */
export function localArguments(files: ProjectFiles, path: string): string {
  const isEditable = !files.has(path) && canBeEditable(filesIn(files, path));
  return `${isEditable ? '-e ' : ''}${shellWord(path === '.' ? path : `./${path}`)}`;
}

/** `local` has the paths of the installed projects of the snapshot. */
export function addWithPackages(
  repo: Repo,
  files: ProjectFiles,
  record: RecordBody<'environment'> | undefined,
  local: string[],
  packages: string[],
): string {
  const { install, python } = repo.settings;
  const more = packages.map(shellWord).join(' ');
  const kept = (record?.frozen ?? []).filter(
    (pin) => !IMPLICIT.test(nameOf(pin)) && !packages.map(nameOf).includes(nameOf(pin)),
  );
  const line = install
    ? `${withoutWrittenSecrets(install).trim()}${/#|[;&]\s*$/.test(install) ? '\n' : ' && '}pip install ${more}`
    : ['pip install', ...local.map((path) => localArguments(files, path)), ...kept.map(shellWord), more].join(
        ' ',
      );
  // The versions of an old date may have come with an older Python.
  const samePython = record?.dependency_date && !python ? ` --python ${minorOf(record.python_version)}` : '';
  return addAgain(repo, `--install ${shellWord(line)}${samePython}`);
}
