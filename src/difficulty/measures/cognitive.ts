// How hard a function is to follow: cognitive complexity, and the depth of its blocks.
import { statementsOf } from '../../python/definitions.js';
import { child, dottedName, type SyntaxNode } from '../../python/syntax.js';

/** docs/methods/metrics.md describes the exact rules. */
export function cognitive(definition: SyntaxNode, isMethod: boolean): number {
  const name = child(definition, 0).text;
  const ownNames = isMethod ? [`self.${name}`, `cls.${name}`] : [name];
  let score = 0;
  let recurses = false;

  const visitAll = (nodes: SyntaxNode[], nesting: number): void => {
    for (const node of nodes) visit(node, nesting);
  };
  const visitBranch = (node: SyntaxNode, nesting: number): void => {
    for (const part of node.children) {
      if (part.type === 'elif_clause' || part.type === 'else_clause') {
        score++;
        visitBranch(part, nesting);
      } else visit(part, part.type === 'block' ? nesting + 1 : nesting);
    }
  };
  const visit = (node: SyntaxNode, nesting: number): void => {
    switch (node.type) {
      case 'if_statement':
      case 'for_statement':
      case 'while_statement':
      case 'except_clause':
      case 'match_statement':
        score += 1 + nesting;
        visitBranch(node, nesting);
        return;
      case 'conditional_expression':
        score += 1 + nesting;
        visitAll(node.children, nesting + 1);
        return;
      case 'list_comprehension':
      case 'set_comprehension':
      case 'dictionary_comprehension':
      case 'generator_expression':
        for (const { type } of node.children)
          score += type === 'for_in_clause' ? 1 + nesting : Number(type === 'if_clause');
        visitAll(node.children, nesting + 1);
        return;
      case 'function_definition':
      case 'lambda':
        visit(child(node, -1), nesting + 1);
        return;
      case 'boolean_operator':
        score++;
        break;
      case 'call':
        recurses ||= ownNames.includes(dottedName(child(node, 0)));
        break;
    }
    visitAll(node.children, nesting);
  };

  visitAll(statementsOf(definition), 0);
  return score + Number(recurses);
}

const CONTROL_STATEMENT = /^(?:if|for|while|try|with|match)_statement$/;

/** Nested functions and classes are not entered. */
export function maxNesting(node: SyntaxNode): number {
  let deepest = 0;
  for (const part of node.children) {
    if (CONTROL_STATEMENT.test(part.type)) deepest = Math.max(deepest, 1 + maxNesting(part));
    else if (part.type === 'block' || part.type.endsWith('_clause'))
      deepest = Math.max(deepest, maxNesting(part));
  }
  return deepest;
}
