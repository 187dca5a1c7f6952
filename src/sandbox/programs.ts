// The user's own trusted programs (git, Python, pip, uv), which run outside the sandbox.
import { execFile } from 'node:child_process';
import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';

export function findProgram(name: string): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return (name.includes('/') ? [resolve(name)] : folders.map((folder) => resolve(join(folder, name)))).find(
    (path) => {
      try {
        accessSync(path, constants.X_OK);
        return statSync(path).isFile();
      } catch {
        return false;
      }
    },
  );
}

/** Users' commands are often written for bash (`source`, `[[`). */
export function findShell(): string {
  return findProgram('/bin/bash') ?? findProgram('/usr/bin/bash') ?? '/bin/sh';
}

export interface ProgramOutput {
  ok: boolean;
  stdout: string;
  stderr: string;
}

/** Runs a program and returns its output. If the program fails or is missing, `ok` is false and no error is thrown. */
export function ask(
  program: string,
  args: string[],
  options: { cwd?: string; env?: NodeJS.ProcessEnv; signal?: AbortSignal | undefined } = {},
): Promise<ProgramOutput> {
  return new Promise((done, reject) => {
    const child = execFile(program, args, { ...options, maxBuffer: 2 ** 28 }, (error, stdout, stderr) => {
      if (options.signal?.aborted) reject(options.signal.reason);
      done({ ok: !error, stdout, stderr: stderr || (error?.message ?? '') });
    });
    child.stdin?.end();
  });
}
