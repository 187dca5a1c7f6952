import { findInterpreter } from '../../src/repos/environment/interpreter.js';
import { type Confined, runConfined, type Sandbox } from '../../src/sandbox/sandbox.js';
import { dedent, newFolder } from './folders.js';

export const { executable: PYTHON, prefixes } = await findInterpreter(null);

/** Runs Python code in a sandbox, in a new private folder. */
export async function python(sandbox: Sandbox, code: string, options: Partial<Confined> = {}) {
  const scratch = newFolder({ 'repo/keep': '' });
  const result = await runConfined(sandbox, {
    argv: [PYTHON, '-S', '-c', dedent(code)],
    scratch,
    cwd: 'repo',
    hidden: [],
    env: {},
    timeoutSeconds: 60,
    memoryMb: 256,
    ...options,
    readOnly: [...prefixes, ...(options.readOnly ?? [])],
  });
  return { scratch, ...result };
}

/** Python code that prints the name of each of these statements that does not raise OSError. */
export const tryingEach = (statements: Record<string, string>, imports = 'os'): string =>
  [
    `import ${imports}`,
    ...Object.entries(statements).map(
      ([name, statement]) =>
        `try:\n  ${statement}\n  print(${JSON.stringify(name)})\nexcept OSError:\n  pass`,
    ),
  ].join('\n');

export const linesOf = ({ output }: { output: string }): string[] => output.split('\n').filter(Boolean);
