// The special methods behind operators, iteration, subscripts and `with`.
import { type Call, callOf, enter, enterWrapper, forEffect } from './arguments.js';
import { containerOf, slotOf, tailOf, takeElement } from './elements.js';
import { definerOf } from './hierarchy.js';
import { externalValue } from './library-names.js';
import { lookup, metaclassOf } from './lookup.js';
import { BREADTH, type CallSite, type Program, siteIn } from './program.js';
import {
  type Cell,
  constantCell,
  LIBRARY,
  NO_CELL,
  OPAQUE,
  type Resolution,
  SCALAR_VALUE,
  type Value,
} from './values.js';

/** What Python tries when a class lacks the method. */
const FALLBACKS = new Map([
  ['__bool__', '__len__'],
  ['__ne__', '__eq__'],
  ['__format__', '__str__'],
  ['__str__', '__repr__'],
]);
const MIRRORS = new Map([
  ['__eq__', '__eq__'],
  ['__ne__', '__ne__'],
  ['__lt__', '__gt__'],
  ['__le__', '__ge__'],
  ['__gt__', '__lt__'],
  ['__ge__', '__le__'],
]);
const ARITHMETIC = /^__(i?)(add|sub|mul|truediv|floordiv|mod|pow|matmul|and|or|xor|lshift|rshift)__$/;
const TAKES_NO_OPERAND = /^__(?:bool|len|format|str|repr|neg|pos|invert|a?enter|a?exit|await)__$/;
const INCIDENTAL = /^__(?:str|repr|format|r(?!eversed|ound|shift)\w+)__$/;
const TYPE_UNIONS = new Set([externalValue('typing.Union'), externalValue('typing.Optional')]);

/** Calls a special method on one value, and returns whether its own class has one. */
export function callSpecial(
  program: Program,
  call: Call,
  on: Value,
  method: string,
  how: Resolution = 'special',
): boolean {
  const inner = on.kind === 'wrapper' ? on.inner : on;
  const owner = inner.kind === 'class' ? metaclassOf(inner.info) : inner;
  if (owner?.kind !== 'instance') return false;
  const found = lookup(program, owner, method);
  if (found.known) {
    const own = callOf(call, constantCell(owner), on === inner ? call.result : NO_CELL);
    found.values.each((target) => {
      if (target.kind === 'function') enter(program, own, target, how);
      else if (target.kind === 'wrapper' && target.inner.kind === 'function')
        enterWrapper(program, own, target.inner);
    });
    if (definerOf(owner.info, method)) return true;
  }
  const fallback =
    owner.info.foreignBases.size === 0 || method !== '__bool__' ? FALLBACKS.get(method) : undefined;
  const inherited = method === '__str__' && owner.info.foreignBases.size > 0 && !owner.info.contents;
  return fallback !== undefined && !inherited && callSpecial(program, call, on, fallback, how);
}

/** Calls a special method on every value of a cell. */
export function callOnEach(
  program: Program,
  site: CallSite,
  on: Cell,
  method: string,
  result = NO_CELL,
  args: Cell[] = [],
): void {
  if (on.isConstant || (!program.memberNames.has(method) && !FALLBACKS.has(method))) return;
  const own = siteIn(site.caller, INCIDENTAL.test(method) ? BREADTH.incidental : BREADTH.implied);
  on.each((value) => callSpecial(program, { site: own, result, args }, value, method));
}

export function iterate(program: Program, site: CallSite, from: Cell, to: Cell, label?: string): void {
  let iterators: Cell | undefined;
  const step = (value: Value): void => {
    const container = containerOf(value);
    if (value.kind === 'external') to.add(value === LIBRARY ? OPAQUE : value);
    if (!container) return;
    if (container.producer) program.link(site, container.producer, 'generator');
    if (container.type === 'dict') container.keys.flowTo(to);
    else takeElement(program, container, to, label);
  };
  from.each((value) => {
    step(value);
    if (value.kind !== 'instance' && value.kind !== 'class') return;
    if (!iterators) {
      iterators = program.cell();
      iterators.each((iterator) => {
        step(iterator);
        for (const method of ['__next__', '__anext__'])
          callSpecial(program, { site, result: to, args: [] }, iterator, method);
      });
    }
    const call = { site, result: iterators, args: [] };
    if (callSpecial(program, call, value, '__iter__') || callSpecial(program, call, value, '__aiter__'))
      return;
    if (value.kind !== 'instance') return;
    if (definerOf(value.info, '__next__')) iterators.add(value);
    else if (!value.info.contents)
      callSpecial(program, { site, result: to, args: [NO_CELL] }, value, '__getitem__');
  });
}

