// Decorators. A decorated name still refers to the original function. Otherwise all functions with the same decorator
// would share their callers. The decorator's wrappers are added as extra values of the name.
import { definerOf } from './hierarchy.js';
import type { Program } from './program.js';
import type { Cell } from './values.js';

export function decorate(program: Program, to: Cell, from: Cell, result: Cell): void {
  from.flowTo(to);
  result.each((value) => {
    if (from.has(value) || from.values[0]?.kind === 'class') return;
    if (value.kind === 'function' && value.callable.facts.nested) to.add(program.wrapper(value));
    if (value.kind !== 'instance') return;
    to.add(program.wrapper(value));
    // A descriptor that cannot be called is some kind of property.
    if (definerOf(value.info, '__get__') && !definerOf(value.info, '__call__')) {
      from.each((target) => target.kind === 'function' && to.add(program.withRole(target, 'getter')));
    }
  });
}

/** `@generic.register`, as in `singledispatch`. A call of the generic function may run the registered function. */
export function register(program: Program, generic: Cell, implementation: Cell): void {
  generic.each((value) => {
    if (value.kind !== 'function') return;
    value.callable.registered ??= program.cell();
    implementation.flowTo(value.callable.registered);
  });
}
