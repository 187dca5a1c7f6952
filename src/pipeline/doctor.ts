import { accessSync, constants, existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf } from '../core/errors.js';
import { findInterpreter } from '../repos/environment/interpreter.js';
import { ask } from '../sandbox/programs.js';
import { BUBBLEWRAP_FIX, bubblewrapFault } from '../sandbox/sandbox.js';
import { Workspace } from '../store/workspace.js';
import type { StageOptions } from './stage.js';

export interface Check {
  name: string;
  /** A warning limits what can be done. A failure stops the main flow. */
  status: 'ok' | 'warning' | 'failed';
  detail: string;
  fix: string | null;
}

interface Probe {
  name: string;
  ifAbsent: Exclude<Check['status'], 'ok'>;
  fix: string;
  /** Returns what it found, or throws what is wrong. */
  look(options: StageOptions): Promise<string>;
}

async function versionOf(program: string, loss: string): Promise<string> {
  const answer = await ask(program, ['--version']);
  if (!answer.ok) throw new Error(`${program} is not installed, so ${loss}`);
  return answer.stdout.trim();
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
    look: () => versionOf('git', "git URLs cannot be added, and a checkout's ignore rules are not applied"),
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
    fix: BUBBLEWRAP_FIX,
    async look() {
      const fault = await bubblewrapFault();
      if (fault) throw new Error(`${fault}, so a model's code runs only under --sandbox none`);
      return versionOf('bwrap', 'there is no sandbox');
    },
  },
  {
    name: 'workspace',
    ifAbsent: 'failed',
    fix: 'Pass --workspace a folder that you can write to.',
    async look(options) {
      const workspace = new Workspace(options.workspace);
      let folder = workspace.root;
      while (!existsSync(folder)) folder = dirname(folder);
      accessSync(folder, constants.W_OK);
      return workspace.exists() ? workspace.root : `${workspace.root} (not made yet)`;
    },
  },
];

export function doctor(options: StageOptions): Promise<Check[]> {
  return Promise.all(
    PROBES.map(({ name, ifAbsent, fix, look }) =>
      look(options).then(
        (detail): Check => ({ name, status: 'ok', detail, fix: null }),
        (error: unknown): Check => ({ name, status: ifAbsent, detail: messageOf(error), fix }),
      ),
    ),
  );
}
