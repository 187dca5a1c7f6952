// From the name in one of Breakpoint's problems to our functions. A name that fits several is never guessed.
import { posix } from 'node:path';
import type { Target } from '../../core/records.js';
import type { SpecOf } from '../../jobs/spec.js';
import { findDefinitions, isOverload } from '../../python/definitions.js';
import { decodeSource } from '../../python/encoding.js';
import { loadGrammar } from '../../python/grammar.js';
import { reindented } from '../../python/layout.js';
import { readOutline } from '../../python/outline.js';
import { parseModule } from '../../python/parse.js';
import type { Tree } from '../../repos/tree.js';
import type { TheirProblem } from './breakpoint-file.js';

export interface Part {
  target: Target;
  corruption: SpecOf<'confirm'>['corruption'];
}

export type Unplaced = 'no_such_file' | 'no_such_function' | 'ambiguous_function' | 'outside_functions';

const partOf = (target: Target, code: string | null): Part => ({
  target,
  corruption:
    code === null
      ? { method: 'remove' }
      : { method: 'written', name: null, invariant: null, writing: { code } },
});

/** Each function's text, by name and place among its namesakes. */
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

/** Our problems are made of functions, so a class stands for its methods, or for those that its bug changes. */
async function partsOfClass(
  { name, code }: TheirProblem,
  source: string,
  own: Target[],
): Promise<Part[] | Unplaced> {
  const methods = own.filter(({ qualname }) => qualname.replace(/\.[^.]*$/, '') === name);
  if (code === null)
    return methods.length ? methods.map((method) => partOf(method, null)) : 'outside_functions';
  const [before, after] = [await textsIn(source), await textsIn(code)];
  const outer = name.slice(0, name.lastIndexOf('.') + 1);
  const parts = methods.flatMap((method) => {
    const text = after.get(keyOf(method).slice(outer.length))?.text;
    return text === undefined || text === before.get(keyOf(method))?.text ? [] : [partOf(method, text)];
  });
  return parts.length ? parts : 'outside_functions';
}

export async function partsOf(
  problem: TheirProblem,
  tree: Tree,
  functions: Target[],
): Promise<Part[] | Unplaced> {
  const { fpath, name, ordinal, code } = problem;
  const path = [fpath, posix.join(problem.repo.code_path ?? '', fpath)].find((place) => tree.has(place));
  if (path === undefined) return 'no_such_file';
  const own = functions.filter((target) => target.path === path);
  const source = decodeSource(tree.read(path));
  const exact = own.filter(
    (target) => target.qualname === name && target.ordinal === (ordinal ?? target.ordinal),
  );
  if (exact.length === 0 && (await readOutline(tree.read(path))).bases.has(name))
    return partsOfClass(problem, source, own);
  const named =
    exact.length || ordinal !== null ? exact : own.filter(({ qualname }) => qualname.endsWith(`.${name}`));
  const texts = named.length > 1 ? await textsIn(source) : undefined;
  const [only, other] = named.filter((target) => !texts?.get(keyOf(target))?.isStub);
  if (other) return 'ambiguous_function';
  return only ? [partOf(only, code)] : 'no_such_function';
}
