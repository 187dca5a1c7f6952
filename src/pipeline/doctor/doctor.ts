import { accessSync, constants, existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf } from '../../core/errors.js';
import { findInterpreter } from '../../repos/environment/interpreter.js';
import { BUBBLEWRAP_FIX, bubblewrapFault } from '../../sandbox/bubblewrap.js';
import { findSandbox } from '../../sandbox/choose.js';
import { findLandlock } from '../../sandbox/landlock.js';
import { ask } from '../../sandbox/programs.js';
import { setAside } from '../../store/damage.js';
import { MarkerError, WORKSPACE_MARKER, Workspace } from '../../store/workspace.js';
import { openStage, type StageOptions } from '../stage.js';
import { checkStoredData, type DamagedFile, type RepairOptions } from './stored-data.js';

export interface DoctorOptions extends StageOptions, RepairOptions {}

export interface Check {
  name: string;
  /** A warning means that some features are unavailable. A failure means that the main commands cannot work. */
  status: 'ok' | 'warning' | 'failed';
  detail: string;
  fix: string | null;
  /** For the check `data`: the files that are damaged or missing. */
  files?: DamagedFile[];
  /** For the check `data`, after a repair: the commands that make the lost files again, in order. */
  commands?: string[];
}

interface Probe {
  name: string;
  ifAbsent: Exclude<Check['status'], 'ok'>;
  fix: string;
  /** Returns what it found, or throws what is wrong. */
  look(options: DoctorOptions): Promise<string>;
}

async function versionOf(program: string, loss: string): Promise<string> {
  const answer = await ask(program, ['--version']);
  if (!answer.ok) throw new Error(`${program} is not installed, so ${loss}`);
  return answer.stdout.trim();
}

function openWorkspace({ workspace: folder, repair, forget }: DoctorOptions): Workspace {
  try {
    return new Workspace(folder);
  } catch (error) {
    if (!(error instanceof MarkerError && (repair || forget))) throw error;
    const workspace = new Workspace(folder, { isChecked: false });
    setAside(workspace, workspace.path(WORKSPACE_MARKER));
    workspace.writeMarker();
    return workspace;
  }
}

const PROBES: Probe[] = [
  {
    name: 'python',
    ifAbsent: 'failed',
    fix: 'Install Python 3.9 or later (sudo apt install python3, or brew install python), with python3 on the PATH.',
    look: () => findInterpreter(null).then(({ version, executable }) => `Python ${version} at ${executable}`),
  },
  {
    name: 'git',
    ifAbsent: 'warning',
    fix: 'Install it: sudo apt install git, or brew install git.',
    look: () => versionOf('git', 'git URLs cannot be added'),
  },
  {
    name: 'uv',
    ifAbsent: 'warning',
    fix: 'Install it: pipx install uv, or brew install uv.',
    look: () => versionOf('uv', 'environments are built with venv and pip, which is slower'),
  },
  {
    name: 'sandbox',
    ifAbsent: 'warning',
    fix: `${BUBBLEWRAP_FIX} Without any sandbox, commands that run tests need --sandbox none.`,
    async look() {
      const found = await findSandbox('auto');
      if (Array.isArray(found)) throw new Error('neither bubblewrap nor Landlock starts here');
      return `${found} is used by default`;
    },
  },
  {
    name: 'bubblewrap',
    ifAbsent: 'warning',
    fix: BUBBLEWRAP_FIX,
    async look() {
      const fault = await bubblewrapFault();
      if (fault)
        throw new Error(
          `${fault}, so a command agent's network access cannot be limited to its model's host`,
        );
      return `${await versionOf('bwrap', 'it cannot be used')} restricts access to files, processes and the network, and gives tests their own localhost`;
    },
  },
  {
    name: 'landlock',
    ifAbsent: 'warning',
    fix: 'Landlock is needed only if bubblewrap does not start. It comes with Linux 5.19 and later.',
    async look() {
      const landlock = await findLandlock();
      if (typeof landlock === 'string') throw new Error(landlock);
      const signals =
        landlock.version >= 6 ? 'files and signals' : 'files, but not signals to your other processes';
      return `Landlock ${landlock.version} confines ${signals}. A repository's tests can reach this machine's localhost, and an agent's code has no network`;
    },
  },
  {
    name: 'workspace',
    ifAbsent: 'failed',
    fix: 'Pass --workspace a folder that you can write to.',
    async look(options) {
      const workspace = openWorkspace(options);
      let folder = workspace.root;
      while (!existsSync(folder)) folder = dirname(folder);
      accessSync(folder, constants.W_OK);
      return workspace.exists() ? workspace.root : `${workspace.root} (not made yet)`;
    },
  },
];

export async function doctor(options: DoctorOptions): Promise<Check[]> {
  const checks = await Promise.all(
    PROBES.map(({ name, ifAbsent, fix, look }) =>
      look(options).then(
        (detail): Check => ({ name, status: 'ok', detail, fix: null }),
        (error: unknown): Check => ({
          name,
          status: ifAbsent,
          detail: messageOf(error),
          fix: error instanceof MarkerError ? null : fix,
        }),
      ),
    ),
  );
  if (checks.some(({ name, status }) => name === 'workspace' && status !== 'ok')) return checks;
  const stage = openStage(options);
  return stage.workspace.exists()
    ? [...checks, { name: 'data', ...(await checkStoredData(stage, options)) }]
    : checks;
}
