// Removes whole statements, without leaving a `pass`, a stray comment or a double blank line in their place.
import { logicalLineAt } from '../layout.js';
import { child, type SyntaxNode } from '../syntax.js';
import type { Body, MutationSite } from './body.js';
import type { Change } from './mutator.js';
import { isReliedOn } from './names.js';

/** False for a statement that shares a line with another, or with the header of its block. */
export function hasOwnLines(node: SyntaxNode, { module }: Body): boolean {
  const last = logicalLineAt(module, node.end).tokens.at(-1);
  return logicalLineAt(module, node.start).tokens[0].start === node.start && last?.end === node.end;
}

export function withoutStatement({ node, parent, index }: MutationSite, body: Body): Change[] {
  const { module } = body;
  const { lines } = module;
  const others = parent.children.filter((other) => other !== node && other !== body.docstring);
  if (others.length === 0 || !hasOwnLines(node, body) || isReliedOn(node, body)) return [];
  const contentOf = (line: number): string => lines.textOf(line).trim();
  const isBlank = (line: number): boolean => line <= lines.count && contentOf(line) === '';
  const { logicalLines } = module;
  const own = logicalLineAt(module, node.start);
  const floor = lines.lineAt(logicalLines[logicalLines.indexOf(own) - 1]?.end ?? 0) + 1;
  const indent = lines.indentOf(lines.lineAt(node.start));
  let first = lines.lineAt(own.start);
  let last = lines.lineAt(logicalLineAt(module, node.end).end);
  while (first > floor && contentOf(first - 1).startsWith('#') && lines.indentOf(first - 1) === indent)
    first--;
  while (contentOf(last + 1).startsWith('#') && lines.indentOf(last + 1).length > indent.length) last++;
  if (index === parent.children.length - 1) {
    while (first > floor && isBlank(first - 1)) first--;
  } else if (isBlank(first - 1) || index === 0) {
    while (isBlank(last + 1)) last++;
  }
  // Remove the line break before the statement, not the one after it. Then a file with no final line break gains none.
  return [{ start: lines.endOf(first - 1), end: lines.endOf(last), text: '' }];
}

/** An `if` with no other branch. */
export const isLoneIf = (node: SyntaxNode): boolean =>
  node.type === 'if_statement' && node.children.length === 2;

/** Whether a block ends with `return`, `raise`, `continue` or `break`. */
export const leaves = (block: SyntaxNode): boolean =>
  /^(?:return|raise|continue|break)_statement$/.test(child(block, -1).type);
