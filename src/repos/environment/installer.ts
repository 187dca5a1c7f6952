// uv where present, else venv and pip. Installing runs build scripts, so it happens in the sandbox. It has the
// network there, and only the files and variables that installers need.
import { existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { BreakpointError } from '../../core/errors.js';
import type { Repo } from '../../core/records.js';
import { withoutSecrets } from '../../core/secrets.js';
import { lastLines } from '../../core/wording.js';
import type { ProcessResult } from '../../sandbox/process.js';
import { findProgram, findShell } from '../../sandbox/programs.js';
import { type Confined, pathInside, runConfined, type Sandbox } from '../../sandbox/sandbox.js';
import type { Workspace } from '../../store/workspace.js';
import { DEFAULT_INDEX, readPipSettings } from '../sources/pip-settings.js';
import type { Tree } from '../tree.js';
import { secretsOf, variablesFor } from '../variables.js';
import { layOutInstallerFiles } from './installer-files.js';
import type { Interpreter } from './interpreter.js';

const PASSED_ON =
  /^(USER|LANG|LC_\w+|XDG_CONFIG_\w+|PIP_\w+|UV_\w+|\w+_proxy|\w+_PROXY|SSL_CERT_\w+|\w+_CA_BUNDLE|GIT_SSL_\w+|CC|CXX|\w+FLAGS|PKG_CONFIG_PATH|LD_LIBRARY_PATH|SDKROOT|RUSTUP_HOME)$/;
/** These lead to the user's own files, so they are passed on only where there is no sandbox. */
const OWN_PLACES = /^(PATH|HOME|TMPDIR|NETRC|XDG_\w+|CARGO_HOME)$/;
/** These would send an install somewhere other than the environment, or refuse it. */
const HELD_BACK =
  /^(PIP_(USER|TARGET|PREFIX|ROOT|PYTHON|LOG|REQUIRE_\w+)|UV_(PYTHON|SYSTEM_PYTHON|PROJECT\w*|PUBLISH_\w+))$/;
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

function inherited(names: RegExp): Record<string, string> {
  const wanted = Object.entries(process.env).filter(([name]) => names.test(name) && !HELD_BACK.test(name));
  return Object.fromEntries(wanted) as Record<string, string>;
}

export interface InstallContext {
  workspace: Workspace;
  sandbox: Sandbox;
  signal?: AbortSignal | undefined;
}

export interface Installation extends InstallContext {
  repo: Repo;
  tree: Tree;
  interpreter: Interpreter;
  venv: string;
  /** A copy of the repository, which builds may change. They may also write beside it. */
  copy: string;
  /** An empty folder, for the sandbox's home and temporary files. */
  scratch: string;
}

type Confinement = Omit<Confined, 'argv' | 'cwd'>;

function confinementFor(job: Installation, hasUv: boolean): Confinement {
  const { workspace, sandbox, signal, repo, tree, interpreter, venv, copy, scratch } = job;
  const isOwn = !repo.has_imported_install;
  const settings = {
    ...(hasUv && uvFromPip()),
    ...inherited(PASSED_ON),
    ...(isOwn && variablesFor('install', repo)),
  };
  const declared = tree.files().filter((path) => /^pyproject\.toml$|require.*\.txt$/.test(path));
  const needs = {
    env: settings,
    line: (isOwn && repo.settings.install) || '',
    requirements: isOwn && isAbsolute(repo.origin) ? declared.map((path) => tree.text(path)).join('\n') : '',
  };
  const files =
    sandbox === 'none'
      ? { readOnly: [], env: inherited(OWN_PLACES) }
      : layOutInstallerFiles(needs, scratch, pathInside(sandbox, scratch));
  // A build script could put anything into the user's own cache, for their other projects to install.
  const cache = join(realpathSync(workspace.root), 'cache', 'installer');
  for (const folder of [cache, venv]) mkdirSync(folder, { recursive: true });
  return {
    ...files,
    scratch,
    readOnly: [...interpreter.prefixes, ...files.readOnly],
    writable: [join(copy, '..'), venv, cache],
    hidden: [workspace.root],
    network: 'open',
    timeoutSeconds: INSTALL_SECONDS,
    signal,
    env: {
      ...settings,
      ...files.env,
      ...(sandbox !== 'none' && {
        PIP_CACHE_DIR: join(cache, 'pip'),
        UV_CACHE_DIR: join(cache, 'uv'),
        UV_LINK_MODE: 'copy',
      }),
      PATH: [join(venv, 'bin'), files.env.PATH].join(delimiter),
      VIRTUAL_ENV: venv,
      UV_PROJECT_ENVIRONMENT: venv,
      UV_COMPILE_BYTECODE: '1',
      PIP_DISABLE_PIP_VERSION_CHECK: '1',
      PIP_NO_INPUT: '1',
      PIP_USER: '0',
      NO_COLOR: '1',
    },
  };
}

export class Installer {
  readonly #uv = findProgram('uv');
  readonly #confinement: Confinement;
  readonly name: 'uv' | 'pip' = this.#uv ? 'uv' : 'pip';

  constructor(private readonly job: Installation) {
    this.#confinement = confinementFor(job, this.#uv !== undefined);
  }

  get #python(): string {
    return join(this.job.venv, 'bin', 'python');
  }

  async #run(argv: string[], cwd = this.job.copy): Promise<ProcessResult> {
    const result = await runConfined(this.job.sandbox, { ...this.#confinement, argv, cwd });
    return { ...result, output: withoutSecrets(result.output, secretsOf(this.job.repo.settings)) };
  }

  /** `needsPip`: the user's own install line may call it. */
  async create(needsPip: boolean): Promise<void> {
    const { executable, canMakePip } = this.job.interpreter;
    const outside = join(this.job.copy, '..');
    let made = this.#uv
      ? await this.#run(
          [
            this.#uv,
            'venv',
            '--quiet',
            '--no-project',
            '--allow-existing',
            '--python',
            executable,
            ...(needsPip ? ['--seed'] : []),
            this.job.venv,
          ],
          outside,
        )
      : await this.#run(
          [executable, '-I', '-m', 'venv', ...(canMakePip ? [] : ['--without-pip']), this.job.venv],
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
    const file = (await findRelease('pip', PIP_VERSION, settings, this.job.signal)).find(
      (release) => release.isWheel,
    );
    if (!file)
      throw new BreakpointError(
        `The index has no wheel of pip ${PIP_VERSION}. Install uv, or Python's venv package.`,
      );
    const wheel = join(folder, file.filename);
    writeFileSync(wheel, await downloadRelease(file, settings, this.job.signal));
    return this.#run([this.#python, join(wheel, 'pip'), 'install', '--quiet', '--no-index', wheel], folder);
  }

  /** Runs outside the tree, so that a repository's [tool.uv] table or a module named like pip's cannot interfere. */
  install(args: string[]): Promise<ProcessResult> {
    const outside = join(this.job.copy, '..');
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
