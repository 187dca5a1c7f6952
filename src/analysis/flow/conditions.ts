// Finds what a condition shows about the types of its variables.
import { child, type SyntaxNode } from '../../python/syntax.js';
import { NOTHING, type Slot } from './facts.js';
import { type Evaluate, runSpecial } from './operations.js';
import type { Scope } from './scope.js';

/** We know that `isinstance(name, type)` has the value `holds`. */
interface Finding {
  name: string;
  type: Slot;
  holds: boolean;
}

export interface Condition {
  value: Slot;
  whenTrue: Finding[];
  whenFalse: Finding[];
}

export function assume(scope: Scope, findings: readonly Finding[]): void {
  for (const { name, type, holds } of findings) {
    const from = scope.current.get(name);
    if (from === undefined || scope.kind === 'module' || scope.kind === 'class') continue;
    scope.assume(name, scope.emit({ op: 'narrow', to: scope.file.slot(), from, type, holds }));
  }
}

/** Runs code while assuming the findings. The code's assignments are kept afterwards, but the findings are not. */
export function assuming<T>(scope: Scope, findings: readonly Finding[], run: () => T): T {
  if (findings.length === 0) return run();
  const before = findings.map(({ name }) => [name, scope.current.get(name)] as const);
  assume(scope, findings);
  const result = run();
  for (const [name, slot] of before) scope.assume(name, slot);
  return result;
}

function instanceTest(node: SyntaxNode, scope: Scope, evaluate: Evaluate): Condition | undefined {
  if (node.type !== 'call' || child(node, 0).text !== 'isinstance') return undefined;
  const [subject, classes] = child(node, 1).children;
  if (subject?.type !== 'identifier' || !classes) return undefined;
  const type = scope.union(
    (classes.type === 'tuple' ? classes.children : [classes]).map((part) => evaluate(part, scope)),
  );
  const name = subject.text;
  return {
    value: NOTHING,
    whenTrue: [{ name, type, holds: true }],
    whenFalse: [{ name, type, holds: false }],
  };
}

/** `a and b …` or `a or b …`. Python tests the truth of the last operand only if the whole chain is `tested`. */
export function evaluateChain(
  node: SyntaxNode,
  scope: Scope,
  evaluate: Evaluate,
  tested: boolean,
): Condition {
  const isAnd = node.text === 'and';
  const values: Slot[] = [];
  const findings: Finding[] = [];
  const before = new Map<string, Slot | undefined>();
  node.children.forEach((operand, index) => {
    const isLast = index === node.children.length - 1;
    if (isLast && !tested) {
      values.push(evaluate(operand, scope));
      return;
    }
    const condition = evaluateCondition(operand, scope, evaluate);
    // `a and b` returns `a` only if `a` is false, and code rarely calls anything on a false value.
    if (!isAnd || isLast) values.push(condition.value);
    const learnt = isAnd ? condition.whenTrue : condition.whenFalse;
    findings.push(...learnt);
    if (isLast) return;
    for (const { name } of learnt) if (!before.has(name)) before.set(name, scope.current.get(name));
    assume(scope, learnt);
  });
  for (const [name, slot] of before) scope.assume(name, slot);
  const value = scope.union(values);
  return { value, whenTrue: isAnd ? findings : [], whenFalse: isAnd ? [] : findings };
}

export function evaluateCondition(node: SyntaxNode, scope: Scope, evaluate: Evaluate): Condition {
  if (node.type === 'not_operator') {
    const { whenTrue, whenFalse } = evaluateCondition(child(node, 0), scope, evaluate);
    return { value: NOTHING, whenTrue: whenFalse, whenFalse: whenTrue };
  }
  const known = instanceTest(node, scope, evaluate);
  if (known) return known;
  if (node.type === 'boolean_operator') return evaluateChain(node, scope, evaluate, true);
  const value = evaluate(node, scope);
  runSpecial(scope, value, '__bool__');
  return { value, whenTrue: [], whenFalse: [] };
}
