// Finds the names in a module's `__all__`, as far as the source shows them. A star import imports only those names.
import { stringLiteral } from '../../python/literals.js';
import type { ParsedModule } from '../../python/parse.js';
import { child, childOfType, dottedName, type SyntaxNode } from '../../python/syntax.js';
import type { Exports, ModuleName } from './facts.js';
import { sourceOf } from './imports.js';

const EMPTY: Exports = { names: [], from: [], isOpen: false };
const UNKNOWN: Exports = { ...EMPTY, isOpen: true };
/** Node types whose statements may run when the module is imported. */
const HOLDS_STATEMENTS = /^(block|\w+_clause|(if|try|with|for|while|match|expression)_statement)$/;
const CHANGES = /^(append|extend|insert|add|update)$/;

const joined = (parts: Exports[]): Exports => ({
  names: parts.flatMap(({ names }) => names),
  from: parts.flatMap(({ from }) => from),
  isOpen: parts.some(({ isOpen }) => isOpen),
});

const inside = ({ level, module }: ModuleName, name: string): ModuleName => ({
  level,
  module: [module, name].filter(Boolean).join('.'),
});

class ExportsReader {
  /** The module's variables, as lists of names. */
  readonly lists = new Map<string, Exports>();
  private readonly modules = new Map<string, ModuleName>();

  constructor(private readonly text: string) {}

  run(node: SyntaxNode, isSure: boolean): void {
    const [left, right] = [child(node, 0), child(node, -1)];
    if (HOLDS_STATEMENTS.test(node.type)) {
      for (const part of node.children) this.run(part, isSure && node.type === 'expression_statement');
    } else if (node.type.endsWith('_definition')) this.runBody(node);
    else if (node.type.startsWith('import_')) this.runImport(node);
    else if (node.type === 'call') this.runCall(node);
    else if (node.type.endsWith('assignment') && left.type === 'identifier') {
      // A name that only one branch lists may still be exported, so we combine the names from all branches.
      if (node.type === 'assignment' && isSure) this.lists.set(left.text, this.listOf(right));
      else this.add(left.text, this.listOf(right));
    } else if (node.type === 'assignment' && this.lists.has(child(left, 0).text))
      this.add(child(left, 0).text, this.listOf(right));
  }

  private add(name: string, more: Exports): void {
    this.lists.set(name, joined([this.lists.get(name) ?? EMPTY, more]));
  }

  /** A decorator such as `@export` adds to the list from inside a function. */
  private runBody({ start, end }: SyntaxNode): void {
    if (/(?<![.\w])__all__\s*(\+=|\.(append|extend))/.test(this.text.slice(start, end)))
      this.add('__all__', UNKNOWN);
  }

  private runImport(node: SyntaxNode): void {
    const isFrom = node.type === 'import_from_statement';
    const source = isFrom ? sourceOf(node, this.text) : { level: 0, module: '' };
    for (const item of node.children.slice(Number(isFrom))) {
      const alias = item.type === 'aliased_import' ? child(item, 1).text : undefined;
      const name = dottedName(alias ? childOfType(item, 'dotted_name') : item);
      if (name === '__all__') this.lists.set(alias ?? name, { ...EMPTY, from: [source] });
      else this.modules.set(alias ?? name, inside(source, name));
    }
  }

  private runCall(node: SyntaxNode): void {
    const [owner = '', method = ''] = dottedName(child(node, 0)).split('.');
    const [list, last] = [this.lists.get(owner), child(child(node, 1), -1)];
    if (!list) return;
    const given = /^(extend|update)$/.test(method) ? this.listOf(last) : this.nameOf(last);
    if (CHANGES.test(method)) this.add(owner, given);
    else if (method === 'remove')
      this.lists.set(owner, { ...list, names: list.names.filter((name) => !given.names.includes(name)) });
  }

  private nameOf(node: SyntaxNode): Exports {
    if (node.type === 'list_splat') return this.listOf(child(node, 0));
    const literal = stringLiteral(node, this.text);
    const name = literal?.kind === 'text' ? literal.value : /^(\w+)\.__name__$/.exec(dottedName(node))?.[1];
    return name === undefined ? UNKNOWN : { ...EMPTY, names: [name] };
  }

  private listOf(node: SyntaxNode): Exports {
    if (/^(list|tuple|set)$/.test(node.type)) return joined(node.children.map((part) => this.nameOf(part)));
    if (node.type === 'identifier') return this.lists.get(node.text) ?? UNKNOWN;
    if (node.type === 'binary_operator' && '+|'.includes(node.text))
      return joined(node.children.map((part) => this.listOf(part)));
    if (node.type === 'call') return this.resultOf(child(node, 0), child(node, 1).children);
    const [, owner] = /^(.+)\.__all__$/.exec(dottedName(node)) ?? [];
    // In a package, `from .base import *` binds the name `base` too.
    return owner ? { ...EMPTY, from: [this.modules.get(owner) ?? { level: 1, module: owner }] } : UNKNOWN;
  }

  private resultOf(callee: SyntaxNode, given: SyntaxNode[]): Exports {
    if (/^(list|tuple|set|sorted)$/.test(callee.text))
      return joined(given.slice(0, 1).map((part) => this.listOf(part)));
    const method = callee.type === 'attribute' && given.length === 0 ? child(callee, 1).text : '';
    if (method === 'copy') return this.listOf(child(callee, 0));
    const words = method === 'split' ? this.nameOf(child(callee, 0)) : UNKNOWN;
    return { ...words, names: words.names.flatMap((text) => text.match(/\w+/g) ?? []) };
  }
}

/** Undefined where the module has no `__all__`. */
export function exportsOf({ root, text }: ParsedModule): Exports | undefined {
  if (!text.includes('__all__')) return undefined;
  const reader = new ExportsReader(text);
  for (const statement of root.children) reader.run(statement, true);
  return reader.lists.get('__all__');
}
