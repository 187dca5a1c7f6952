// Runs an agent's commands in its working copy, with the repository's environment. The copy has no history and no
// bytecode, and all its files have the same timestamp, so the agent cannot see which file was corrupted.
import { delimiter, join } from 'node:path';
import { withScratchFolder } from '../../core/scratch.js';
import { confinementOf, layOutEnvironment } from '../../pytest/session.js';
import type { Suite } from '../../pytest/suite.js';
import { filesOf, walk } from '../../repos/walk.js';
import type { ProcessResult } from '../../sandbox/process.js';
import { pathInside, runConfined } from '../../sandbox/sandbox.js';
import type { Attempt } from '../attempt.js';
import type { Shell, ShellCommand } from './interface.js';
import { WorkFolder } from './work-folder.js';

function start(suite: Suite, scratch: string, command: ShellCommand): Promise<ProcessResult> {
  const confinement = confinementOf(suite, scratch);
  const { env = {}, mounts = {} } = command;
  const [environment, ...system] = String(confinement.env.PATH).split(delimiter);
  const path = [
    environment,
    ...Object.keys(mounts).map((mount) => join(mount, 'bin')),
    ...(env.PATH ? [env.PATH] : system),
  ];
  return runConfined(suite.sandbox, {
    ...command,
    ...confinement,
    scratch,
    cwd: 'repo',
    hidden: [...confinement.hidden, ...(command.hidden ?? [])],
    readOnly: [...confinement.readOnly, ...Object.values(mounts)],
    links: Object.fromEntries(Object.entries(mounts).filter(([known, real]) => known !== real)),
    // With cached bytecode, Python would miss an edit that keeps the file's size and is made within the same second.
    env: { ...env, ...confinement.env, PATH: path.join(delimiter), PYTHONDONTWRITEBYTECODE: '1' },
  });
}

export function withShell<T>(attempt: Attempt, work: (shell: Shell) => Promise<T>): Promise<T> {
  const { shown } = attempt;
  attempt.hasShell = true;
  return withScratchFolder((scratch) => {
    let folder: WorkFolder | undefined;
    // The folder is written at the first command, so an attempt that runs no command uses no disk space for it.
    const open = (): WorkFolder => {
      attempt.tree.writeTo(join(scratch, 'repo'), { hideEdits: true });
      layOutEnvironment(shown, shown.baseline.command, scratch);
      const generated = new Set(filesOf(walk(shown.environment.generated)));
      return new WorkFolder(join(scratch, 'repo'), attempt.tree, generated);
    };
    const run = async (command: ShellCommand): Promise<ProcessResult> => {
      folder ??= open();
      folder.write(attempt.tree);
      const result = await start(shown, scratch, command);
      await attempt.edit(folder.read());
      return result;
    };
    return work({ scratch, inside: pathInside(shown.sandbox, scratch), run });
  });
}
