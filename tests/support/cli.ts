import { type ChildProcess, spawn } from 'node:child_process';
import { packagePath } from '../../src/core/package.js';

export interface Finished {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** Collects what a process prints until it ends. */
export function finishOf(child: ChildProcess): Promise<Finished> {
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name]?.setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  return new Promise((resolve) => child.on('close', (code) => resolve({ code, ...output })));
}

export function startCli(
  workspace: string,
  args: string[],
  env: NodeJS.ProcessEnv = {},
): { child: ChildProcess; finished: Promise<Finished> } {
  const child = spawn(
    process.execPath,
    [packagePath('dist/cli/main.js'), ...args, '--workspace', workspace],
    { env: { ...process.env, ...env } },
  );
  return { child, finished: finishOf(child) };
}

export const cli = (workspace: string, ...args: string[]): Promise<Finished> =>
  startCli(workspace, args).finished;
