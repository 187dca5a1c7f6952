// uv where present, else venv and pip. Installing needs the network and runs build scripts, so it happens
// outside the sandbox, with only the variables that installers need.
import { existsSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { BreakpointError } from '../../core/errors.js';
import { lastLines } from '../../core/wording.js';
import { type ProcessResult, runProcess } from '../../sandbox/process.js';
import { findProgram, findShell } from '../../sandbox/programs.js';
import { DEFAULT_INDEX, readPipSettings } from '../sources/pip-settings.js';
import type { Interpreter } from './interpreter.js';

const PASSED_ON =
  /^(PATH|HOME|USER|LANG|LC_\w+|TMPDIR|NETRC|XDG_\w+|PIP_\w+|UV_\w+|\w+_proxy|\w+_PROXY|SSL_CERT_\w+|\w+_CA_BUNDLE|GIT_SSL_\w+|CC|CXX|\w+FLAGS|PKG_CONFIG_PATH|LD_LIBRARY_PATH|SDKROOT|CARGO_HOME|RUSTUP_HOME)$/;
/** These would send an install somewhere other than the environment, or refuse it. */
const HELD_BACK =
  /^(PIP_(USER|TARGET|PREFIX|ROOT|PYTHON|REQUIRE_\w+)|UV_(PYTHON|SYSTEM_PYTHON|PROJECT\w*|PUBLISH_\w+))$/;
const INSTALL_SECONDS = 1800;
/** Fetched where Python comes without ensurepip, as Debian's does. It supports Python 3.8 and later. */
const PIP_VERSION = '25.0.1';

/** uv does not read pip's settings, and the user's index is usually set there. */
function uvFromPip(): Record<string, string> {
  const { indexes, findLinks, trustedHosts, cert, proxy } = readPipSettings();
  const [index, ...extra] = indexes;
  const variables = {
    UV_INDEX_URL: index === DEFAULT_INDEX ? '' : index,
    UV_OFFLINE: index ? '' : '1',
    UV_EXTRA_INDEX_URL: extra.join(' '),
    UV_INDEX_STRATEGY: extra.length ? 'unsafe-best-match' : '',
    UV_FIND_LINKS: findLinks.filter((place) => place.includes('://') || existsSync(place)).join(','),
    UV_INSECURE_HOST: trustedHosts.join(' '),
    SSL_CERT_FILE: cert,
    HTTPS_PROXY: proxy,
  };
  return Object.fromEntries(
    Object.entries(variables).filter((pair): pair is [string, string] => Boolean(pair[1])),
  );
}

export class Installer {
  readonly #uv = findProgram('uv');
  readonly #env: Record<string, string>;
  readonly name: 'uv' | 'pip' = this.#uv ? 'uv' : 'pip';

  /** `tree` is a copy of the repository, which builds may change. */
  constructor(
    private readonly venv: string,
    private readonly tree: string,
    private readonly signal?: AbortSignal,
  ) {
    const inherited = Object.entries(process.env).filter(
      ([name]) => PASSED_ON.test(name) && !HELD_BACK.test(name),
    );
    this.#env = {
      ...(this.#uv ? uvFromPip() : {}),
      ...(Object.fromEntries(inherited) as Record<string, string>),
      PATH: [join(venv, 'bin'), process.env.PATH].join(delimiter),
      VIRTUAL_ENV: venv,
      UV_PROJECT_ENVIRONMENT: venv,
      UV_COMPILE_BYTECODE: '1',
      PIP_DISABLE_PIP_VERSION_CHECK: '1',
      PIP_NO_INPUT: '1',
      PIP_USER: '0',
      NO_COLOR: '1',
    };
  }

  get #python(): string {
    return join(this.venv, 'bin', 'python');
  }

  #run(argv: [string, ...string[]], cwd = this.tree): Promise<ProcessResult> {
    // An installer that outlived a kill would write into the environment that the next command is building.
    const limits = { timeoutSeconds: INSTALL_SECONDS, signal: this.signal, endStrays: true };
    return runProcess(argv, { cwd, env: this.#env, ...limits });
  }

  /** `needsPip`: the user's own install line may call it. */
  async create(interpreter: Interpreter, needsPip: boolean): Promise<void> {
    const { executable, canMakePip } = interpreter;
    const outside = join(this.tree, '..');
    let made = this.#uv
      ? await this.#run(
          [
            this.#uv,
            'venv',
            '--quiet',
            '--no-project',
            '--python',
            executable,
            ...(needsPip ? ['--seed'] : []),
            this.venv,
          ],
          outside,
        )
      : await this.#run(
          [executable, '-I', '-m', 'venv', ...(canMakePip ? [] : ['--without-pip']), this.venv],
          outside,
        );
    if (made.exitCode === 0 && !this.#uv && !canMakePip) made = await this.#fetchPip(outside);
    if (made.exitCode === 0) return;
    throw new BreakpointError(
      `Cannot make a virtual environment with ${executable}. Run "breakpoint doctor". It said:\n${lastLines(made.output)}`,
    );
  }

  async #fetchPip(folder: string): Promise<ProcessResult> {
    const [{ findRelease }, { downloadRelease }] = await Promise.all([
      import('../sources/pypi.js'),
      import('../sources/package-index.js'),
    ]);
    const settings = readPipSettings();
    const file = (await findRelease('pip', PIP_VERSION, settings, this.signal)).find(
      (release) => release.isWheel,
    );
    if (!file)
      throw new BreakpointError(
        `The index has no wheel of pip ${PIP_VERSION}. Install uv, or Python's venv package.`,
      );
    const wheel = join(folder, file.filename);
    writeFileSync(wheel, await downloadRelease(file, settings, this.signal));
    return this.#run([this.#python, join(wheel, 'pip'), 'install', '--quiet', '--no-index', wheel], folder);
  }

  /** Runs outside the tree, so that a repository's [tool.uv] table or a module named like pip's cannot interfere. */
  install(args: string[]): Promise<ProcessResult> {
    const outside = join(this.tree, '..');
    if (this.#uv)
      return this.#run(
        [this.#uv, 'pip', 'install', '--quiet', '--no-sources', '--python', this.#python, ...args],
        outside,
      );
    return this.#run([this.#python, '-m', 'pip', 'install', '--quiet', ...args], outside);
  }

  shell(line: string): Promise<ProcessResult> {
    return this.#run([findShell(), '-c', line]);
  }
}
