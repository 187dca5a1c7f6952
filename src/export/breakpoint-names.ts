// Finds the name under which Breakpoint's loader finds a function. The loader knows two forms: `name`, and `Class.name`
// for a method directly in the class's body. It takes the first match in Python's ast.walk, which goes level by level.
import { HOLDS_STATEMENTS, splitDecorators, statementsOf } from '../python/definitions.js';
import { locateFunction } from '../python/functions.js';
import { child, type SyntaxNode } from '../python/syntax.js';
import type { Target } from '../schema/fields.js';

const nameOf = (definition: SyntaxNode): string => child(definition, 0).text;

/** The functions and classes of a module, in the order of ast.walk. */
function walked(root: SyntaxNode): SyntaxNode[] {
  const found: { node: SyntaxNode; depth: number }[] = [];
  const visit = (node: SyntaxNode, depth: number): void => {
    if (node.type === 'function_definition' || node.type === 'class_definition') found.push({ node, depth });
    // In Python's tree, each elif is inside the branch before it, and a handler is a level of its own.
    let elifs = 0;
    for (const part of node.children.filter(({ type }) => HOLDS_STATEMENTS.has(type))) {
      elifs += Number(part.type === 'elif_clause');
      visit(part, depth + elifs + Number(part.type === 'block' || part.type === 'except_clause'));
    }
  };
  visit(root, 0);
  return found.sort((a, b) => a.depth - b.depth).map(({ node }) => node);
}

/** Undefined if every name leads the loader to another definition, as for the setter of a property. */
export async function breakpointName(
  source: string,
  target: Pick<Target, 'qualname' | 'ordinal'>,
): Promise<string | undefined> {
  const { module, definition } = await locateFunction(source, target);
  const { node, owner } = definition;
  const all = walked(module.root);
  const isNamed = (other: SyntaxNode): boolean => nameOf(other) === nameOf(node);
  const method = all
    .filter(
      (other) =>
        owner.type === 'class_definition' && other.type === owner.type && nameOf(other) === nameOf(owner),
    )
    .flatMap((other) => statementsOf(other).map((statement) => splitDecorators(statement).node))
    .find((other) => other.type === 'function_definition' && isNamed(other));
  if (method === node) return `${nameOf(owner)}.${nameOf(node)}`;
  return all.find(isNamed) === node ? nameOf(node) : undefined;
}
