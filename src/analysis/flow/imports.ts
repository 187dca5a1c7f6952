// Turns import statements into facts. Resolution later decides which file a module's name refers to.
import { child, childOfType, dottedName, type SyntaxNode } from '../../python/syntax.js';
import type { ModuleName } from './facts.js';
import type { Scope } from './scope.js';

export function runImport(node: SyntaxNode, scope: Scope): void {
  for (const item of node.children) {
    const aliased = item.type === 'aliased_import';
    const dotted = dottedName(aliased ? child(item, 0) : item);
    // `import a.b` binds a, and `import a.b as c` binds a.b.
    const module = aliased ? dotted : child(item, 0).text;
    const slot = scope.emit({ op: 'import', to: scope.file.slot(), level: 0, module, name: '' });
    scope.bind(aliased ? child(item, 1).text : module, slot);
  }
}

/** The module after the word `from`. */
export function sourceOf(statement: SyntaxNode, text: string): ModuleName {
  const source = child(statement, 0);
  const dots = childOfType(source, 'import_prefix');
  const level = text.slice(dots.start, dots.end).split('.').length - 1;
  return { level, module: dottedName(level ? childOfType(source, 'dotted_name') : source) };
}

export function runImportFrom(node: SyntaxNode, scope: Scope): void {
  const { level, module } = sourceOf(node, scope.file.module.text);
  for (const item of node.children.slice(1)) {
    if (item.type === 'wildcard_import') {
      scope.file.facts.starImports.push({ level, module });
      continue;
    }
    const name = dottedName(item.type === 'aliased_import' ? child(item, 0) : item);
    scope.bind(
      child(item, -1).text,
      scope.emit({ op: 'import', to: scope.file.slot(), level, module, name }),
    );
  }
}
