// Cyclomatic complexity exactly as radon 6 counts it. docs/methods/metrics.md lists the oddities that this copies.
import { statementsOf } from '../../python/definitions.js';
import { ABSENT, child, childOfType, type SyntaxNode } from '../../python/syntax.js';

const EXCEPT_STAR = /except[\s\\]*\*/y;

/** True for `case _` and `case name`, with or without a guard. */
function isCatchAll(clause: SyntaxNode, source: string): boolean {
  const guard = childOfType(clause, 'if_clause');
  const end = (guard === ABSENT ? child(clause, -1) : guard).start;
  const pattern = source.slice(clause.start + 'case'.length, end).replace(/#.*|\\/g, ' ');
  return /^[(\s]*(?!(?:None|True|False)\b)[_\p{XID_Start}]\p{XID_Continue}*[):\s]*$/u.test(pattern);
}

function decisionsAt(node: SyntaxNode, source: string): number {
  switch (node.type) {
    case 'if_statement':
    case 'elif_clause':
    case 'conditional_expression':
    case 'for_in_clause':
      return 1;
    case 'boolean_operator':
      return node.children.length - 1;
    case 'for_statement':
    case 'while_statement':
      return child(node, -1).type === 'else_clause' ? 2 : 1;
    case 'list_comprehension':
    case 'set_comprehension':
    case 'dictionary_comprehension':
    case 'generator_expression':
      return node.children.filter(({ type }) => type === 'if_clause').length;
    case 'try_statement':
      EXCEPT_STAR.lastIndex = child(node, 1).start;
      if (EXCEPT_STAR.test(source)) return 0;
      return node.children.filter(({ type }) => type === 'except_clause' || type === 'else_clause').length;
    case 'match_statement': {
      const cases = child(node, -1).children;
      return cases.length - (cases.some((clause) => isCatchAll(clause, source)) ? 1 : 0);
    }
    default:
      return 0;
  }
}

function decisionsIn(node: SyntaxNode, source: string): number {
  const { type } = node;
  if (type === 'function_definition' || type === 'class_definition' || type === 'decorated_definition')
    return 0;
  if (type === 'assert_statement') return 1;
  let count = decisionsAt(node, source);
  for (const part of node.children) count += decisionsIn(part, source);
  return count;
}

export function cyclomatic(definition: SyntaxNode, source: string): number {
  return statementsOf(definition).reduce((sum, statement) => sum + decisionsIn(statement, source), 1);
}
