// Installing runs build scripts, so it happens in the sandbox.
// There the installer can use the network, but it gets only the files and variables that it needs.
import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { type Confined, pathInside, type Sandbox } from '../../sandbox/sandbox.js';
import type { Repo } from '../../schema/subjects.js';
import type { Workspace } from '../../store/workspace.js';
import { DEFAULT_INDEX, readPipSettings } from '../sources/pip-settings.js';
import type { Tree } from '../tree.js';
import { variablesFor } from '../variables.js';
import { layOutInstallerFiles } from './installer-files.js';
import type { Interpreter } from './interpreter.js';

const PASSED_ON =
  /^(USER|LANG|LC_\w+|XDG_CONFIG_\w+|PIP_\w+|UV_\w+|\w+_proxy|\w+_PROXY|SSL_CERT_\w+|\w+_CA_BUNDLE|GIT_SSL_\w+|CC|CXX|\w+FLAGS|PKG_CONFIG_PATH|LD_LIBRARY_PATH|SDKROOT|RUSTUP_HOME|PYENV_VERSION)$/;
/** These variables point to the user's own files, so they are passed on only when there is no sandbox. */
const OWN_PLACES = /^(PATH|HOME|TMPDIR|NETRC|XDG_\w+|CARGO_HOME)$/;
/** These variables would make the installer write outside the environment, or refuse to install. */
const HELD_BACK =
  /^(PIP_(USER|TARGET|PREFIX|ROOT|PYTHON|LOG|REQUIRE_\w+)|UV_(PYTHON|SYSTEM_PYTHON|PROJECT\w*|PUBLISH_\w+))$/;
const INSTALL_SECONDS = 1800;

/** uv does not read pip's settings, and the user's index is usually set there. */
function uvFromPip(): Record<string, string> {
  const { indexes, findLinks, trustedHosts, cert, proxy } = readPipSettings();
  const [index, ...extra] = indexes;
  const variables = {
    // uv has no variable for pip's no-index. An index that does not exist has the same effect, and find-links still works.
    UV_INDEX_URL: index === DEFAULT_INDEX ? '' : (index ?? 'file:///nonexistent'),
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
  /** A copy of the repository, which builds may change. Builds may also write to its parent folder. */
  copy: string;
  /** An empty folder, for the sandbox's home and temporary files. */
  scratch: string;
}

export type Confinement = Omit<Confined, 'argv' | 'cwd'>;

export function confinementFor(job: Installation, hasUv: boolean): Confinement {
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
  // We do not use the user's cache. A build script could put bad packages there, which other projects would install.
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
