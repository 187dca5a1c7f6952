import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '../../core/errors.js';
import { ask, findProgram } from '../../sandbox/programs.js';

export interface Interpreter {
  /** The real program, behind any shim or virtual environment. */
  executable: string;
  version: string;
  /** Folders that the interpreter needs in order to run. */
  prefixes: string[];
  /** Its own site-packages, which may hold a clean copy of the code under test. */
  sitePackages: string[];
  canMakePip: boolean;
}

const DESCRIBE = `
import importlib.util, json, os, platform, site, sys
prefixes = sorted({os.path.realpath(sys.base_prefix), sys.base_prefix, sys.base_exec_prefix})
print(json.dumps({
    "executable": os.path.realpath(sys.executable),
    "version": platform.python_version(),
    "prefixes": prefixes,
    "sitePackages": site.getsitepackages(prefixes),
    "canMakePip": importlib.util.find_spec("ensurepip") is not None,
}))`;

export const minorOf = (version: string): string => version.split('.').slice(0, 2).join('.');

async function describe(program: string): Promise<Interpreter | undefined> {
  const answer = await ask(program, ['-I', '-S', '-c', DESCRIBE]);
  if (!answer.ok) return undefined;
  const found = JSON.parse(answer.stdout) as Interpreter;
  // If a virtual environment copied its Python instead of linking to it, realpath does not find the base Python.
  const config = join(found.executable, '../../pyvenv.cfg');
  if (!existsSync(config)) return found;
  const base = await ask(program, ['-I', '-c', 'import sys; print(sys.base_prefix)']);
  return describe(join(base.stdout.trim(), 'bin', `python${minorOf(found.version)}`));
}

async function* programsFor(version: string): AsyncGenerator<string> {
  yield 'python3';
  yield `python${minorOf(version)}`;
  const pyenv = join(process.env.PYENV_ROOT ?? join(homedir(), '.pyenv'), 'versions');
  const installed = existsSync(pyenv) ? readdirSync(pyenv).filter((name) => name.startsWith(version)) : [];
  yield* installed
    .sort()
    .reverse()
    .map((name) => join(pyenv, name, 'bin', 'python'));
  if (findProgram('uv')) yield (await ask('uv', ['python', 'find', '--system', version])).stdout.trim();
}

/** `wanted` is a version such as 3.10, a program's name or path, or null for python3. */
export async function findInterpreter(wanted: string | null): Promise<Interpreter> {
  const isVersion = wanted !== null && /^\d+(\.\d+){0,2}$/.test(wanted);
  for await (const program of isVersion ? programsFor(wanted) : wanted ? [wanted] : ['python3', 'python']) {
    const found = program ? await describe(program) : undefined;
    if (!found || (isVersion && !`${found.version}.`.startsWith(`${wanted}.`))) continue;
    if (Number(found.version.split('.')[1]) >= 9) return found;
    throw new InputError(
      `Python ${found.version} is too old to run tests with. Choose 3.9 or later with "breakpoint add --python".`,
    );
  }
  throw new InputError(
    `Python ${wanted ?? '3'} was not found. Install it, or give its path to "breakpoint add --python".`,
  );
}
