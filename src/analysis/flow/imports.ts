// Import statements to facts. Which file a module's name means is decided later, with all files in view.
import { child, childOfType, dottedName, type SyntaxNode } from '../../python/syntax.js';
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

export function runImportFrom(node: SyntaxNode, scope: Scope): void {
  const [source = node, ...items] = node.children;
  const dots = childOfType(source, 'import_prefix');
  const level = scope.file.module.text.slice(dots.start, dots.end).split('.').length - 1;
  const module = dottedName(level ? childOfType(source, 'dotted_name') : source);
  for (const item of items) {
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
