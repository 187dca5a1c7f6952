// Attribute lookup on classes and instances: through the MRO, subclasses' overrides, and assigned fields.
import { definerOf, relatedClasses } from './hierarchy.js';
import type { Program } from './program.js';
import {
  type Cell,
  type ClassInfo,
  entryOf,
  functionValue,
  type Lookup,
  NO_CELL,
  type ObjectValue,
  objectValue,
  type Resolution,
  type Value,
} from './values.js';

const MISSING: Lookup = { values: NO_CELL, accessors: NO_CELL, known: false };

export function fieldOf(program: Program, info: ClassInfo, name: string): Cell {
  return entryOf(info.fields, name, () => program.cell());
}

function isDescriptor(value: Value): boolean {
  const inner = value.kind === 'wrapper' ? value.inner : value;
  return inner.kind === 'instance' && definerOf(inner.info, '__get__') !== undefined;
}

/** What a class member becomes when it is read. Functions are bound unless they are read from the class. */
function addMember(program: Program, into: Lookup, member: Value, binds: boolean, found: Resolution): void {
  if (member.kind === 'role') {
    const { role, inner } = member;
    const onClass = inner.kind === 'function' && inner.callable.facts.method?.receives === 'class';
    if (role === 'static' || role === 'class') addMember(program, into, inner, role === 'class', found);
    else (binds || onClass ? into.accessors : into.values).add(member);
    return;
  }
  if (isDescriptor(member)) {
    into.accessors.add(member);
    if (binds && member.kind !== 'wrapper') return;
  }
  const inner = member.kind === 'wrapper' ? member.inner : member;
  if (inner.kind !== 'function') {
    into.values.add(member);
    return;
  }
  const method = functionValue(inner.callable, inner.bound || Number(binds), found);
  into.values.add(member === inner ? method : program.wrapper(method));
}

function addDefinitions(
  program: Program,
  into: Lookup,
  owner: ObjectValue,
  name: string,
  binds: boolean,
): void {
  const after = owner.kind === 'super' ? owner.info : undefined;
  const nearest = definerOf(owner.info, name, after);
  const isOverridden =
    owner.open && relatedClasses(owner).some((info) => info !== nearest && info.members.has(name));
  const definers = isOverridden
    ? new Set(owner.classes.map((info) => definerOf(info, name, after)))
    : [nearest];
  for (const definer of definers) {
    if (!definer) continue;
    into.known = true;
    const found = after ? 'super' : definer === nearest ? 'method' : 'override';
    definer.members.get(name)?.each((member) => addMember(program, into, member, binds, found));
  }
}

function addFields(program: Program, into: Lookup, owner: ObjectValue, name: string): void {
  // If a name is only assigned on `self`, only the classes that assign it have that field.
  const anywhere = program.storedFromOutside.has(name);
  for (const info of relatedClasses(owner)) {
    const own = info.fieldNames.has(name);
    if (own || anywhere) fieldOf(program, info, name).flowTo(into.values);
    if (own) info.declared.get(name)?.flowTo(into.values);
    into.known ||= own;
  }
}

export function metaclassOf({ mro }: ClassInfo): ObjectValue | undefined {
  for (const { metaclass } of mro) {
    const value = metaclass.values[0];
    if (value?.kind === 'class') return objectValue('instance', value.info, false);
  }
  return undefined;
}

function fill(program: Program, into: Lookup, owner: ObjectValue, name: string): void {
  if (program.memberNames.has(name)) {
    // `__new__` is a static method, so an explicit call passes the class as an argument.
    addDefinitions(program, into, owner, name, owner.kind !== 'class' && name !== '__new__');
    const metaclass = owner.kind === 'class' && !into.known ? metaclassOf(owner.info) : undefined;
    if (metaclass) addDefinitions(program, into, metaclass, name, true);
  }
  if (owner.kind !== 'super' && program.storedNames.has(name)) addFields(program, into, owner, name);
}

function lacks(program: Program, owner: ObjectValue, name: string): boolean {
  if (program.storedFromOutside.has(name)) return false;
  return !relatedClasses(owner).some(({ members, fieldNames }) => members.has(name) || fieldNames.has(name));
}

export function lookup(program: Program, owner: ObjectValue, name: string): Lookup {
  const known = owner.lookups.get(name);
  if (known) return known;
  if (!program.memberNames.has(name) && !program.storedNames.has(name)) return MISSING;
  if (!program.awaitingHierarchy && owner.kind === 'instance' && lacks(program, owner, name)) {
    owner.lookups.set(name, MISSING);
    return MISSING;
  }
  const result: Lookup = {
    values: program.cell(),
    accessors: program.computedMemberNames.has(name) ? program.cell() : NO_CELL,
    known: false,
  };
  owner.lookups.set(name, result);
  // Until the hierarchy is built, a class has only its own members. That is enough to resolve `class A(B.Inner)`.
  fill(program, result, owner, name);
  program.awaitingHierarchy?.push(() => fill(program, result, owner, name));
  return result;
}
