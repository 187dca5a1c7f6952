import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** Runs a program to its end, and returns what it printed. It rejects unless the program succeeds. */
export async function runProgram(
  program: string,
  args: string[],
  { input = '', cwd = '.' } = {},
): Promise<string> {
  const running = promisify(execFile)(program, args, { cwd, maxBuffer: 2 ** 29 });
  // A program that ends without reading its input is judged by its exit code.
  running.child.stdin?.on('error', () => {}).end(input);
  return (await running).stdout;
}
