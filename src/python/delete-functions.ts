// Takes whole functions out of a file, as if they had never been written.
import { splitDecorators } from './definitions.js';
import { assemble } from './edit.js';
import { readSource } from './encoding.js';
import { parsed } from './functions.js';
import { firstLineOf, lastLineOf, lineBreakAt, logicalLineAt } from './layout.js';
import type { ParsedModule } from './parse.js';
import { child, type SyntaxNode } from './syntax.js';

/** The first function of each block that would be left with nothing in it. */
function firstInEmptiedBlocks({ root }: ParsedModule, deleted: ReadonlySet<SyntaxNode>): Set<SyntaxNode> {
  const found = new Set<SyntaxNode>();
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.type === 'block' && node.children.every((part) => deleted.has(splitDecorators(part).node)))
      found.add(splitDecorators(child(node, 0)).node);
    for (const part of node.children) if (!part.type.startsWith('expression')) pending.push(part);
  }
  return found;
}

/**
 * Deletes every definition of these names, with its decorators and the comments and blank lines above it. With
 * `closesGaps`, a function that has no blank line above it takes the blank lines below it instead.
 */
export async function deleteFunctions(
  source: Buffer,
  qualnames: ReadonlySet<string>,
  { closesGaps = false } = {},
): Promise<Buffer> {
  const decoded = readSource(source);
  const { module, definitions } = await parsed(decoded.text);
  const { lines, logicalLines, text } = module;
  const deleted = definitions.filter(({ qualname }) => qualnames.has(qualname));
  const needPass = firstInEmptiedBlocks(module, new Set(deleted.map(({ node }) => node)));
  const pieces: (string | [number, number])[] = [];
  let done = 0;
  for (const definition of deleted) {
    if (definition.node.start < done) continue;
    let first = firstLineOf(module, definition);
    const previous = logicalLines[logicalLines.indexOf(logicalLineAt(module, lines.endOf(first))) - 1];
    // The first two lines may declare the encoding.
    const floor = previous ? lines.lineAt(previous.end) + 1 : 3;
    const indent = lines.indentOf(definition.startLine);
    while (first > floor && lines.textOf(first - 1).startsWith(`${indent}#`)) first--;
    while (first > floor && lines.textOf(first - 1).trim() === '') first--;
    pieces.push([done, Math.max(done, lines.startOf(first))]);
    if (needPass.has(definition.node)) pieces.push(`${indent}pass${lineBreakAt(module, first)}`);
    let next = lastLineOf(module, definition) + 1;
    const opensBlock = !previous || previous.tokens.at(-1)?.text === ':' || lines.startOf(first) < done;
    if (closesGaps && opensBlock && lines.textOf(first).trim() !== '' && !needPass.has(definition.node))
      while (next <= lines.count && lines.textOf(next).trim() === '') next++;
    done = lines.startOf(next);
  }
  return assemble(source, decoded, [...pieces, [done, text.length]]);
}
