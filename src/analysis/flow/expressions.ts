// Turns expressions into facts. Evaluating an expression returns the slot that holds its possible values.
import { child, type SyntaxNode } from '../../python/syntax.js';
import { defineCallable } from './callables.js';
import { evaluateCall } from './calls.js';
import { dictionaryOf, evaluateComprehension, evaluateSequence } from './collections.js';
import { assuming, evaluateChain, evaluateCondition } from './conditions.js';
import { NOTHING, SCALAR, type Slot } from './facts.js';
import {
  BINARY_METHODS,
  isConstant,
  iterate,
  labelOf,
  load,
  recordReturn,
  runSpecial,
  special,
} from './operations.js';
import type { Scope } from './scope.js';

const UNARY_METHODS: Record<string, string> = { '-': '__neg__', '+': '__pos__', '~': '__invert__' };
const COMPARISON_METHODS: Record<string, string> = {
  '==': '__eq__',
  '!=': '__ne__',
  '<': '__lt__',
  '<=': '__le__',
  '>': '__gt__',
  '>=': '__ge__',
};

function evaluateComparison(node: SyntaxNode, scope: Scope): Slot {
  const operands = node.children.map((part) => evaluate(part, scope));
  node.text.split(',').forEach((operator, index) => {
    const [left = NOTHING, right = NOTHING] = operands.slice(index, index + 2);
    const method = COMPARISON_METHODS[operator];
    if (method) runSpecial(scope, left, method, right);
    else if (operator.endsWith('in')) runSpecial(scope, right, '__contains__', left);
  });
  return SCALAR;
}

/** `"…" % values`. The format string decides whether each value is converted with `repr` or with `str`. */
function evaluateFormatting(format: string, values: SyntaxNode, scope: Scope): Slot {
  const parts = values.type === 'tuple' ? values.children : [values];
  const conversions = format.replaceAll('%%', '').match(/%[^a-z]*[a-z]/gi) ?? [];
  parts.forEach((part, index) => {
    runSpecial(scope, evaluate(part, scope), conversions[index]?.endsWith('r') ? '__repr__' : '__str__');
  });
  return SCALAR;
}

function evaluateBinary(node: SyntaxNode, scope: Scope): Slot {
  const format = node.text === '%' ? labelOf(child(node, 0), scope) : undefined;
  if (format !== undefined) return evaluateFormatting(format, child(node, 1), scope);
  const left = evaluate(child(node, 0), scope);
  return special(scope, left, `__${BINARY_METHODS[node.text]}__`, evaluate(child(node, 1), scope));
}

function evaluateSubscript(node: SyntaxNode, scope: Scope): Slot {
  const [from = NOTHING, ...indices] = node.children.map((part) => evaluate(part, scope));
  if (isConstant(from)) return from;
  const to = scope.file.slot();
  const index = child(node, 1);
  if (index.type === 'slice') {
    const skip = /^(\d) *:$/.exec(scope.file.module.text.slice(index.start, index.end))?.[1];
    return scope.emit({ op: 'slice', to, from, skip: skip === undefined ? undefined : Number(skip) });
  }
  return scope.emit({
    op: 'getItem',
    to,
    from,
    index: scope.union(indices),
    label: labelOf(child(node, 1), scope),
  });
}

function evaluateYield(node: SyntaxNode, scope: Scope): Slot {
  const value = evaluate(child(node, 0), scope);
  if (scope.callable) {
    scope.callable.yields ??= scope.file.slot();
    scope.copy(scope.callable.yields, node.text === 'from' ? iterate(scope, value) : value);
  }
  return NOTHING;
}

export function evaluate(node: SyntaxNode, scope: Scope): Slot {
  switch (node.type) {
    case 'identifier':
      return scope.read(node.text);
    case 'attribute':
      return load(scope, evaluate(child(node, 0), scope), child(node, 1).text);
    case 'call':
      return evaluateCall(node, scope, evaluate);
    case 'string':
    case 'concatenated_string':
      for (const part of node.children) evaluate(part, scope);
      return SCALAR;
    case 'interpolation': {
      const isRepr = scope.file.module.text.startsWith('!r', node.end - 1);
      runSpecial(scope, evaluate(child(node, 0), scope), isRepr ? '__repr__' : '__format__');
      return SCALAR;
    }
    case 'integer':
    case 'float':
    case 'true':
    case 'false':
      return SCALAR;
    case 'subscript':
      return evaluateSubscript(node, scope);
    case 'tuple':
    case 'list':
    case 'set':
      return evaluateSequence(node, scope, evaluate);
    case 'dictionary':
      return dictionaryOf(node.children, scope, evaluate);
    case 'list_comprehension':
    case 'set_comprehension':
    case 'dictionary_comprehension':
    case 'generator_expression':
      return evaluateComprehension(node, scope, evaluate);
    case 'binary_operator':
      return evaluateBinary(node, scope);
    case 'unary_operator':
      return special(scope, evaluate(child(node, 0), scope), UNARY_METHODS[node.text] ?? '');
    case 'comparison_operator':
      return evaluateComparison(node, scope);
    case 'not_operator':
      evaluateCondition(node, scope, evaluate);
      return SCALAR;
    case 'boolean_operator':
      return evaluateChain(node, scope, evaluate, false).value;
    case 'conditional_expression': {
      const { whenTrue, whenFalse } = evaluateCondition(child(node, 1), scope, evaluate);
      return scope.union([
        assuming(scope, whenTrue, () => evaluate(child(node, 0), scope)),
        assuming(scope, whenFalse, () => evaluate(child(node, 2), scope)),
      ]);
    }
    case 'named_expression': {
      const value = evaluate(child(node, 1), scope);
      scope.outsideComprehensions.bind(child(node, 0).text, value);
      return value;
    }
    case 'await': {
      const value = evaluate(child(node, 0), scope);
      // For a call of a coroutine function, the call's slot already holds the awaited result.
      if (child(node, 0).type !== 'call') runSpecial(scope, value, '__await__');
      return value;
    }
    case 'yield':
      return evaluateYield(node, scope);
    case 'lambda':
      return defineCallable(node, scope, evaluate, { name: '' }, (inner, callable) => {
        recordReturn(inner, callable, evaluate(child(node, -1), inner));
      });
    default:
      for (const part of node.children) evaluate(part, scope);
      return NOTHING;
  }
}
