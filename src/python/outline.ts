import { decodeSource } from './encoding.js';
import { parsed } from './functions.js';
import { child, childOfType, dottedName, type SyntaxNode } from './syntax.js';

export interface Outline {
  functions: Set<string>;
  /** For each class, the last part of each base's name. */
  bases: Map<string, string[]>;
}

export async function readOutline(source: Buffer): Promise<Outline> {
  const { module, definitions } = await parsed(decodeSource(source));
  const bases = new Map<string, string[]>();
  const visit = (node: SyntaxNode, prefix: string): void => {
    const isClass = node.type === 'class_definition';
    const qualname = prefix + child(node, 0).text;
    if (isClass) {
      const names = childOfType(node, 'argument_list').children.map(
        (base) => dottedName(base).split('.').at(-1) ?? '',
      );
      bases.set(qualname, names.filter(Boolean));
    }
    for (const part of node.children)
      if (/^block$|_(?:statement|clause)$|^(?:class|decorated)_definition$/.test(part.type))
        visit(part, isClass ? `${qualname}.` : prefix);
  };
  visit(module.root, '');
  return { functions: new Set(definitions.map(({ qualname }) => qualname)), bases };
}
