// Finds the functions that a Breakpoint problem names. A name that matches several functions is rejected.
import { posix } from 'node:path';
import type { ProblemEdit } from '../../corruptions/request.js';
import { methodsOfClass, oneFunction, type Selection } from '../../pipeline/corrupt/selectors/selector.js';
import { findDefinitions, isOverload } from '../../python/definitions.js';
import { decodeSource } from '../../python/encoding.js';
import { loadGrammar } from '../../python/grammar.js';
import { reindented } from '../../python/layout.js';
import { readOutline } from '../../python/outline.js';
import { parseModule } from '../../python/parse.js';
import type { Tree } from '../../repos/tree.js';
import type { Target } from '../../schema/fields.js';
import type { TheirProblem } from './breakpoint-file.js';

/** One edit for each target. */
export interface PlacedProblem extends Selection {
  edits: ProblemEdit[];
}

export type Unplaced = 'no_such_file' | 'no_such_function' | 'ambiguous_function' | 'outside_functions';

const editOf = (target: Target, code: string | null): ProblemEdit =>
  code === null
    ? { by: 'removal', target }
    : { by: 'writing', target, name: null, invariant: null, writing: { code } };

/** Each function's text, keyed by its name and its position among the functions with the same name. */
async function textsIn(source: string): Promise<Map<string, { text: string; isStub: boolean }>> {
  const module = parseModule(source, await loadGrammar());
  return new Map(
    findDefinitions(module).map((found) => [
      `${found.qualname}#${found.ordinal}`,
      { text: reindented(module, found, '').join('\n'), isStub: isOverload(found) },
    ]),
  );
}

const keyOf = ({ qualname, ordinal }: Target): string => `${qualname}#${ordinal}`;

/** If a bug is given as a whole class, its targets are the methods whose text differs from the original. */
async function placeClass(
  { name, code }: TheirProblem,
  source: string,
  own: Target[],
): Promise<PlacedProblem | Unplaced> {
  const [before, after] = [await textsIn(source), await textsIn(code ?? '')];
  const outer = name.slice(0, name.lastIndexOf('.') + 1);
  const textOf = (method: Target): string | null =>
    after.get(keyOf(method).slice(outer.length))?.text ?? null;
  const isChanged = (method: Target): boolean =>
    ![null, before.get(keyOf(method))?.text].includes(textOf(method));
  const selection = methodsOfClass(name, code === null ? own : own.filter(isChanged));
  const edits = selection.targets.map((method) => editOf(method, textOf(method)));
  return edits.length ? { ...selection, edits } : 'outside_functions';
}

export async function placeProblem(
  problem: TheirProblem,
  tree: Tree,
  functions: Target[],
): Promise<PlacedProblem | Unplaced> {
  const { fpath, name, ordinal, code } = problem;
  const path = [fpath, posix.join(problem.repo.code_path ?? '', fpath)].find((place) => tree.has(place));
  if (path === undefined) return 'no_such_file';
  const own = functions.filter((target) => target.path === path);
  const source = decodeSource(tree.read(path));
  const exact = own.filter(
    (target) => target.qualname === name && target.ordinal === (ordinal ?? target.ordinal),
  );
  if (exact.length === 0 && (await readOutline(tree.read(path))).bases.has(name))
    return placeClass(problem, source, own);
  const named =
    exact.length || ordinal !== null ? exact : own.filter(({ qualname }) => qualname.endsWith(`.${name}`));
  const texts = named.length > 1 ? await textsIn(source) : undefined;
  const [only, other] = named.filter((target) => !texts?.get(keyOf(target))?.isStub);
  if (other) return 'ambiguous_function';
  return only ? { ...oneFunction(only), edits: [editOf(only, code)] } : 'no_such_function';
}