/** The elements of whatever a cell holds, in a new cell. */
export function elementsOf(program: Program, site: CallSite, from: Cell | undefined): Cell {
  if (!from || from.isConstant) return from ?? NO_CELL;
  const elements = program.cell();
  iterate(program, site, from, elements);
  return elements;
}

function operate(
  program: Program,
  site: CallSite,
  to: Cell,
  left: Cell,
  right: Cell,
  inPlace: boolean,
  name: string,
): void {
  const call = { site, result: to, args: [right] };
  left.each((value) => {
    if (inPlace && callSpecial(program, call, value, `__i${name}__`)) return;
    if (callSpecial(program, call, value, `__${name}__`)) return;
    const container = containerOf(value);
    if (container && inPlace && name === 'add') iterate(program, site, right, container.loose);
    // `a + b` of containers holds the elements of both. `A | B` of classes is a type that represents both classes.
    if (container || value === SCALAR_VALUE || (value.kind === 'class' && name === 'or')) to.add(value);
  });
  if (name === 'add' || name === 'or') {
    right.each((value) => {
      if (value.kind === 'class' ? name === 'or' : value.kind === 'container' && !inPlace) to.add(value);
    });
  }
  callOnEach(program, site, right, `__r${name}__`, to, [left]);
}

export function applySpecial(
  program: Program,
  site: CallSite,
  to: Cell,
  on: Cell,
  method: string,
  other: Cell,
): void {
  const arithmetic = ARITHMETIC.exec(method);
  if (arithmetic) {
    operate(program, site, to, on, other, arithmetic[1] === 'i', arithmetic[2] ?? '');
    return;
  }
  callOnEach(program, site, on, method, to, TAKES_NO_OPERAND.test(method) ? [] : [other]);
  const mirror = MIRRORS.get(method);
  if (mirror) callOnEach(program, site, other, mirror, to, [on]);
  if (method === '__contains__') {
    const hashKey = hashing(program, site, other);
    on.each((value) => value.kind === 'container' && value.type === 'dict' && hashKey());
  }
  if (!method.endsWith('enter__')) return;
  on.each((value) => {
    // A generator under `contextmanager` gives what it yields.
    if (value.kind === 'container') value.items.flowTo(to);
    else if (value.kind === 'external' || (value.kind === 'instance' && !definerOf(value.info, method)))
      to.add(value);
  });
}

/** Returns a function to call when `key` is found to be used on a dict. Only its first call has an effect. */
function hashing(program: Program, site: CallSite, key: Cell): () => void {
  let done = false;
  return () => {
    if (!done) callOnEach(program, site, key, '__hash__');
    done = true;
  };
}

export function getItem(
  program: Program,
  site: CallSite,
  to: Cell,
  from: Cell,
  index: Cell,
  label?: string,
): void {
  const call = { site, result: to, args: [index] };
  const hashKey = hashing(program, site, index);
  from.each((value) => {
    if (value.kind === 'external') {
      if (TYPE_UNIONS.has(value)) index.flowTo(to);
      else to.add(value);
    } else if (callSpecial(program, call, value, '__getitem__')) return;
    else if (value.kind === 'class') to.add(value);
    const container = containerOf(value);
    if (!container) return;
    takeElement(program, container, to, label);
    if (container.type === 'dict') hashKey();
    callSpecial(program, call, value, '__missing__');
  });
}

export function slice(program: Program, site: CallSite, to: Cell, from: Cell, skip?: number): void {
  from.each((value) => {
    if (callSpecial(program, { site, result: to, args: [NO_CELL] }, value, '__getitem__')) return;
    const container = containerOf(value);
    if (value.kind === 'external') to.add(value);
    else if (container?.type === 'list') to.add(container);
    else if (container)
      to.add(program.derive(container, `slice ${skip}`, () => tailOf(program, container, skip)));
  });
}

export function setItem(
  program: Program,
  site: CallSite,
  into: Cell,
  index: Cell,
  from: Cell,
  label?: string,
): void {
  const hashKey = hashing(program, site, index);
  into.each((value) => {
    if (callSpecial(program, forEffect(site, [index, from]), value, '__setitem__')) return;
    const container = containerOf(value);
    if (!container || container.type === 'tuple') return;
    from.flowTo(slotOf(program, container, label));
    index.flowTo(container.keys);
    if (container.type === 'dict') hashKey();
  });
}
