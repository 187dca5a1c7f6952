// The size of a function's body, counted so that formatting the code does not change it.
import { docstringOf, HOLDS_STATEMENTS, statementsOf } from '../../python/definitions.js';
import { firstIndex } from '../../python/lines.js';
import type { ParsedModule } from '../../python/parse.js';
import type { SyntaxNode } from '../../python/syntax.js';
import { KEYWORDS, type Token } from '../../python/tokens.js';

interface Body {
  statements: number;
  /** The end of each docstring, by its start. Nested functions and classes have docstrings too. */
  docstrings: Map<number, number>;
  /** The offsets at which `match` and `case` are keywords. */
  softKeywords: Set<number>;
}

function addStatements(body: Body, node: SyntaxNode, source: string): void {
  const { type } = node;
  if (type === 'match_statement' || type === 'case_clause') body.softKeywords.add(node.start);
  // In Python's own tree, `elif` is an `if` statement inside an `else`.
  if (type === 'elif_clause') body.statements++;
  if (type === 'function_definition' || type === 'class_definition') {
    const docstring = docstringOf(node, source);
    if (docstring) body.docstrings.set(docstring.start, docstring.end);
  }
  for (const part of node.children) {
    if (type === 'block' && part.type !== 'case_clause' && !body.docstrings.has(part.start))
      body.statements++;
    if (HOLDS_STATEMENTS.has(part.type)) addStatements(body, part, source);
  }
}

const CLOSERS = new Set([')', ']', '}']);
const AFTER_LAST_ITEM = new Set([...CLOSERS, ';', '=', 'in']);

/** Whether a `(` after this token starts a list of arguments or parameters. */
function takesArguments(token: Token | undefined, { softKeywords }: Body): boolean {
  if (token?.kind === 'name') return !KEYWORDS.has(token.text) && !softKeywords.has(token.start);
  return token !== undefined && CLOSERS.has(token.text);
}

/** Counts the tokens of one logical line that start at the offset `from` or later. */
function tokenCount(tokens: readonly Token[], from: number, body: Body): number {
  /** The brackets that are open. A parenthesis that does not count is the empty string. */
  const open: string[] = [];
  let count = 0;
  let skipTo = from;
  for (let at = 0; at < tokens.length; at++) {
    const { kind, text, start } = tokens[at] as Token;
    if (body.docstrings.size > 0) skipTo = body.docstrings.get(start) ?? skipTo;
    if (start < skipTo) continue;
    if (kind !== 'operator') {
      if (kind !== 'string' || at === 0 || tokens[at - 1]?.kind !== 'string') count++;
      continue;
    }
    const next = tokens[at + 1]?.text ?? ';';
    if (text === '(') {
      // An empty pair is a call or a tuple, except in `class A():`.
      const counts = next === ')' ? tokens[at - 2]?.text !== 'class' : takesArguments(tokens[at - 1], body);
      open.push(counts ? text : '');
      if (counts) count++;
    } else if (text === '[' || text === '{') {
      open.push(text);
      count++;
    } else if (text === ')' || text === ']' || text === '}') {
      if (open.pop()) count++;
    } else if (text === ',') {
      if (!AFTER_LAST_ITEM.has(next) && (next !== ':' || open.at(-1) === '[')) count++;
    } else if (text !== ';') count++;
  }
  return count;
}

export function bodySize(
  definition: SyntaxNode,
  { text, logicalLines }: ParsedModule,
): { statements: number; tokens: number } {
  const body: Body = { statements: 0, docstrings: new Map(), softKeywords: new Set() };
  addStatements(body, definition, text);
  const first = statementsOf(definition).find(({ start }) => !body.docstrings.has(start));
  if (!first) return { statements: 0, tokens: 0 };
  const lines = logicalLines.slice(
    firstIndex(logicalLines, (line) => line.end > first.start),
    firstIndex(logicalLines, (line) => line.start >= definition.end),
  );
  let tokens = 0;
  for (const line of lines) tokens += tokenCount(line.tokens, first.start, body);
  return { statements: body.statements, tokens };
}
