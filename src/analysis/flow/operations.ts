// Facts for operations whose operands are already in slots.
import { stringLiteral } from '../../python/literals.js';
import { child, type SyntaxNode } from '../../python/syntax.js';
import { type CallableFacts, NOTHING, SCALAR, type Slot } from './facts.js';
import type { Scope } from './scope.js';

/** The function that evaluates any expression. It is passed to other files to avoid a circular import. */
export type Evaluate = (node: SyntaxNode, scope: Scope) => Slot;

export const BINARY_METHODS: Record<string, string> = {
  '+': 'add',
  '-': 'sub',
  '*': 'mul',
  '/': 'truediv',
  '//': 'floordiv',
  '%': 'mod',
  '**': 'pow',
  '@': 'matmul',
  '&': 'and',
  '|': 'or',
  '^': 'xor',
  '<<': 'lshift',
  '>>': 'rshift',
};

export const isConstant = (slot: Slot): boolean => slot === NOTHING || slot === SCALAR;

export function load(scope: Scope, from: Slot, written: string): Slot {
  if (from === NOTHING) return NOTHING;
  const name = scope.mangled(written);
  if (scope.file.isSuper(from)) scope.enclosingClass?.borrowed.push(name);
  const key = `${from}.${name}`;
  const known = scope.loads.get(key);
  return known ?? scope.emit({ op: 'load', to: scope.file.slotIn(scope.loads, key), from, name });
}

export function store(scope: Scope, into: Slot, written: string, from: Slot): void {
  const name = scope.mangled(written);
  const onSelf = scope.isReceiver(into) || undefined;
  scope.body.push({ op: 'store', into, name, from, onSelf });
  if (onSelf) scope.enclosingClass?.assigned.push(name);
}

/** A special method whose result is used. */
export function special(scope: Scope, on: Slot, method: string, other = NOTHING): Slot {
  if (isConstant(on) && isConstant(other)) return SCALAR;
  return scope.emit({ op: 'special', to: scope.file.slot(), on, method, other });
}

/** A special method that is called for its effect, or that returns a scalar. */
export function runSpecial(scope: Scope, on: Slot, method: string, other = NOTHING): void {
  if (!isConstant(on) || !isConstant(other)) scope.emit({ op: 'special', to: NOTHING, on, method, other });
}

export function iterate(scope: Scope, from: Slot, label?: string): Slot {
  return isConstant(from) ? from : scope.emit({ op: 'iterate', to: scope.file.slot(), from, label });
}

export function listOf(scope: Scope, element: Slot): Slot {
  return scope.emit({ op: 'container', to: scope.file.slot(), kind: 'list', elements: [[element]] });
}

/** The label of a constant index or key. */
export function labelOf(node: SyntaxNode, scope: Scope): string | undefined {
  const { text } = scope.file.module;
  if (node.type === 'integer') return text.slice(node.start, node.end);
  const literal = stringLiteral(node, text);
  return literal?.kind === 'text' ? literal.value : undefined;
}

/** A call that syntax implies: applying a decorator, or raising a class. */
export function impliedCall(scope: Scope, node: SyntaxNode, callee: Slot, decorated?: Slot): Slot {
  return scope.emit({
    op: 'call',
    to: scope.file.slot(),
    callee,
    name: '',
    args: decorated === undefined ? [] : [decorated],
    line: scope.file.module.lines.lineAt(node.start),
    text: '',
    decorates: decorated === undefined ? undefined : true,
  });
}

/** Records a returned value. Parameters that are returned unchanged are recorded separately. */
export function recordReturn(scope: Scope, callable: CallableFacts, value: Slot): void {
  const positionOf = (part: Slot): number =>
    callable.parameters.findIndex(([, kind, slot]) => slot === part && kind === 'positional');
  const parts = new Set([value]);
  for (const part of parts) {
    const position = positionOf(part);
    const joined = scope.file.joined.get(part);
    const origin = scope.file.origins[part];
    if (joined) for (const slot of joined) parts.add(slot);
    else if (origin?.op === 'narrow' && !origin.holds) parts.add(origin.from);
    else if (origin?.op === 'typed' && positionOf(origin.from) >= 0) parts.add(origin.from);
    else if (position < 0) scope.copy(callable.returns, part);
    else if (!callable.returnsParameters.includes(position)) callable.returnsParameters.push(position);
  }
}

/** Assigns to a name, an attribute, an item, or a pattern of these. */
export function assign(target: SyntaxNode, value: Slot, scope: Scope, evaluate: Evaluate): void {
  switch (target.type) {
    case 'identifier':
      scope.written.delete(target.text);
      scope.bind(target.text, value);
      return;
    case 'attribute':
      store(scope, evaluate(child(target, 0), scope), child(target, 1).text, value);
      return;
    case 'subscript': {
      const [into = NOTHING, index = NOTHING] = target.children.map((part) => evaluate(part, scope));
      const from = child(target, 1).type === 'slice' ? iterate(scope, value) : value;
      scope.body.push({ op: 'setItem', into, index, from, label: labelOf(child(target, 1), scope) });
      return;
    }
    case 'tuple':
    case 'list': {
      let counted = true;
      target.children.forEach((part, position) => {
        const starred = part.type === 'list_splat';
        counted &&= !starred;
        const element = iterate(scope, value, counted ? String(position) : undefined);
        assign(starred ? child(part, 0) : part, starred ? listOf(scope, element) : element, scope, evaluate);
      });
    }
  }
}

/** The names that a target binds. */
export function namesIn(target: SyntaxNode): string[] {
  if (target.type === 'identifier') return [target.text];
  return /^(?:tuple|list|list_splat)$/.test(target.type) ? target.children.flatMap(namesIn) : [];
}
