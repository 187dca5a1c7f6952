// Handles what a `def` and a lambda have in common: parameters, their own scope, and a body that runs later.
import { parametersOf, returnAnnotationOf } from '../../python/parameters.js';
import { ABSENT, type SyntaxNode } from '../../python/syntax.js';
import { annotated, isSelfType, typed } from './annotations.js';
import { ANYTHING, type CallableFacts, NOTHING, type Slot } from './facts.js';
import { type Evaluate, listOf } from './operations.js';
import { Scope } from './scope.js';

export function defineCallable(
  node: SyntaxNode,
  outer: Scope,
  evaluate: Evaluate,
  traits: Pick<CallableFacts, 'name' | 'method' | 'abstract' | 'decorated'>,
  runBody: (scope: Scope, callable: CallableFacts) => void,
): Slot {
  const { file } = outer;
  const row = file.rows.get(node) ?? -1;
  const scope = new Scope(
    'function',
    file,
    outer,
    (row < 0 ? undefined : file.facts.bodies[row + 1]) ?? outer.body,
  );
  const returns = file.slot();
  const callable: CallableFacts = {
    row,
    ...traits,
    parameters: [],
    returns,
    result: returns,
    returnType: NOTHING,
    returnsParameters: [],
  };
  if (outer.kind === 'function') callable.nested = true;
  scope.callable = callable;

  const parameters = parametersOf(node).map((parameter) => ({ ...parameter, slot: file.slot() }));
  for (const { name, kind, slot, defaultValue } of parameters) {
    callable.parameters.push([name, kind, slot]);
    if (defaultValue !== ABSENT) outer.copy(slot, evaluate(defaultValue, outer));
  }

  file.pending.push(() => {
    const types = parameters.map(({ annotation }) => annotated(annotation, scope));
    const returnType = returnAnnotationOf(node);
    if (isSelfType(returnType, file.module.text)) callable.returnsParameters.push(0);
    else callable.returnType = annotated(returnType, scope);
    callable.result = typed(scope, returns, callable.returnType);

    parameters.forEach(({ name, kind, slot }, position) => {
      const type = types[position] ?? NOTHING;
      const isReceiver = position === 0 && traits.method && traits.method.receives !== 'nothing';
      const value = isReceiver || kind === 'args' || kind === 'kwargs' ? slot : typed(scope, slot, type);
      if (kind === 'args' && type > ANYTHING) scope.copy(slot, listOf(scope, type));
      scope.bind(name, value);
    });
    runBody(scope, callable);
  });
  return outer.emit({ op: 'function', to: file.slot(), index: file.facts.callables.push(callable) - 1 });
}
