// Finds what the source shows about the attribute name that is passed to `getattr`.
import { stringLiteral } from '../../python/literals.js';
import { child, type SyntaxNode } from '../../python/syntax.js';
import type { Scope } from './scope.js';

const HOLE = '*';
const MAX_STEPS = 6;

function template(node: SyntaxNode, scope: Scope, steps: number): string {
  const literal = stringLiteral(node, scope.file.module.text);
  if (literal) return literal.kind === 'formatted' ? literal.value.replace(/\{.*\}/s, HOLE) : literal.value;
  if (steps === 0) return HOLE;
  const inner = (part: SyntaxNode | undefined): string => (part ? template(part, scope, steps - 1) : HOLE);
  const first = child(node, 0);
  if (node.type === 'identifier') return inner(scope.outsideComprehensions.written.get(node.text));
  if (node.type === 'binary_operator' && node.text === '+') return inner(first) + inner(child(node, 1));
  if (node.type === 'binary_operator' && node.text === '%')
    return inner(first).replace(/%(\(\w*\))?\w/g, HOLE);
  if (node.type === 'call' && first.type === 'attribute' && child(first, 1).text === 'format') {
    return inner(child(first, 0)).replace(/\{.*\}/s, HOLE);
  }
  return HOLE;
}

/** The whole name if it is known. Otherwise its known prefix and suffix, which may be empty. */
export function attributeName(node: SyntaxNode, scope: Scope): string | { prefix: string; suffix: string } {
  const [prefix = '', ...rest] = template(node, scope, MAX_STEPS).split(HOLE);
  const suffix = rest.at(-1);
  return suffix === undefined ? prefix : { prefix, suffix };
}
