// Installs packages into an environment, either for the first time or again from the recorded (frozen) versions.
import { withoutWrittenSecrets } from '../../core/secrets.js';
import { lastLines } from '../../core/wording.js';
import type { ProcessResult } from '../../sandbox/process.js';
import type { Repo } from '../../schema/subjects.js';
import { addAgain } from '../add-again.js';
import { SetupError } from '../setup-error.js';
import type { Tree } from '../tree.js';
import { listDistributions } from './distributions.js';
import { impliedRequirements } from './implied.js';
import type { Installer } from './installer.js';
import { installability } from './pyproject.js';
import { nameOf, runtimeRequirements, testRequirements } from './requirements.js';

export interface Build {
  repo: Repo;
  tree: Tree;
  installer: Installer;
  /** The folder that holds a copy of the tree. */
  folder: string;
  site: string;
}

function check(repo: Repo, result: ProcessResult, what: string): void {
  if (result.exitCode === 0) return;
  const cause = result.ending === 'timeout' ? 'timed out' : 'failed';
  throw new SetupError(
    'install_failed',
    `Installing ${what} ${cause}:\n${lastLines(result.output, 20)}\nThe installer runs in the sandbox. Of your files, it can read only its own settings and the paths named in them. Fix the cause, or add the repository again with different settings: ${addAgain(repo, '--install "pip install …"')} or --python VERSION.`,
  );
}

/**
 * Tries an editable install first, so that the build writes its generated files into the tree.
 * Old build backends support only a normal install.
 */
async function installProject({ repo, tree, installer, folder }: Build, flags: string[]): Promise<void> {
  if (repo.settings.install)
    return check(
      repo,
      await installer.shell(repo.settings.install),
      `with "${withoutWrittenSecrets(repo.settings.install)}"`,
    );
  const installable = installability(tree);
  if (installable === 'no') return;
  const editable = await installer.install([...flags, '--editable', folder]);
  if (editable.exitCode === 0) return;
  const copied = await installer.install([...flags, folder]);
  if (installable === 'yes') check(repo, copied, 'the project');
}

/** One outdated requirement should not block the whole suite. The baseline shows whether a missing package matters. */
async function installLeniently(installer: Installer, requirements: string[]): Promise<string[]> {
  if (requirements.length === 0 || (await installer.install(requirements)).exitCode === 0) return [];
  const notes: string[] = [];
  for (const requirement of requirements) {
    if ((await installer.install([requirement])).exitCode === 0) continue;
    const name = nameOf(requirement);
    const unpinned =
      /[<>=~]/.test(requirement.split(';')[0] ?? '') && (await installer.install([name])).exitCode === 0;
    notes.push(
      unpinned
        ? `${requirement} did not install, so another version of it is used`
        : `${requirement} did not install`,
    );
  }
  return notes;
}

/** Returns notes on what could not be installed as declared. */
export async function installDetected(build: Build): Promise<string[]> {
  const { repo, tree, installer, site } = build;
  await installProject(build, []);
  const notes: string[] = [];
  if (!repo.settings.install) {
    const project = listDistributions(site).find((distribution) => distribution.isLocal);
    if (!project) {
      const runtime = runtimeRequirements(tree);
      if (runtime.length) check(repo, await installer.install(runtime), 'its requirements');
    }
    const declared = testRequirements(tree, project);
    const taken = new Set([...declared.map(nameOf), project?.name]);
    const implied = [...new Set([...impliedRequirements(repo, tree), 'pytest'])].filter(
      (name) => !taken.has(name),
    );
    notes.push(...(await installLeniently(installer, [...declared, ...implied])));
  }
  const pytest = listDistributions(site).find((distribution) => distribution.name === 'pytest');
  if (!pytest || (!pytest.isLocal && Number.parseInt(pytest.version, 10) < 7)) {
    check(repo, await installer.install(['pytest>=7']), 'pytest');
  }
  return notes;
}

export async function installFrozen(build: Build, frozen: string[]): Promise<void> {
  const pin = async (): Promise<void> =>
    check(
      build.repo,
      await build.installer.install(['--no-deps', ...frozen]),
      'the package versions recorded for this environment',
    );
  await pin();
  await installProject(build, ['--no-deps']);
  // The user's install line may have upgraded some packages, so we restore the frozen versions.
  if (build.repo.settings.install) await pin();
}
