// Installs packages into an environment, either for the first time or again from its record.
import { join } from 'node:path';
import { withoutWrittenSecrets } from '../../core/secrets.js';
import { lastLines } from '../../core/wording.js';
import type { ProcessResult } from '../../sandbox/process.js';
import type { RecordBody, Repo } from '../../schema/subjects.js';
import { addAgain } from '../add-again.js';
import { SetupError } from '../setup-error.js';
import type { Tree } from '../tree.js';
import { listDistributions } from './distributions.js';
import type { Installer } from './installer.js';
import { canBeEditable, filesIn, installability } from './pyproject.js';

export interface Build {
  repo: Repo;
  tree: Tree;
  installer: Installer;
  /** The folder that holds a copy of the tree. */
  folder: string;
  site: string;
}

export function check(repo: Repo, result: ProcessResult, what: string): void {
  if (result.exitCode === 0) return;
  const cause = result.ending === 'timeout' ? 'timed out' : 'failed';
  throw new SetupError(
    'install_failed',
    `Installing ${what} ${cause}:\n${lastLines(result.output, 20)}\nThe installer runs in the sandbox. Of your files, it can read only its own settings and the paths named in them. Fix the cause, or add the repository again with different settings: ${addAgain(repo, '--install "pip install …"')} or --python VERSION.`,
  );
}

/**
 * Installs a project or a wheel of the snapshot, without its dependencies. It tries an editable install first, so that the
 * build writes its generated files into the tree. Old build back ends support only a normal install.
 */
export async function installLocal({ tree, installer, folder }: Build, path: string): Promise<ProcessResult> {
  if (!tree.has(path) && canBeEditable(filesIn(tree, path))) {
    const editable = await installer.install(['--no-deps', '--editable', join(folder, path)]);
    if (editable.exitCode === 0) return editable;
  }
  return installer.install(['--no-deps', join(folder, path)]);
}

export async function installProject(build: Build): Promise<void> {
  const installable = installability(build.tree);
  if (installable === 'no') return;
  const result = await installLocal(build, '.');
  if (installable === 'yes') check(build.repo, result, 'the project');
}

export function lacksPytest(site: string): boolean {
  const pytest = listDistributions(site).find((distribution) => distribution.name === 'pytest');
  return !pytest || (!pytest.isLocal && Number.parseInt(pytest.version, 10) < 7);
}

async function runOwnLine({ repo, installer }: Build, line: string): Promise<void> {
  check(repo, await installer.shell(line), `with "${withoutWrittenSecrets(line)}"`);
}

export async function installWithLine(build: Build, line: string): Promise<void> {
  await runOwnLine(build, line);
  if (lacksPytest(build.site)) check(build.repo, await build.installer.install(['pytest>=7']), 'pytest');
}

export async function installRecorded(
  build: Build,
  { frozen, local_packages = [] }: Pick<RecordBody<'environment'>, 'frozen' | 'local_packages'>,
): Promise<void> {
  const { repo, installer } = build;
  const pin = async (): Promise<void> =>
    check(
      repo,
      await installer.install(['--no-deps', ...frozen]),
      'the package versions recorded for this environment',
    );
  await pin();
  if (repo.settings.install) {
    await runOwnLine(build, repo.settings.install);
    // The user's install line may have upgraded some packages, so we restore the frozen versions.
    return pin();
  }
  await installProject(build);
  for (const path of local_packages) check(repo, await installLocal(build, path), path);
}
