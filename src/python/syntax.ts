// The syntax tree as plain data. Node types and the order of children follow tree-sitter-python's named nodes, except
// where ./misparses.ts changes them to match CPython.

export interface SyntaxNode {
  type: string;
  /** Offsets into the decoded text, in UTF-16 units. */
  start: number;
  end: number;
  children: SyntaxNode[];
  /**
   * The name of an identifier, or the operator of an operation. A chained comparison joins its operators with commas.
   */
  text: string;
}

/** A placeholder for a missing child, so that callers need no special checks for files with syntax errors. */
export const ABSENT: SyntaxNode = { type: 'absent', start: 0, end: 0, children: [], text: '' };

/** A child by position. A negative index counts from the end. */
export function child(node: SyntaxNode, index: number): SyntaxNode {
  return node.children[index < 0 ? node.children.length + index : index] ?? ABSENT;
}

export function childOfType(node: SyntaxNode, type: string): SyntaxNode {
  return node.children.find((part) => part.type === type) ?? ABSENT;
}

/** `a.b.c` for a chain of attributes on a name, else the empty string. */
export function dottedName(node: SyntaxNode): string {
  if (node.type === 'identifier') return node.text;
  if (node.type === 'dotted_name') return node.children.map((part) => part.text).join('.');
  const owner = node.type === 'attribute' ? dottedName(child(node, 0)) : '';
  return owner && `${owner}.${child(node, 1).text}`;
}

/** A range of the decoded file. */
export interface Span {
  start: number;
  end: number;
}
