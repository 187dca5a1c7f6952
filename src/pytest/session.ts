// One start of the test command, in a fresh work tree, with the plugin loaded.
import { channel } from 'node:diagnostics_channel';
import { cpSync, existsSync, mkdirSync, statfsSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import { BreakpointError } from '../core/errors.js';
import { packagePath } from '../core/package.js';
import { withScratchFolder } from '../core/scratch.js';
import { withoutSecrets } from '../core/secrets.js';
import type { Environment } from '../repos/environment/environment.js';
import { moduleNames } from '../repos/layout.js';
import type { Tree } from '../repos/tree.js';
import { secretsOf, variablesFor } from '../repos/variables.js';
import type { ProcessResult } from '../sandbox/process.js';
import { findShell } from '../sandbox/programs.js';
import { type Confined, pathInside, runConfined, type Sandbox } from '../sandbox/sandbox.js';
import type { Repo } from '../schema/subjects.js';
import type { Workspace } from '../store/workspace.js';
import { keepBytecode, restoreBytecode } from './bytecode.js';
import { EventReader, type PluginEvent } from './events.js';

const LEAST_FREE_BYTES = 2 ** 20;

/** Where a repository's tests can run. */
export interface Host {
  workspace: Workspace;
  repo: Repo;
  environment: Environment;
  sandbox: Sandbox;
  /** Files outside the work tree that hold a copy of the answer, and so must not be readable. */
  hidden?: string[];
  signal?: AbortSignal | undefined;
}

export interface SessionOptions {
  command: string;
  /**
   * Fields for the plugin. `tests` are the ids at baseline. `messages` is the number of failures that get a traceback.
   */
  request: { kind: 'run' | 'trace' | 'screen'; tests: string[]; messages: number } & Record<string, unknown>;
  /** The plugin's entry point. `plain` leaves the project's own configuration as it is. */
  plugin?: 'hooks' | 'plain';
  /** Further files for the plugin, by name. */
  files?: Iterable<[string, Buffer]>;
  timeoutSeconds: number;
  hashSeed?: number;
  /** Called while the session runs. */
  onEvent?: (event: PluginEvent) => void;
}

export interface Session extends ProcessResult {
  events: PluginEvent[];
  /** Whether the environment's Python started at all. */
  started: boolean;
}

/** Makes the work tree in `scratch` the code that the environment's Python imports. */
export function layOutEnvironment({ repo, environment }: Host, command: string, scratch: string): void {
  const folder = join(scratch, 'repo');
  cpSync(environment.generated, folder, { recursive: true, preserveTimestamps: true });
  // Breakpoint's usual command is `source venv/bin/activate && ./venv/bin/pytest`.
  for (const [name] of command.matchAll(/\.?\bvenv(?=\/bin\/)/g)) {
    if (!existsSync(join(folder, name))) symlinkSync(environment.venv, join(folder, name));
  }
  cpSync(packagePath('src/pytest/plugin'), join(scratch, 'plugin'), { recursive: true });
  mkdirSync(join(scratch, 'io'), { recursive: true });
  writeFileSync(
    join(scratch, 'io', 'roots'),
    [...new Set([...repo.import_roots, ...environment.roots])].join('\n'),
  );
  const aliases = Object.entries(environment.aliases).map((pair) => pair.join('='));
  if (aliases.length) writeFileSync(join(scratch, 'io', 'aliases'), aliases.join('\n'));
}

function prepare(host: Host, tree: Tree, options: SessionOptions, scratch: string): EventReader {
  const { repo, environment } = host;
  tree.writeTo(join(scratch, 'repo'));
  layOutEnvironment(host, options.command, scratch);
  const reader = new EventReader(join(scratch, 'io', 'events.jsonl'));
  const request = {
    ...options.request,
    key: reader.key,
    modules: moduleNames(repo, environment.aliases),
    sources: repo.source_files,
    owns_process: repo.settings.test_command === null,
  };
  writeFileSync(join(scratch, 'io', 'request.json'), JSON.stringify(request));
  for (const [name, content] of options.files ?? []) writeFileSync(join(scratch, 'io', name), content);
  return reader;
}

/** What a process in the environment may see and use. Known places of the original code are hidden. */
export function confinementOf(
  host: Host,
  scratch: string,
): Pick<Confined, 'readOnly' | 'hidden' | 'env' | 'memoryMb' | 'signal'> {
  const { workspace, repo, environment, sandbox } = host;
  const { prefixes, sitePackages } = environment.interpreter;
  const condaCopies = prefixes.flatMap((prefix) => [join(prefix, 'pkgs'), join(prefix, 'envs')]);
  return {
    readOnly: [...prefixes, environment.venv],
    hidden: [
      workspace.root,
      ...(host.hidden ?? []),
      ...sitePackages,
      ...condaCopies,
      ...(isAbsolute(repo.origin) ? [repo.origin] : []),
    ],
    env: {
      PATH: [join(environment.venv, 'bin'), '/usr/local/bin', '/usr/bin', '/bin'].join(delimiter),
      VIRTUAL_ENV: environment.venv,
      PYTHONHASHSEED: '0',
      BREAKPOINT_SCRATCH: pathInside(sandbox, scratch),
    },
    memoryMb: repo.settings.memory_mb,
    signal: host.signal,
  };
}

function start(host: Host, options: SessionOptions, scratch: string): Promise<ProcessResult> {
  const confinement = confinementOf(host, scratch);
  return runConfined(host.sandbox, {
    ...confinement,
    argv: [findShell(), '-c', options.command],
    scratch,
    cwd: 'repo',
    env: {
      ...variablesFor('test_command', host.repo),
      ...confinement.env,
      PYTHONHASHSEED: String(options.hashSeed ?? 0),
      PYTEST_ADDOPTS: `-p breakpoint_plugin.${options.plugin ?? 'hooks'}`,
    },
    timeoutSeconds: options.timeoutSeconds,
  });
}

/** Tests fail on a full disk, and that must not count against the code. */
function checkRoom(scratch: string): void {
  const { bavail, bsize, files, ffree } = statfsSync(scratch);
  if (bavail * bsize >= LEAST_FREE_BYTES && (files === 0 || ffree > 0)) return;
  throw new BreakpointError(
    `The disk of ${tmpdir()} is full, so a test run cannot be trusted. Free some space or set TMPDIR, and run the command again. No stored results are lost.`,
  );
}

function runInScratch(host: Host, tree: Tree, options: SessionOptions): Promise<Session> {
  return withScratchFolder(async (scratch) => {
    const reader = prepare(host, tree, options, scratch);
    // Bytecode contains the path of its file, and only bubblewrap keeps that path the same in every run.
    const bytecode = host.sandbox === 'bubblewrap' ? join(host.environment.folder, 'bytecode') : undefined;
    if (bytecode) restoreBytecode(bytecode, tree, join(scratch, 'repo'));

    const events: PluginEvent[] = [];
    const secrets = secretsOf(host.repo.settings);
    const poll = (): void => {
      for (const event of reader.read()) {
        if ('message' in event && event.message) event.message = withoutSecrets(event.message, secrets);
        events.push(event);
        options.onEvent?.(event);
      }
    };
    const timer = options.onEvent && setInterval(poll, 250);
    try {
      const result = await start(host, options, scratch);
      checkRoom(scratch);
      poll();
      const ranTests = events.some(({ event }) => event === 'test');
      if (bytecode && ranTests) keepBytecode(bytecode, tree, join(scratch, 'repo'));
      const output = withoutSecrets(result.output, secrets);
      return { ...result, output, events, started: existsSync(join(scratch, 'io', 'started')) };
    } finally {
      clearInterval(timer);
      reader.close();
    }
  });
}

/** For benchmarks: the milliseconds of each session, from making its work tree to removing it. */
export const SESSION_TIMES = channel('breakpoint:session-times');

export async function runSession(host: Host, tree: Tree, options: SessionOptions): Promise<Session> {
  const started = performance.now();
  const session = await runInScratch(host, tree, options);
  SESSION_TIMES.publish(performance.now() - started);
  return session;
}
