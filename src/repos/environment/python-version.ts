// Chooses a Python that the project supports.
import { InputError } from '../../core/errors.js';
import type { Repo } from '../../schema/subjects.js';
import { addAgain } from '../add-again.js';
import { parseIni } from '../ini.js';
import { SetupError } from '../setup-error.js';
import { findInterpreter, type Interpreter } from './interpreter.js';
import { pipRange } from './non-package.js';
import { type ProjectFiles, readPyproject, stringsIn, tableAt } from './pyproject.js';

const SUPPORTED = ['3.9', '3.10', '3.11', '3.12', '3.13', '3.14'];

const numbersOf = (version: string): number[] =>
  (/^[\d.]*\d/.exec(version)?.[0] ?? '').split('.').map(Number);
const minorNumber = (version: string): number => numbersOf(version)[1] ?? 0;

/** Since 3.9, a new Python has come out every October. */
export const pythonReleaseTime = (version: string): number => Date.UTC(2011 + minorNumber(version), 9, 15);

/** The project's `requires-python`, or '' if it states none. */
export function requiredPython(files: ProjectFiles): string {
  const pyproject = readPyproject(files);
  const [poetry] = stringsIn([tableAt(pyproject, 'tool', 'poetry', 'dependencies').python]);
  const [stated = ''] = stringsIn([
    tableAt(pyproject, 'project')['requires-python'],
    /^Requires-Python: *(.*)$/m.exec(files.text('PKG-INFO'))?.[1],
    poetry && pipRange(poetry),
    parseIni(files.text('setup.cfg')).options?.python_requires,
    /^[^#\n]*\bpython_requires\s*=\s*["']([^"']*)["']/m.exec(files.text('setup.py'))?.[1],
  ]);
  return stated.trim();
}

/** Whether a version such as 3.11.7 is in a range such as `>=3.8, !=3.9.*`. We ignore a part that we cannot read. */
export function allows(range: string, version: string): boolean {
  const have = numbersOf(version);
  return [...range.matchAll(/(~=|==|!=|<=|>=|<|>)\s*(\d[\d.]*\d|\d)(\.\*)?/g)].every(
    ([, sign = '', given = '', star]) => {
      const want = numbersOf(given);
      const orderOf = (length: number): number =>
        Array.from({ length }, (_, at) => (have[at] ?? 0) - (want[at] ?? 0)).find(Boolean) ?? 0;
      // People who write ==3.11 mean every 3.11.
      const order = orderOf(star || sign === '==' ? want.length : 3);
      if (sign === '~=') return order >= 0 && orderOf(want.length - 1) === 0;
      if (sign === '!=') return order !== 0;
      return sign.includes(order === 0 ? '=' : order < 0 ? '<' : '>');
    },
  );
}

async function firstInstalled(minors: string[], range: string): Promise<Interpreter | undefined> {
  for (const minor of minors.filter((one) => allows(range, `${one}.0`) || allows(range, `${one}.99`))) {
    const found = await findInterpreter(minor).catch((error: unknown) => {
      if (!(error instanceof InputError)) throw error;
    });
    if (found && allows(range, found.version)) return found;
  }
  return undefined;
}

/** The user's choice, or else python3 if the project supports it, or else the nearest version that it supports. */
export async function chooseInterpreter(repo: Repo, files: ProjectFiles): Promise<Interpreter> {
  const usual = await findInterpreter(repo.settings.python);
  const range = requiredPython(files);
  if (repo.settings.python || allows(range, usual.version)) return usual;
  const distance = (minor: string): number => Math.abs(minorNumber(minor) - minorNumber(usual.version));
  const found = await firstInstalled(
    SUPPORTED.toSorted((a, b) => distance(a) - distance(b)),
    range,
  );
  if (found) return found;
  // A user's install line may get around the requirement.
  if (repo.settings.install) return usual;
  const fitting = SUPPORTED.find((minor) => allows(range, `${minor}.99`));
  const advice = fitting
    ? `Install one, for example with "uv python install ${fitting}", and run the command again.`
    : `The workbench supports Python ${SUPPORTED[0]} to ${SUPPORTED.at(-1)}.`;
  throw new SetupError(
    'install_failed',
    `The project requires Python ${range}, but python3 is ${usual.version}, and we found no other Python that fits. ${advice} To choose a Python yourself: ${addAgain(repo, '--python VERSION')}`,
  );
}

/** The installed Python that is nearest to the one of that time, if it is older than `current`. */
export function olderInterpreter(
  files: ProjectFiles,
  current: Interpreter,
  time: number,
): Promise<Interpreter | undefined> {
  const ofItsTime = SUPPORTED.findLastIndex((minor) => pythonReleaseTime(minor) < time);
  const older = SUPPORTED.slice(Math.max(0, ofItsTime)).filter(
    (minor) => minorNumber(minor) < minorNumber(current.version),
  );
  return firstInstalled(older, requiredPython(files));
}
