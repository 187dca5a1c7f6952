// Literals of lists, tuples, sets and dicts, and comprehensions, to facts.
import { child, type SyntaxNode } from '../../python/syntax.js';
import { assume, evaluateCondition } from './conditions.js';
import { type Element, NOTHING, SCALAR, type Slot } from './facts.js';
import { assign, type Evaluate, isConstant, iterate, labelOf, namesIn } from './operations.js';
import type { Scope } from './scope.js';

/** Tables of constants can be huge, and one element says as much as all of them. */
function withoutConstants(elements: Element[]): Element[] {
  if (elements.every(([slot]) => isConstant(slot)))
    return elements.some(([slot]) => slot === SCALAR) ? [[SCALAR]] : [];
  return elements.filter(([slot, label]) => slot !== NOTHING && (slot !== SCALAR || label !== undefined));
}

export function evaluateSequence(node: SyntaxNode, scope: Scope, evaluate: Evaluate): Slot {
  const kind = node.type === 'tuple' ? 'tuple' : 'list';
  let counted = kind === 'tuple';
  const elements = node.children.map((part, position): Element => {
    if (part.type !== 'list_splat')
      return counted ? [evaluate(part, scope), String(position)] : [evaluate(part, scope)];
    counted = false;
    return [iterate(scope, evaluate(child(part, 0), scope))];
  });
  // Nothing can be put into a tuple later, so one of constants is as good as a scalar.
  if (kind === 'tuple' && elements.every(([slot]) => isConstant(slot))) return SCALAR;
  return scope.emit({ op: 'container', to: scope.file.slot(), kind, elements: withoutConstants(elements) });
}

function dictionaryOf(entries: SyntaxNode[], scope: Scope, evaluate: Evaluate): Slot {
  const elements: Element[] = [];
  const keys: Slot[] = [];
  const merged: Slot[] = [];
  for (const entry of entries) {
    const first = evaluate(child(entry, 0), scope);
    if (entry.type !== 'pair') {
      merged.push(first);
      continue;
    }
    keys.push(first);
    const value = evaluate(child(entry, 1), scope);
    const label = labelOf(child(entry, 0), scope);
    elements.push(label === undefined ? [value] : [value, label]);
  }
  return scope.emit({
    op: 'container',
    to: scope.file.slot(),
    kind: 'dict',
    elements: withoutConstants(elements),
    keys: scope.union(keys) || undefined,
    merges: scope.union(merged) || undefined,
  });
}

export function evaluateDictionary(node: SyntaxNode, scope: Scope, evaluate: Evaluate): Slot {
  return dictionaryOf(node.children, scope, evaluate);
}

export function evaluateComprehension(node: SyntaxNode, scope: Scope, evaluate: Evaluate): Slot {
  const [body = node, ...clauses] = node.children;
  const loopNames = clauses.flatMap((clause) =>
    clause.type === 'for_in_clause' ? namesIn(child(clause, 0)) : [],
  );
  let result = NOTHING;
  const outcome = scope.branch(() => {
    for (const clause of clauses) {
      if (clause.type === 'if_clause')
        assume(scope, evaluateCondition(child(clause, 0), scope, evaluate).whenTrue);
      else assign(child(clause, 0), iterate(scope, evaluate(child(clause, 1), scope)), scope, evaluate);
    }
    result =
      body.type === 'pair'
        ? dictionaryOf([body], scope, evaluate)
        : scope.emit({
            op: 'container',
            to: scope.file.slot(),
            kind: 'list',
            elements: [[evaluate(body, scope)]],
          });
  });
  // Loop variables end with the comprehension, but a name bound by `:=` lives on.
  for (const name of loopNames) outcome.changes.delete(name);
  scope.join([outcome, { changes: new Map(), exits: false }]);
  return result;
}
