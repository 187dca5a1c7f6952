// Finds every `def` and names it. Analysis and editing both use this, so they agree on what a name means.
import { stringLiteral } from './literals.js';
import type { ParsedModule } from './parse.js';
import { ABSENT, child, childOfType, dottedName, type SyntaxNode } from './syntax.js';

export interface FunctionRef {
  qualname: string;
  /** How many earlier definitions in the file have the same qualname. */
  ordinal: number;
}

export interface FunctionLines extends FunctionRef {
  /** The line of `def`. */
  startLine: number;
  /** The last line of the last statement. */
  endLine: number;
}

export interface Definition extends FunctionLines {
  node: SyntaxNode;
  decorators: SyntaxNode[];
  /** The class or function around it, or `ABSENT`. */
  owner: SyntaxNode;
}

export const HOLDS_STATEMENTS: ReadonlySet<string> = new Set([
  ...['if', 'for', 'while', 'try', 'with', 'match'].map((keyword) => `${keyword}_statement`),
  ...['elif', 'else', 'except', 'finally', 'case'].map((keyword) => `${keyword}_clause`),
  ...['function', 'class', 'decorated'].map((kind) => `${kind}_definition`),
  'block',
  'ERROR',
]);

export function splitDecorators(statement: SyntaxNode): Pick<Definition, 'node' | 'decorators'> {
  if (statement.type !== 'decorated_definition') return { node: statement, decorators: [] };
  return { node: child(statement, -1), decorators: statement.children.slice(0, -1) };
}

export function statementsOf(definition: SyntaxNode): SyntaxNode[] {
  return childOfType(definition, 'block').children;
}

/** The statement that is the function's docstring, if it has one. */
export function docstringOf(definition: SyntaxNode, source: string): SyntaxNode | undefined {
  const [first] = statementsOf(definition);
  if (first?.type !== 'expression_statement') return undefined;
  return stringLiteral(child(first, 0), source)?.kind === 'text' ? first : undefined;
}

export const isOverload = ({ decorators }: Definition): boolean =>
  decorators.some((decorator) => /\boverload$/.test(dottedName(child(decorator, 0))));

/** In source order, so a function comes before those nested in it. */
export function findDefinitions({ root, lines }: ParsedModule): Definition[] {
  const definitions: Definition[] = [];
  const seen = new Map<string, number>();
  const visit = (node: SyntaxNode, prefix: string, parent: SyntaxNode, owner: SyntaxNode): void => {
    const isFunction = node.type === 'function_definition';
    const qualname = isFunction || node.type === 'class_definition' ? prefix + child(node, 0).text : '';
    if (isFunction) {
      const ordinal = seen.get(qualname) ?? 0;
      seen.set(qualname, ordinal + 1);
      definitions.push({
        qualname,
        ordinal,
        node,
        decorators: splitDecorators(parent).decorators,
        owner,
        startLine: lines.lineAt(node.start),
        endLine: lines.lineAt(node.end - 1),
      });
    }
    for (const part of node.children) {
      if (HOLDS_STATEMENTS.has(part.type))
        visit(part, qualname ? `${qualname}.` : prefix, node, qualname ? node : owner);
    }
  };
  visit(root, '', root, ABSENT);
  return definitions;
}
