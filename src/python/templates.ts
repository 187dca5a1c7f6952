// Parses one logical line. Each shape (see ./shape.ts) is parsed once into a template.
// The nodes of every line with that shape are made from the template.
import type { Grammar } from './grammar.js';
import { type Shape, STAR_MARK } from './shape.js';
import { child, type SyntaxNode } from './syntax.js';
import type { Token } from './tokens.js';

/**
 * One node of a template. Children come before their parent. `first` and `last` are indexes into the shape's pieces.
 */
interface Step {
  type: string;
  text: string;
  first: number;
  last: number;
  childCount: number;
}

interface Template {
  steps: Step[];
  depth: number;
}

export interface ParsedLine {
  /** Statements, or one clause or decorator. If the line opens a block, its last node ends with an empty block. */
  nodes: SyntaxNode[];
  depth: number;
}

/** The text to add around a line to make a complete statement, and how to find the line's node in that statement. */
interface Setting {
  before: string;
  after?: string;
  pick: (statement: SyntaxNode) => SyntaxNode;
}

const lastClause = (statement: SyntaxNode): SyntaxNode => child(statement, -1);
const SETTINGS = new Map<string, Setting>([
  ['elif', { before: 'if X:X\n', pick: lastClause }],
  ['else', { before: 'if X:X\n', pick: lastClause }],
  ['except', { before: 'try:X\n', pick: lastClause }],
  ['finally', { before: 'try:X\n', pick: lastClause }],
  ['case', { before: 'match X:\n ', pick: (statement) => lastClause(lastClause(statement)) }],
  ['match', { before: '', after: '\n case X:X', pick: (statement) => statement }],
  ['@', { before: '', after: '\nclass X:X', pick: (statement) => child(statement, 0) }],
]);

/** Longer lines are not cached, because they rarely repeat. */
const MAX_REMEMBERED_PIECES = 60;
const MAX_REMEMBERED_SHAPES = 100_000;
const NO_CHILDREN: SyntaxNode[] = [];
const remembered = new Map<string, Template | null>();

function flatten(nodes: readonly SyntaxNode[], pieceAt: Int32Array): Step[] {
  const steps: Step[] = [];
  const stack = [...nodes];
  const pieceOf = (offset: number): number => pieceAt[Math.min(offset, pieceAt.length - 1)] ?? 0;
  for (let node = stack.pop(); node; node = stack.pop()) {
    const { type, text, start, end, children } = node;
    steps.push({ type, text, first: pieceOf(start), last: pieceOf(end - 1), childCount: children.length });
    for (const part of children) stack.push(part);
  }
  return steps.reverse();
}

function parseShape(pieces: readonly string[], line: string, grammar: Grammar): Template | null {
  const setting = SETTINGS.get(pieces[0] ?? '');
  const opensBlock = line.endsWith(':');
  const before = setting?.before ?? '';
  const pieceAt = new Int32Array(before.length + line.length);
  const starred = new Set<number>();
  let offset = before.length;
  pieces.forEach((piece, index) => {
    if (pieces[index - 1] === STAR_MARK) starred.add(offset);
    pieceAt.fill(index, offset, offset + piece.length + 1);
    offset += piece.length + 1;
  });

  const tree = grammar.parse({
    plain: `${before}${line}${setting?.after ?? (opensBlock ? 'X' : '')}\n`,
    starred,
  });
  if (!tree) return null;
  const nodes = setting ? [setting.pick(child(tree.root, 0))] : tree.root.children;
  if (opensBlock) {
    const block = nodes[0]?.children.at(-1);
    if (block?.type !== 'block') return null;
    block.children = [];
  }
  return { steps: flatten(nodes, pieceAt), depth: tree.depth };
}

function instantiate(steps: readonly Step[], tokens: readonly Token[]): SyntaxNode[] {
  const stack: SyntaxNode[] = [];
  for (const { type, text, first, last, childCount } of steps) {
    const token = tokens[first] as Token;
    const children = childCount === 0 ? NO_CHILDREN : stack.splice(stack.length - childCount);
    const { end } = tokens[last] as Token;
    stack.push({ type, start: token.start, end, children, text: type === 'identifier' ? token.text : text });
  }
  return stack;
}

/** Undefined if the line is not Python. */
export function parseLine({ pieces, tokens }: Shape, grammar: Grammar): ParsedLine | undefined {
  const line = pieces.join(' ');
  let template = remembered.get(line);
  if (template === undefined) {
    template = parseShape(pieces, line, grammar);
    if (remembered.size >= MAX_REMEMBERED_SHAPES) remembered.clear();
    if (pieces.length <= MAX_REMEMBERED_PIECES) remembered.set(line, template);
  }
  return template ? { nodes: instantiate(template.steps, tokens), depth: template.depth } : undefined;
}
