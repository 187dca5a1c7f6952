// Turns `def` and `class` statements, with their decorators, into facts.
import { docstringOf, splitDecorators, statementsOf } from '../../python/definitions.js';
import { parametersOf } from '../../python/parameters.js';
import { child, childOfType, type SyntaxNode } from '../../python/syntax.js';
import { defineCallable } from './callables.js';
import { evaluate } from './expressions.js';
import { type CallableFacts, type ClassFacts, NOTHING, type Role, type Slot } from './facts.js';
import { impliedCall, isConstant } from './operations.js';
import { Scope } from './scope.js';

/** The function that runs statements. It is passed to this file and ./control.ts to avoid a circular import. */
export type RunBlock = (statements: readonly SyntaxNode[], scope: Scope) => void;

const IMPLICIT_CLASS_METHODS = new Set(['__new__', '__init_subclass__', '__class_getitem__']);

/** The last name in `@a.b` or `@a.b(…)`. */
function decoratorName(decorator: SyntaxNode): string {
  const node = decorator.type === 'call' ? child(decorator, 0) : decorator;
  return node.type === 'attribute' ? child(node, 1).text : node.text;
}

/**
 * Recognises a decorator by its name, because libraries define their own kinds of property and we lack their source.
 */
function roleOf(decorator: SyntaxNode): Role | undefined {
  const name = decoratorName(decorator);
  if (name.endsWith('staticmethod')) return 'static';
  if (name.endsWith('classmethod')) return 'class';
  if (decorator.type === 'attribute' && (name === 'getter' || name === 'setter' || name === 'deleter'))
    return name;
  return /property$/i.test(name) ? 'getter' : undefined;
}

function isAbstract(node: SyntaxNode, decorators: SyntaxNode[], source: string): boolean {
  const [first, ...rest] = statementsOf(node).slice(docstringOf(node, source) ? 1 : 0);
  if (rest.length > 0) return false;
  if (first?.type === 'raise_statement') return decoratorName(child(first, 0)) === 'NotImplementedError';
  if (first && child(first, 0).type === 'ellipsis') return true;
  const isEmpty = !first || first.type === 'pass_statement';
  return isEmpty && decorators.some((decorator) => decoratorName(decorator).startsWith('abstract'));
}

function methodOf(node: SyntaxNode, decorators: SyntaxNode[], scope: Scope): CallableFacts['method'] {
  if (scope.kind !== 'class') return undefined;
  const roles = decorators.map(roleOf);
  const owner = scope.classIndex;
  const first = parametersOf(node)[0];
  if (IMPLICIT_CLASS_METHODS.has(child(node, 0).text) || roles.includes('class'))
    return { owner, receives: 'class' };
  if (roles.includes('static') || first?.kind !== 'positional') return { owner, receives: 'nothing' };
  const onClass =
    decorators.some((decorator) => /^_*class/i.test(decoratorName(decorator))) && first.name === 'cls';
  return { owner, receives: onClass ? 'class' : 'instance' };
}

function defineFunction(node: SyntaxNode, decorators: SyntaxNode[], scope: Scope, runBlock: RunBlock): Slot {
  const traits = {
    name: child(node, 0).text,
    method: methodOf(node, decorators, scope),
    abstract: isAbstract(node, decorators, scope.file.module.text) || undefined,
    decorated: decorators.some((decorator) => !roleOf(decorator)) || undefined,
  };
  return defineCallable(node, scope, evaluate, traits, (inner) => runBlock(statementsOf(node), inner));
}

function defineClass(node: SyntaxNode, scope: Scope, runBlock: RunBlock): Slot {
  const facts: ClassFacts = {
    name: child(node, 0).text,
    bases: [],
    metaclass: NOTHING,
    members: [],
    computed: [],
    declared: [],
    assigned: [],
    borrowed: [],
  };
  for (const base of childOfType(node, 'argument_list').children) {
    if (base.type === 'keyword_argument') {
      const value = evaluate(child(base, 1), scope);
      if (child(base, 0).text === 'metaclass') facts.metaclass = value;
    } else if (base.type === 'call' && decoratorName(base).endsWith('with_metaclass')) {
      [facts.metaclass = NOTHING, ...facts.bases] = child(base, 1).children.map((part) =>
        evaluate(part, scope),
      );
    } else facts.bases.push(evaluate(base, scope));
  }
  const inner = new Scope('class', scope.file, scope, scope.body);
  inner.classIndex = scope.file.facts.classes.push(facts) - 1;
  runBlock(statementsOf(node), inner);
  facts.members = [...inner.current].map(([name, slot]) => [inner.mangled(name), slot]);
  facts.computed = facts.members
    .filter(([, slot]) => !isConstant(slot) && !scope.file.isLiteral(slot))
    .map(([name]) => name);
  return scope.emit({ op: 'class', to: scope.file.slot(), index: inner.classIndex });
}

function decorate(from: Slot, decorator: SyntaxNode, scope: Scope): Slot {
  const role = roleOf(decorator);
  const withRole = role ? scope.emit({ op: 'role', to: scope.file.slot(), from, role }) : from;
  // `@x.setter` adds to the existing property `x`.
  if (role && decoratorName(decorator) === role)
    return scope.union([withRole, evaluate(child(decorator, 0), scope)]);
  const target = decorator.type === 'call' ? child(decorator, 0) : decorator;
  if (target.type === 'attribute' && decoratorName(decorator) === 'register') {
    scope.body.push({ op: 'register', into: evaluate(child(target, 0), scope), from });
  }
  const result = impliedCall(scope, decorator, evaluate(decorator, scope), from);
  return scope.emit({ op: 'decorate', to: scope.file.slot(), from: withRole, result });
}

export function runDefinition(statement: SyntaxNode, scope: Scope, runBlock: RunBlock): void {
  const { node, decorators: written } = splitDecorators(statement);
  const decorators = written.map((decorator) => child(decorator, 0));
  const name = child(node, 0).text;
  let value =
    node.type === 'class_definition'
      ? defineClass(node, scope, runBlock)
      : defineFunction(node, decorators, scope, runBlock);
  for (const decorator of decorators.toReversed()) value = decorate(value, decorator, scope);
  scope.bind(name, value);
}
