// Runs an agent's commands in its working copy, with the repository's environment. The copy has no history and no
// bytecode, and its files all have one time, so nothing in it tells what was changed.
import { cpSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { packagePath } from '../../core/package.js';
import { withScratchFolder } from '../../core/scratch.js';
import type { Suite } from '../../pytest/suite.js';
import { isFile, walk } from '../../repos/walk.js';
import type { ProcessResult } from '../../sandbox/process.js';
import { pathInside, runConfined } from '../../sandbox/sandbox.js';
import type { Attempt } from '../attempt.js';
import { WorkFolder } from './work-folder.js';

export interface ShellCommand {
  argv: string[];
  timeoutSeconds: number;
  network?: boolean;
  env?: Record<string, string>;
  /** Real paths, by the path that the user knows. */
  mounts?: Record<string, string>;
}

export interface Shell {
  /** The folder around the working copy, here and as commands see it. */
  scratch: string;
  inside: string;
  /** What the command changed becomes the attempt's working copy. */
  run(command: ShellCommand): Promise<ProcessResult>;
}

/** PYTHONPATH would also lead an outside agent's own Python to the broken code. The plugin's start-up does not. */
function layOut({ repo, environment, baseline }: Suite, scratch: string): void {
  const folder = join(scratch, 'repo');
  cpSync(environment.generated, folder, { recursive: true, preserveTimestamps: true });
  for (const [name] of baseline.command.matchAll(/\.?\bvenv(?=\/bin\/)/g)) {
    if (!existsSync(join(folder, name))) symlinkSync(environment.venv, join(folder, name));
  }
  cpSync(packagePath('src/pytest/plugin'), join(scratch, 'plugin'), { recursive: true });
  mkdirSync(join(scratch, 'io'));
  writeFileSync(
    join(scratch, 'io', 'roots'),
    [...new Set([...repo.import_roots, ...environment.roots])].join('\n'),
  );
  const aliases = Object.entries(environment.aliases).map((pair) => pair.join('='));
  if (aliases.length) writeFileSync(join(scratch, 'io', 'aliases'), aliases.join('\n'));
}

function start(suite: Suite, scratch: string, command: ShellCommand): Promise<ProcessResult> {
  const { workspace, repo, environment, sandbox } = suite;
  const { prefixes, sitePackages } = environment.interpreter;
  const { env = {}, mounts = {} } = command;
  const programs = Object.keys(mounts).map((mount) => join(mount, 'bin'));
  const path = [join(environment.venv, 'bin'), ...programs, env.PATH ?? '/usr/local/bin:/usr/bin:/bin'];
  return runConfined(sandbox, {
    ...command,
    scratch,
    cwd: 'repo',
    readOnly: [...prefixes, environment.venv, ...Object.values(mounts)],
    links: Object.fromEntries(Object.entries(mounts).filter(([known, real]) => known !== real)),
    hidden: [
      workspace.root,
      ...sitePackages,
      ...prefixes.flatMap((prefix) => [join(prefix, 'pkgs'), join(prefix, 'envs')]),
      ...(isAbsolute(repo.origin) ? [repo.origin] : []),
    ],
    env: {
      PYTHONHASHSEED: '0',
      // An edit of the same size within one second would run as its stale bytecode.
      PYTHONDONTWRITEBYTECODE: '1',
      ...env,
      PATH: path.join(delimiter),
      VIRTUAL_ENV: environment.venv,
      BREAKPOINT_SCRATCH: pathInside(sandbox, scratch),
    },
    memoryMb: repo.settings.memory_mb,
    signal: suite.signal,
  });
}

export function withShell<T>(attempt: Attempt, work: (shell: Shell) => Promise<T>): Promise<T> {
  const { shown } = attempt;
  attempt.hasShell = true;
  return withScratchFolder((scratch) => {
    let folder: WorkFolder | undefined;
    // Laid out at the first command, so that an attempt which runs none costs no disk.
    const open = (): WorkFolder => {
      attempt.tree.writeTo(join(scratch, 'repo'), { hideEdits: true });
      layOut(shown, scratch);
      const generated = walk(shown.environment.generated).entries.filter(isFile);
      return new WorkFolder(join(scratch, 'repo'), attempt.tree, new Set(generated.map(({ path }) => path)));
    };
    const run = async (command: ShellCommand): Promise<ProcessResult> => {
      folder ??= open();
      folder.write(attempt.tree);
      const result = await start(shown, scratch, command);
      attempt.edit(folder.read());
      return result;
    };
    return work({ scratch, inside: pathInside(shown.sandbox, scratch), run });
  });
}
