// Corrects the nodes where tree-sitter's tree differs from CPython's tree. A node is corrected after its children.
import { child, type SyntaxNode } from './syntax.js';

export interface PlainText {
  plain: string;
  starred: ReadonlySet<number>;
}

function wrap(type: string, inner: SyntaxNode, text = ''): SyntaxNode {
  return { type, start: inner.start, end: inner.end, children: [inner], text };
}

/** Turns `node(inner(…, x), …)` into `inner(…, node(x, …))`. */
function hoistFirst(node: SyntaxNode): SyntaxNode {
  const inner = child(node, 0);
  node.children[0] = child(inner, -1);
  node.start = child(inner, -1).start;
  inner.children[inner.children.length - 1] = withoutParentheses(node);
  inner.end = node.end;
  return inner;
}

/** Turns `node(…, inner(x, …))` into `inner(node(…, x), …)`. */
function hoistLast(node: SyntaxNode): SyntaxNode {
  const inner = child(node, -1);
  node.children[node.children.length - 1] = child(inner, 0);
  node.end = child(inner, 0).end;
  inner.children[0] = withoutParentheses(node);
  inner.start = node.start;
  return inner;
}

function withoutParentheses(node: SyntaxNode): SyntaxNode {
  const { children } = node;
  for (let index = 0; index < children.length; index++) {
    const part = children[index] as SyntaxNode;
    if (part.type === 'parenthesized_expression') children[index] = child(part, 0);
  }
  return node;
}

function operatorAfter(node: SyntaxNode, index: number, plain: string): string {
  return plain.slice(child(node, index).end, child(node, index + 1).start).trim();
}

function restoreStars(node: SyntaxNode, starred: ReadonlySet<number>, from = 0): void {
  if (starred.size === 0) return;
  node.children = node.children.map((part, index) =>
    index >= from && starred.has(part.start) ? withoutParentheses(wrap('list_splat', part)) : part,
  );
}

/** In a `case` pattern, the grammar has no node for the minus sign of a number, so we add one. */
function restoreSigns(node: SyntaxNode, plain: string, count = node.children.length): void {
  node.children = node.children.map((part, index) => {
    const isNumber = index < count && (part.type === 'integer' || part.type === 'float');
    const signed = isNumber && plain.slice(node.start, part.start).trimEnd().endsWith('-');
    return signed ? wrap('unary_operator', part, '-') : part;
  });
}

function reshape(node: SyntaxNode, { plain, starred }: PlainText): SyntaxNode {
  switch (node.type) {
    case 'binary_operator':
    case 'augmented_assignment':
    case 'union_type':
      node.text = operatorAfter(node, 0, plain);
      if (node.type === 'union_type') node.type = 'binary_operator';
      return node;
    case 'unary_operator':
      node.text = plain.charAt(node.start);
      return node;
    case 'comparison_operator':
      node.text = node.children
        .slice(1)
        .map((_, index) => operatorAfter(node, index, plain).replace(/ +/, ' '))
        .join();
      return node;
    case 'boolean_operator': {
      node.text = operatorAfter(node, 0, plain);
      if (child(node, 1).type === 'as_pattern') return hoistLast(node);
      const left = child(node, 0);
      if (left.type !== node.type || left.text !== node.text) return node;
      left.children.push(child(node, 1));
      node.children = left.children;
      return node;
    }
    case 'conditional_expression':
      if (child(node, 0).type === 'named_expression') return hoistFirst(node);
      return child(node, 2).type === 'as_pattern' ? hoistLast(node) : node;
    case 'await':
      return child(node, 0).type === 'binary_operator' ? hoistLast(node) : node;
    case 'yield':
      if (/^yield +from\b/.test(plain.slice(node.start, child(node, 0).start))) node.text = 'from';
      return node;
    case 'generic_type':
      return { ...node, type: 'subscript', children: [child(node, 0), ...child(node, 1).children] };
    case 'member_type':
      return { ...node, type: 'attribute' };
    case 'type':
    case 'as_pattern_target':
      return node.children.length === 1 ? child(node, 0) : node;
    case 'expression_statement':
      if (node.children.length === 1 && plain[node.end - 1] !== ',') return node;
      return wrap(node.type, normalized({ ...node, type: 'tuple' }, { plain, starred }));
    case 'tuple_pattern':
    case 'tuple':
    case 'expression_list':
    case 'pattern_list': {
      const grouping = node.children.length === 1 && !plain.slice(child(node, 0).end, node.end).includes(',');
      node.type = grouping ? 'parenthesized_expression' : 'tuple';
      restoreStars(node, starred);
      return node;
    }
    case 'list_pattern':
      node.type = 'list';
      restoreStars(node, starred);
      return node;
    case 'list':
    case 'set':
    case 'argument_list':
    case 'parameters':
    case 'lambda_parameters':
      restoreStars(node, starred);
      return node;
    case 'subscript':
      restoreStars(node, starred, 1);
      return node;
    case 'case_pattern':
    case 'union_pattern':
    case 'keyword_pattern':
    case 'dict_pattern':
      restoreSigns(node, plain);
      return node;
    case 'complex_pattern':
      restoreSigns(node, plain, 1);
      return { ...node, type: 'binary_operator', text: operatorAfter(node, 0, plain) };
    default:
      return node;
  }
}

/** As in CPython's tree, parentheses get no node. We drop them last, because `reshape` must not regroup across them. */
export function normalized(node: SyntaxNode, text: PlainText): SyntaxNode {
  return withoutParentheses(reshape(node, text));
}
