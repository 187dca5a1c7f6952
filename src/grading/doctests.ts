// A doctest is a test that lives in the source. A repair that leaves out the docstring would lose that test and
// fail, and one that rewrites its examples would pass unearned. So such docstrings are put back.
import { docstringOf, statementsOf } from '../python/definitions.js';
import { encodeText, readSource } from '../python/encoding.js';
import { loadGrammar } from '../python/grammar.js';
import { lineBreakAt } from '../python/layout.js';
import { type ParsedModule, parseModule } from '../python/parse.js';
import { ABSENT, child, type SyntaxNode } from '../python/syntax.js';

/** The module, its classes and its functions, by name and place among their namesakes. */
function ownersOf({ root }: ParsedModule): Map<string, SyntaxNode> {
  const owners = new Map([['', { ...ABSENT, children: [{ ...root, type: 'block' }] }]]);
  const visit = (node: SyntaxNode, prefix: string): void => {
    const isOwner = node.type === 'function_definition' || node.type === 'class_definition';
    let name = isOwner ? `${prefix}.${child(node, 0).text}` : prefix;
    while (isOwner && owners.has(name)) name += "'";
    if (isOwner) owners.set(name, node);
    for (const part of node.children) visit(part, name);
  };
  visit(root, '');
  return owners;
}

export async function withDoctestsOf(before: Buffer, after: Buffer): Promise<Buffer> {
  const grammar = await loadGrammar();
  const { text, encoding, bomLength } = readSource(after);
  const [old, now] = [parseModule(readSource(before).text, grammar), parseModule(text, grammar)];
  const oldOwners = ownersOf(old);
  let restored = text;
  // From the end, so that earlier offsets hold.
  for (const [name, owner] of [...ownersOf(now)].reverse()) {
    const original = docstringOf(oldOwners.get(name) ?? ABSENT, old.text);
    const docstring = original && old.text.slice(original.start, original.end);
    const [first] = statementsOf(owner);
    if (!docstring?.includes('>>>') || !first) continue;
    const line = now.lines.lineAt(first.start);
    const lead = text.slice(now.lines.startOf(line), first.start);
    const separator = lead.trim() === '' ? lineBreakAt(now, line) + lead : '; ';
    const rest = docstringOf(owner, text)
      ? restored.slice(first.end)
      : separator + restored.slice(first.start);
    restored = restored.slice(0, first.start) + docstring + rest;
  }
  return restored === text
    ? after
    : Buffer.concat([after.subarray(0, bomLength), encodeText(restored, encoding)]);
}
