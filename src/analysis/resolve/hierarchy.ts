// The class hierarchy: method resolution orders and subclasses.
import type { Program } from './program.js';
import { type ClassInfo, entryOf, type ObjectValue, objectValue } from './values.js';

/** Base classes that add no attributes that matter to the analysis. */
const INERT_BASES = new Set(['builtins.object', 'typing.Generic', 'abc.ABC']);
const MAPPING_BASE = /dict$|Dict$|Mapping$|Counter$/;
const SEQUENCE_BASE = /^builtins\.(?:list|set|tuple|frozenset)$|deque$/;

/** C3 linearisation. Where Python would reject the order, the first head is taken. */
function merge(orders: ClassInfo[][]): ClassInfo[] {
  const merged: ClassInfo[] = [];
  let remaining = orders.filter((order) => order.length > 0);
  while (remaining.length > 0) {
    const heads = remaining.map((order) => order[0] as ClassInfo);
    const next = heads.find((head) => remaining.every((order) => order.indexOf(head) <= 0)) ?? heads[0];
    merged.push(next as ClassInfo);
    remaining = remaining
      .map((order) => order.filter((info) => info !== next))
      .filter((order) => order.length > 0);
  }
  return merged;
}

function inherit(program: Program, info: ClassInfo, parents: ClassInfo[]): void {
  const [only] = parents;
  info.mro = [
    info,
    ...(only && parents.length === 1 ? only.mro : merge([...parents.map(({ mro }) => mro), parents])),
  ];
  for (const ancestor of info.mro.slice(1)) ancestor.family.push(info);
  info.interceptsReads = definerOf(info, '__getattribute__') !== undefined;
  for (const base of info.bases) {
    if (base.values.length === 0) info.foreignBases.add('');
    for (const value of base.values) {
      if (value.kind === 'external' && !INERT_BASES.has(value.name)) info.foreignBases.add(value.name);
    }
  }
  const own = [...info.foreignBases];
  for (const parent of parents) {
    for (const name of parent.foreignBases) info.foreignBases.add(name);
    info.contents ??= parent.contents;
  }
  if (own.some((name) => MAPPING_BASE.test(name))) info.contents ??= program.container('dict');
  if (own.some((name) => SEQUENCE_BASE.test(name))) info.contents ??= program.container('list');
}

/** Builds the class hierarchy from the values that the base class expressions are known to hold. */
export function buildHierarchy(program: Program): void {
  const state = new Map<ClassInfo, 'open' | 'done'>();
  const parentsOf = (info: ClassInfo): ClassInfo[] => [
    ...new Set(
      info.bases.flatMap(({ values }) =>
        values.flatMap((value) => (value.kind === 'class' ? value.info : [])),
      ),
    ),
  ];
  // A depth-first search with its own stack, which handles parents first. A base that would form a cycle is left out.
  const stack = program.classes.toReversed();
  for (let info = stack.at(-1); info; info = stack.at(-1)) {
    if (!state.has(info)) {
      state.set(info, 'open');
      stack.push(...parentsOf(info).filter((parent) => !state.has(parent)));
      continue;
    }
    stack.pop();
    if (state.get(info) === 'done') continue;
    inherit(
      program,
      info,
      parentsOf(info).filter((parent) => state.get(parent) === 'done'),
    );
    state.set(info, 'done');
  }
  const waiting = program.awaitingHierarchy ?? [];
  program.awaitingHierarchy = undefined;
  for (const resume of waiting) resume();
}

/** The classes that the object may have, and their ancestors. */
export function relatedClasses(object: ObjectValue): readonly ClassInfo[] {
  if (!object.open) return object.info.mro;
  object.related ??= [...new Set(object.classes.flatMap(({ mro }) => mro))];
  return object.related;
}

/** The class whose definition of `name` an instance of `info` gets, or gets through `super()` in `after`. */
export function definerOf(info: ClassInfo, name: string, after?: ClassInfo): ClassInfo | undefined {
  const { mro } = info;
  for (let index = after ? mro.indexOf(after) + 1 : 0; index < mro.length; index++) {
    if (mro[index]?.members.has(name)) return mro[index];
  }
  return undefined;
}

/** The value of `self` or `cls` in a method. It excludes subclasses that override the method and never call it. */
export function receiverIn(owner: ClassInfo, method: string, kind: 'instance' | 'class'): ObjectValue {
  const whole = objectValue(kind, owner, true);
  const reaches = (info: ClassInfo): boolean =>
    definerOf(info, method) === owner || info.mro.some(({ facts }) => facts.borrowed.includes(method));
  const isReplaced =
    whole.open &&
    owner.members.has(method) &&
    relatedClasses(whole).some((info) => info !== owner && info.members.has(method));
  const classes = isReplaced ? owner.family.filter(reaches) : whole.classes;
  if (classes.length === whole.classes.length) return whole;
  if (classes.length === 1) return objectValue(kind, owner, false);
  const key = `${kind} ${classes.map((info) => owner.family.indexOf(info))}`;
  return entryOf(owner.variants, key, () => ({ ...whole, classes, related: undefined, lookups: new Map() }));
}
