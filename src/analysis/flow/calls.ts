// Turns call expressions into facts.
import { child, type SyntaxNode } from '../../python/syntax.js';
import { attributeName } from './attribute-names.js';
import { type CallFact, NOTHING, type Slot } from './facts.js';
import { type Evaluate, labelOf, load, store } from './operations.js';
import type { Scope } from './scope.js';

const MAX_CALLEE_TEXT = 120;

/** Handles `super`, `getattr` and `setattr`, whose meaning depends on the enclosing class or on an argument's text. */
function reflective(name: string, nodes: SyntaxNode[], args: Slot[], scope: Scope): Slot | undefined {
  if (name === 'super' && scope.classIndex >= 0) {
    return scope.emit({ op: 'super', to: scope.file.slot(), index: scope.classIndex });
  }
  const [from = NOTHING, , third = NOTHING] = args;
  if (!nodes[1] || (name !== 'getattr' && name !== 'setattr')) return undefined;
  const attribute = attributeName(nodes[1], scope);
  if (name === 'setattr') {
    if (typeof attribute !== 'string') return undefined;
    store(scope, from, attribute, third);
    return NOTHING;
  }
  const found =
    typeof attribute === 'string'
      ? load(scope, from, attribute)
      : scope.emit({ op: 'loadMatching', to: scope.file.slot(), from, ...attribute });
  return scope.union([found, third]);
}

export function evaluateCall(node: SyntaxNode, scope: Scope, evaluate: Evaluate): Slot {
  const { text, lines } = scope.file.module;
  const target = child(node, 0);
  const list = child(node, 1);
  const receiver = target.type === 'attribute' ? evaluate(child(target, 0), scope) : undefined;
  const name =
    receiver === undefined ? (target.type === 'identifier' ? target.text : '') : child(target, 1).text;
  const call: CallFact = {
    op: 'call',
    to: scope.file.slot(),
    callee: receiver === undefined ? evaluate(target, scope) : load(scope, receiver, name),
    receiver,
    name,
    args: [],
    line: lines.lineAt(list.start),
    text: text.slice(node.start, Math.min(list.start, node.start + MAX_CALLEE_TEXT)),
  };

  const nodes = list.type === 'argument_list' ? list.children : [list];
  for (const argument of nodes) {
    if (argument.type === 'keyword_argument') {
      call.keywords ??= [];
      call.keywords.push([child(argument, 0).text, evaluate(child(argument, 1), scope)]);
    } else if (argument.type === 'dictionary_splat') {
      call.spreadKeywords = scope.union([
        call.spreadKeywords ?? NOTHING,
        evaluate(child(argument, 0), scope),
      ]);
    } else if (argument.type === 'list_splat') {
      call.spread = scope.union([call.spread ?? NOTHING, evaluate(child(argument, 0), scope)]);
    } else {
      const slot = evaluate(argument, scope);
      // After `*x` the positions are not known.
      if (call.spread === undefined) call.args.push(slot);
    }
  }
  if (nodes[0] && (name === 'get' || name === 'pop' || name === 'setdefault'))
    call.key = labelOf(nodes[0], scope);

  const isOwnMethod = receiver !== undefined && (scope.isReceiver(receiver) || scope.file.isSuper(receiver));
  if (isOwnMethod) call.onSelf = true;
  else if (receiver !== undefined && scope.isReceiver(call.args[0] ?? NOTHING))
    scope.enclosingClass?.borrowed.push(name);
  if (scope.file.isElement(call.callee)) call.fromTable = true;
  if (receiver === undefined && call.callee === scope.file.globals.get(name)) call.isGlobal = true;
  return (call.isGlobal ? reflective(name, nodes, call.args, scope) : undefined) ?? scope.emit(call);
}
