// Source text to a syntax tree: tokenize, respell for the grammar, parse, and recover from errors.
import type { Grammar } from './grammar.js';
import { misindentedLines } from './indentation.js';
import { LineTable } from './lines.js';
import { plainForm } from './plain-form.js';
import { replaceBrokenLines } from './recovery.js';
import type { SyntaxNode } from './syntax.js';
import { type LogicalLine, tokenize } from './tokens.js';

export interface ParsedModule {
  text: string;
  lines: LineTable;
  logicalLines: LogicalLine[];
  root: SyntaxNode;
  /** How deep the tree is. */
  depth: number;
  /** The lines that are not valid Python. A statement that does not parse is left out of the tree. */
  errorLines: number[];
}

export function parseModule(text: string, grammar: Grammar): ParsedModule {
  const lines = new LineTable(text);
  const logicalLines = tokenize(text);
  const { bytes, starred } = plainForm(text, logicalLines);
  const parse = () => grammar.parse(text, { plain: bytes.toString('latin1'), starred });
  let tree = parse();
  const errors = tree.errorOffset < 0 ? [] : replaceBrokenLines(bytes, logicalLines, grammar);
  if (errors.length) tree = parse();
  if (tree.errorOffset >= 0) errors.push(tree.errorOffset);
  const offsets = errors.length ? errors : misindentedLines(text, logicalLines);
  const errorLines = [...new Set(offsets.map((offset) => lines.lineAt(offset)))].sort((a, b) => a - b);
  return { text, lines, logicalLines, root: tree.root, depth: tree.depth, errorLines };
}
