// Literals of lists, tuples, sets and dicts, and comprehensions, to facts.
import { child, type SyntaxNode } from '../../python/syntax.js';
import { assume, evaluateCondition } from './conditions.js';
import { type Element, NOTHING, SCALAR, type Slot } from './facts.js';
import { assign, type Evaluate, isConstant, iterate, labelOf, listOf } from './operations.js';
import { Scope } from './scope.js';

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

export function evaluateComprehension(node: SyntaxNode, outer: Scope, evaluate: Evaluate): Slot {
  const [body = node, ...clauses] = node.children;
  const scope = new Scope('comprehension', outer.file, outer, outer.body);
  clauses.forEach((clause, index) => {
    if (clause.type === 'if_clause')
      assume(scope, evaluateCondition(child(clause, 0), scope, evaluate).whenTrue);
    else {
      // As in Python, the first iterable belongs to the code around the comprehension.
      const iterable = evaluate(child(clause, 1), index === 0 ? outer : scope);
      assign(child(clause, 0), iterate(scope, iterable), scope, evaluate);
    }
  });
  return body.type === 'pair' ? dictionaryOf([body], scope, evaluate) : listOf(scope, evaluate(body, scope));
}
