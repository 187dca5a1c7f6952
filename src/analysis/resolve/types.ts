// What annotations and `isinstance` tests say about values.
import { definerOf } from './hierarchy.js';
import { externalValue } from './library-names.js';
import { ANY, type Cell, OPAQUE, objectValue, type Value } from './values.js';

const PROTOCOL = externalValue('typing.Protocol');

const CONTAINER_TYPES: Record<string, string> = {
  'builtins.list': 'list',
  'builtins.set': 'list',
  'builtins.frozenset': 'list',
  'builtins.tuple': 'tuple',
  'builtins.dict': 'dict',
};

/** Calls `use` for each type in a cell, where a tuple stands for the types in it. */
function eachType(types: Cell, use: (type: Value) => void): void {
  types.each((type) => (type.kind === 'container' ? type.items.each(use) : use(type)));
}

export function instanceOf(to: Cell, types: Cell, kind: 'instance' | 'class'): void {
  // A name that holds nothing yet is a type variable, an alias made by a call, or a failed import.
  if (types.values.length === 0) to.add(ANY);
  eachType(types, (type) => {
    if (type.kind !== 'class') {
      to.add(type === OPAQUE ? ANY : OPAQUE);
      return;
    }
    // An object matches a protocol by its attributes, not by inheritance, so it may have any class.
    const isProtocol = type.info.bases.some((base) => base.has(PROTOCOL));
    if (isProtocol) to.add(ANY);
    if (!isProtocol || type.info.family.length > 1) to.add(objectValue(kind, type.info, true));
  });
}

function admits(declared: Value, value: Value): boolean {
  if (declared === ANY || declared === OPAQUE) return true;
  if (declared.kind !== 'container') return false;
  return value.kind !== 'instance' || Boolean(value.info.contents ?? definerOf(value.info, '__iter__'));
}

/** A declared class already represents all of its instances. So we drop other objects that only appear to flow here. */
export function typed(to: Cell, from: Cell, type: Cell): void {
  type.each((declared) => declared === ANY || to.add(declared));
  from.each((value) => {
    const isChecked = value.kind === 'instance' || value.kind === 'container';
    if (!isChecked || type.values.some((declared) => admits(declared, value))) to.add(value);
  });
}

function mayBe(value: Value, type: Value): boolean {
  if (type.kind === 'class') return value.kind === 'instance' && value.info.mro.includes(type.info);
  if (type.kind !== 'external' || !type.name.startsWith('builtins.')) return true;
  if (type.name === 'builtins.type') return value.kind === 'class';
  if (value.kind === 'instance') return value.info.foreignBases.has(type.name);
  const containerType = CONTAINER_TYPES[type.name];
  // `tuple(…)` is modelled as a list, so the two are not told apart.
  if (value.kind === 'container')
    return containerType !== undefined && (containerType === 'dict') === (value.type === 'dict');
  return value.kind === 'external';
}

function mustBe(value: Value, type: Value): boolean {
  if (value.kind === 'instance')
    return (
      (type.kind === 'class' || (type.kind === 'external' && type.name.startsWith('builtins.'))) &&
      mayBe(value, type)
    );
  return type.kind === 'external' && type.name === 'builtins.type' && value.kind === 'class';
}

export function narrow(to: Cell, from: Cell, types: Cell, holds: boolean): void {
  // Classes that are named directly are known at this point. A type that is found later does not narrow the value.
  const known = types.values.flatMap((type) => (type.kind === 'container' ? type.items.values : type));
  if (known.length === 0) from.flowTo(to);
  else if (holds) {
    for (const type of known) if (type.kind === 'class') to.add(objectValue('instance', type.info, true));
    from.each((value) => known.some((type) => type.kind !== 'class' && mayBe(value, type)) && to.add(value));
  } else from.each((value) => known.some((type) => mustBe(value, type)) || to.add(value));
}
