// Handles a call of a value that the repository defines: a function, a class, or an object with `__call__`.
import { type Call, callOf, enter, enterWrapper, forEffect } from './arguments.js';
import { definerOf } from './hierarchy.js';
import { fieldOf, lookup } from './lookup.js';
import type { Program } from './program.js';
import { callSpecial } from './specials.js';
import {
  type Cell,
  type ClassInfo,
  functionValue,
  NO_CELL,
  type ObjectValue,
  objectValue,
  type Resolution,
  type Value,
} from './values.js';

/** A dataclass or named tuple: the arguments go to the annotated attributes, in order. */
function fillDeclared(program: Program, call: Call, info: ClassInfo): void {
  const fields = new Map<string, Cell>();
  for (const ancestor of info.mro.toReversed()) {
    for (const name of ancestor.declared.keys()) fields.set(name, fieldOf(program, ancestor, name));
  }
  for (const [position, field] of [...fields.values()].entries()) call.args[position]?.flowTo(field);
  for (const [name, cell] of call.keywords ?? []) cell.flowTo(fields.get(name) ?? NO_CELL);
}

function construct(program: Program, call: Call, type: ObjectValue): void {
  const instance = objectValue('instance', type.info, type.open);
  call.result.add(instance);
  const setUp = callOf(call, undefined, NO_CELL);
  callSpecial(program, setUp, type, '__call__', 'constructor');
  lookup(program, instance, '__new__').values.each((target) => {
    if (target.kind === 'function') enter(program, setUp, functionValue(target.callable, 1), 'constructor');
  });
  callSpecial(program, setUp, instance, '__init__', 'constructor');
  if (definerOf(type.info, '__init__')) return;
  fillDeclared(program, call, type.info);
  for (const hook of ['__post_init__', '__attrs_post_init__']) {
    callSpecial(program, forEffect(call.site), instance, hook, 'constructor');
  }
}

export function invoke(program: Program, call: Call, callee: Value, how: Resolution): void {
  switch (callee.kind) {
    case 'function':
      enter(program, call, callee, how);
      callee.callable.registered?.each((implementation) => {
        if (implementation.kind === 'function')
          enter(program, call, functionValue(implementation.callable, callee.bound), 'value');
      });
      return;
    case 'class':
      construct(program, call, callee);
      return;
    case 'instance':
      callSpecial(program, call, callee, '__call__');
      return;
    case 'wrapper':
      if (callee.inner.kind === 'function') enterWrapper(program, call, callee.inner);
      else callSpecial(program, forEffect(call.site), callee, '__call__', 'decorator');
      return;
    case 'role':
      if (callee.role === 'static' && callee.inner.kind === 'function')
        enter(program, call, callee.inner, how);
  }
}

/** Models a library that is given the function `callback`, and calls it with the arguments in `call`. */
export function callBack(program: Program, call: Call, callback: Cell | undefined): void {
  callback?.each((value) => invoke(program, call, value, 'callback'));
}
