// Installs with uv if it is available, and otherwise with venv and pip.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { BreakpointError } from '../../core/errors.js';
import { withoutSecrets } from '../../core/secrets.js';
import { lastLines } from '../../core/wording.js';
import type { ProcessResult } from '../../sandbox/process.js';
import { findProgram, findShell } from '../../sandbox/programs.js';
import { runConfined } from '../../sandbox/sandbox.js';
import { readPipSettings } from '../sources/pip-settings.js';
import { secretsOf } from '../variables.js';
import { type Confinement, confinementFor, type Installation } from './installer-sandbox.js';

/** The pip version to download if Python has no ensurepip, as on Debian. It supports Python 3.8 and later. */
const PIP_VERSION = '25.0.1';
/** Many old build scripts import pkg_resources, which later versions of setuptools do not have. */
const WITH_PKG_RESOURCES = 'setuptools<80';

export class Installer {
  #uv = findProgram('uv');
  readonly #confinement: Confinement;

  constructor(private readonly job: Installation) {
    this.#confinement = confinementFor(job, this.#uv !== undefined);
  }

  get name(): 'uv' | 'pip' {
    return this.#uv ? 'uv' : 'pip';
  }

  get #python(): string {
    return join(this.job.venv, 'bin', 'python');
  }

  get #besideCopy(): string {
    return join(this.job.copy, '..');
  }

  async #run(
    argv: string[],
    cwd = this.#besideCopy,
    variables: Record<string, string> = {},
  ): Promise<ProcessResult> {
    const env = { ...this.#confinement.env, ...variables };
    const result = await runConfined(this.job.sandbox, { ...this.#confinement, env, argv, cwd });
    return { ...result, output: withoutSecrets(result.output, secretsOf(this.job.repo.settings)) };
  }

  /** Creates the virtual environment. Set `needsPip` if the user's own install line may call pip. */
  async create(needsPip: boolean): Promise<void> {
    const { venv, interpreter } = this.job;
    const { executable, canMakePip } = interpreter;
    // Some installations of uv, such as a snap, need files that the sandbox hides. Then we use pip.
    if (this.#uv && (await this.#run([this.#uv, '--version'])).exitCode !== 0) this.#uv = undefined;
    const uvOptions = ['--quiet', '--no-project', '--allow-existing', '--python', executable];
    let made = this.#uv
      ? await this.#run([this.#uv, 'venv', ...uvOptions, ...(needsPip ? ['--seed'] : []), venv])
      : await this.#run([executable, '-I', '-m', 'venv', ...(canMakePip ? [] : ['--without-pip']), venv]);
    if (made.exitCode === 0 && !this.#uv && !canMakePip) made = await this.#fetchPip();
    if (made.exitCode === 0) return;
    throw new BreakpointError(
      `Cannot make a virtual environment with ${executable}. Run "breakpoint doctor". The failed command printed:\n${lastLines(made.output)}`,
    );
  }

  async #fetchPip(): Promise<ProcessResult> {
    const [{ findRelease }, { downloadRelease }] = await Promise.all([
      import('../sources/pypi.js'),
      import('../sources/package-index.js'),
    ]);
    const settings = readPipSettings();
    const file = (await findRelease('pip', PIP_VERSION, settings, this.job.signal)).find(
      (release) => release.isWheel,
    );
    if (!file)
      throw new BreakpointError(
        `The index has no wheel of pip ${PIP_VERSION}. Install uv, or Python's venv package.`,
      );
    const wheel = join(this.#besideCopy, file.filename);
    writeFileSync(wheel, await downloadRelease(file, settings, this.job.signal));
    return this.#run([this.#python, join(wheel, 'pip'), 'install', '--quiet', '--no-index', wheel]);
  }

  /** Writes a file of constraints, and adds it to the files that the user named in these variables. */
  #constrain(file: string, lines: string[], variables: string[]): Record<string, string> {
    const path = join(this.#besideCopy, file);
    // A build may have left a link here, and we must not write through it.
    rmSync(path, { force: true, recursive: true });
    writeFileSync(path, lines.join('\n'), { flag: 'wx' });
    const { env } = this.#confinement;
    // The variables hold words, so a path with a space must be relative or a URL.
    const word = (name: string): string => (name.startsWith('UV_') ? file : pathToFileURL(path).href);
    return Object.fromEntries(variables.map((name) => [name, `${env[name] ?? ''} ${word(name)}`.trim()]));
  }

  /**
   * Runs outside the tree, so that the repository's [tool.uv] table, or a module with the same name as a module of pip,
   * cannot affect the installer. `constraints` limit the versions of what is installed, but not of the build tools.
   */
  async install(args: string[], constraints: string[] = []): Promise<ProcessResult> {
    const command = this.#uv
      ? [this.#uv, 'pip', 'install', '--quiet', '--no-sources', '--python', this.#python]
      : [this.#python, '-m', 'pip', 'install', '--quiet', '--use-pep517'];
    const limits = constraints.length
      ? this.#constrain('constraints.txt', constraints, ['UV_CONSTRAINT'])
      : {};
    // pip would pass PIP_CONSTRAINT on to builds, so it gets a flag instead.
    const argv = [
      ...command,
      ...(constraints.length && !this.#uv ? ['--constraint', 'constraints.txt'] : []),
      ...args,
    ];
    const result = await this.#run(argv, this.#besideCopy, limits);
    if (result.exitCode === 0 || !result.output.includes("No module named 'pkg_resources'")) return result;
    const forBuilds = ['UV_BUILD_CONSTRAINT', 'PIP_CONSTRAINT', 'PIP_BUILD_CONSTRAINT'];
    const older = this.#constrain('build-constraints.txt', [WITH_PKG_RESOURCES], forBuilds);
    return this.#run(argv, this.#besideCopy, { ...limits, ...older });
  }

  shell(line: string): Promise<ProcessResult> {
    return this.#run([findShell(), '-c', line], this.job.copy);
  }
}
