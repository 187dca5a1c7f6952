// Reading, assigning and deleting attributes, including the properties and descriptors that these operations run.

import { BUILTIN_METHODS } from '../../python/builtins.js';
import type { Role } from '../flow/facts.js';
import { type Call, callOf, enter, enterWrapper, forEffect } from './arguments.js';
import { relatedClasses } from './hierarchy.js';
import { externalValue } from './library-names.js';
import { fieldOf, lookup } from './lookup.js';
import { type CallSite, type Program, siteIn } from './program.js';
import { callSpecial } from './specials.js';
import {
  ANY,
  type Cell,
  constantCell,
  functionValue,
  isObject,
  LIBRARY,
  NO_CELL,
  type ObjectValue,
  OPAQUE,
  objectValue,
  SCALAR_VALUE,
  type Value,
} from './values.js';

const DESCRIPTOR_METHODS: Partial<Record<Role, string>> = {
  getter: '__get__',
  setter: '__set__',
  deleter: '__delete__',
};
const PROPERTY_PARTS = new Map<string, Role>([
  ['fget', 'getter'],
  ['fset', 'setter'],
  ['fdel', 'deleter'],
]);

function runAccessors(program: Program, call: Call, owner: ObjectValue, accessors: Cell, role: Role): void {
  accessors.each((accessor) => {
    const receiver = constantCell(owner);
    if (accessor.kind !== 'role') {
      const args = [owner.kind === 'instance' ? receiver : NO_CELL, ...call.args];
      const special = DESCRIPTOR_METHODS[role] ?? '';
      callSpecial(program, { site: call.site, result: call.result, args }, accessor, special, 'property');
      return;
    }
    const target = accessor.inner.kind === 'wrapper' ? accessor.inner.inner : accessor.inner;
    if (accessor.role !== role || target.kind !== 'function') return;
    const method = functionValue(target.callable, 1);
    if (target === accessor.inner) enter(program, callOf(call, receiver, call.result), method, 'property');
    else enterWrapper(program, callOf(call, receiver, NO_CELL), method);
  });
}

function loadFromObject(program: Program, site: CallSite, to: Cell, owner: ObjectValue, name: string): void {
  if (name === '__class__' && owner.kind === 'instance') {
    to.add(objectValue('class', owner.info, owner.open));
    return;
  }
  if (owner.info.interceptsReads && owner.kind === 'instance') {
    callSpecial(program, forEffect(siteIn(site.caller), [NO_CELL]), owner, '__getattribute__');
  }
  const found = lookup(program, owner, name);
  found.values.flowTo(to);
  if (found.accessors !== NO_CELL)
    runAccessors(program, { site, result: to, args: [] }, owner, found.accessors, 'getter');
  if (found.known) return;
  if (owner.kind === 'super' || name.startsWith('__')) to.add(LIBRARY);
  else if (owner.info.contents && BUILTIN_METHODS.has(name)) to.add(SCALAR_VALUE);
  else if (callSpecial(program, { site, result: to, args: [NO_CELL] }, owner, '__getattr__')) return;
  else if (owner.info.foreignBases.size > 0) to.add(OPAQUE);
}

export function loadFrom(program: Program, site: CallSite, to: Cell, value: Value, name: string): void {
  switch (value.kind) {
    case 'instance':
    case 'class':
    case 'super':
      loadFromObject(program, site, to, value, name);
      return;
    case 'module':
      program.modules.load(value.key, name, to);
      return;
    case 'wrapper':
      if (value.inner.kind === 'instance') loadFromObject(program, site, to, value.inner, name);
      return;
    case 'role':
      if (PROPERTY_PARTS.get(name) === value.role) to.add(value.inner);
      return;
    case 'function':
      if (name === '__func__' || name === '__wrapped__') to.add(functionValue(value.callable));
      return;
    case 'container':
      if (BUILTIN_METHODS.has(name)) to.add(SCALAR_VALUE);
      return;
    case 'external':
      if (value === ANY) return;
      if (value === OPAQUE || value === LIBRARY) to.add(value);
      else if (value !== SCALAR_VALUE) to.add(externalValue(`${value.name}.${name}`));
      else if (BUILTIN_METHODS.has(name)) to.add(value);
  }
}

function attributeNames({ modules }: Program, value: Value): Iterable<string> {
  if (value.kind === 'module') return modules.namesOf(value.key);
  if (!isObject(value)) return [];
  return new Set(relatedClasses(value).flatMap(({ members }) => [...members.keys()]));
}

/** `getattr(x, prefix + unknown + suffix)`. */
export function loadMatching(program: Program, to: Cell, from: Cell, prefix: string, suffix: string): void {
  const hasClue = /[^_]/.test(prefix + suffix);
  // If we know nothing about the name, the likely targets are the methods that no code refers to by name.
  const matches = (name: string): boolean =>
    hasClue
      ? name.length > prefix.length + suffix.length && name.startsWith(prefix) && name.endsWith(suffix)
      : name.startsWith(prefix) && !name.startsWith('__') && !program.loadedNames.has(name);
  const found = program.cell();
  found.each((value) => {
    if (value.kind === 'function')
      to.add(functionValue(value.callable, value.bound, hasClue ? 'getattr' : 'guess'));
    else if (value.kind === 'class' && (prefix || suffix)) to.add(value);
  });
  from.each((value) => {
    for (const name of attributeNames(program, value)) {
      if (!matches(name)) continue;
      if (isObject(value)) lookup(program, value, name).values.flowTo(found);
      else if (value.kind === 'module' && (prefix || suffix)) program.modules.load(value.key, name, found);
    }
  });
}

export function store(program: Program, site: CallSite, into: Cell, name: string, from: Cell): void {
  into.each((owner) => {
    if (owner.kind === 'module') from.flowTo(program.modules.cellOf(owner.key, name) ?? NO_CELL);
    if (owner.kind !== 'instance' && owner.kind !== 'class') return;
    const field = fieldOf(program, owner.info, name);
    if (owner.kind === 'class') {
      // A function that is put on a class becomes a method.
      from.each((value) =>
        field.add(value.kind === 'function' ? functionValue(value.callable, 1, 'method') : value),
      );
      return;
    }
    from.flowTo(field);
    if (program.computedMemberNames.has(name)) {
      runAccessors(program, forEffect(site, [from]), owner, lookup(program, owner, name).accessors, 'setter');
    }
    callSpecial(program, forEffect(site, [NO_CELL, NO_CELL]), owner, '__setattr__');
  });
}

export function remove(program: Program, site: CallSite, from: Cell, name: string): void {
  from.each((owner) => {
    if (owner.kind !== 'instance') return;
    runAccessors(program, forEffect(site), owner, lookup(program, owner, name).accessors, 'deleter');
    callSpecial(program, forEffect(site, [NO_CELL]), owner, '__delattr__');
  });
}
