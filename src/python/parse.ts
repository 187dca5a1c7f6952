// Parses source text into a syntax tree. tree-sitter parses each logical line, and this file nests the lines by their
// indentation. A line with a syntax error is left out, and the other lines are not affected.
import type { Grammar } from './grammar.js';
import { LineTable } from './lines.js';
import { shapeOf } from './shape.js';
import { child, type SyntaxNode } from './syntax.js';
import { parseLine } from './templates.js';
import { type LogicalLine, tokenize } from './tokens.js';

export interface ParsedModule {
  text: string;
  lines: LineTable;
  logicalLines: LogicalLine[];
  root: SyntaxNode;
  /** How deep the tree is. */
  depth: number;
  /** The lines that are not valid Python. */
  errorLines: number[];
}

/** One level of indentation. */
interface Level {
  width: number;
  block: SyntaxNode;
  /** The nodes that end where the block does, outermost first. */
  owners: SyntaxNode[];
}

/** Matches indentation. A form feed restarts the count. A backslash ends the count, unless it starts the line. */
const INDENT = /(?:[ \t]*\f|\\(?:\r\n?|\n))*([ \t]*)/y;
const CONTINUES: Record<string, RegExp> = {
  elif_clause: /^if_statement$/,
  else_clause: /^(?:if|for|while|try)_statement$/,
  except_clause: /^try_statement$/,
  finally_clause: /^try_statement$/,
};

/** Counts a tab as one character. In valid Python, this orders indentations in the same way as counting columns. */
function widthOf(text: string, { start, tokens }: LogicalLine): number {
  if (tokens[0].start === start) return 0;
  INDENT.lastIndex = start;
  return INDENT.exec(text)?.[1]?.length ?? 0;
}

function nodeOf(type: string, start: number, end: number, children: SyntaxNode[] = []): SyntaxNode {
  return { type, start, end, children, text: '' };
}

/** A placeholder for a line that does not parse. A definition keeps its name, and a block keeps its contents. */
function standIn({ tokens }: LogicalLine): SyntaxNode {
  const { start } = tokens[0];
  const end = tokens.at(-1)?.end ?? start;
  const [keyword, name] = tokens[0].text === 'async' ? tokens.slice(1) : tokens;
  const block = nodeOf('block', end, end);
  if (name?.kind !== 'name' || (keyword?.text !== 'def' && keyword?.text !== 'class'))
    return nodeOf('ERROR', start, end, [block]);
  const identifier = { ...nodeOf('identifier', name.start, name.end), text: name.text };
  return keyword.text === 'def'
    ? nodeOf('function_definition', start, end, [identifier, nodeOf('parameters', name.end, name.end), block])
    : nodeOf('class_definition', start, end, [identifier, block]);
}

class TreeBuilder {
  readonly root = nodeOf('module', 0, 0);
  readonly faults: number[] = [];
  depth = 0;
  private level: Level = { width: 0, block: this.root, owners: [] };
  private readonly outerLevels: Level[] = [];
  /**
   * The block that the last line opened. After a line with a syntax error, a block may follow but is not `required`.
   */
  private opened: { block: SyntaxNode; owners: SyntaxNode[]; required: boolean } | undefined;
  private decorators: SyntaxNode[] = [];

  add(line: LogicalLine, width: number, grammar: Grammar): void {
    const { start } = line.tokens[0];
    this.moveTo(width, start);
    const inMatch = this.level.owners[0]?.type === 'match_statement';
    const parsed = parseLine(shapeOf(line.tokens, inMatch), grammar);
    if (!parsed) this.faults.push(start);
    this.depth = Math.max(this.depth, this.outerLevels.length * 3 + (parsed?.depth ?? 0));
    for (const node of parsed?.nodes ?? [standIn(line)]) {
      const owners = this.place(node);
      const block = child(node, -1);
      if (block.type === 'block' && block.children.length === 0)
        this.opened = { block, owners, required: parsed !== undefined };
    }
  }

  finish(): void {
    this.moveTo(0, this.opened?.block.start ?? 0);
    if (this.decorators[0]) this.faults.push(this.decorators[0].start);
  }

  private moveTo(width: number, offset: number): void {
    const { opened } = this;
    this.opened = undefined;
    if (opened && width > this.level.width) {
      opened.block.children = [];
      opened.block.start = offset;
      this.enter({ width, block: opened.block, owners: opened.owners });
      return;
    }
    if (opened?.required) this.faults.push(offset);
    while (width < this.level.width) {
      const { block, owners } = this.level;
      block.end = Math.max(block.end, child(block, -1).end);
      for (const owner of owners) owner.end = block.end;
      this.level = this.outerLevels.pop() as Level;
    }
    if (width === this.level.width) return;
    // A line with an unexpected indent stays in the current block.
    this.faults.push(offset);
    this.enter({ ...this.level, width });
  }

  private enter(level: Level): void {
    this.outerLevels.push(this.level);
    this.level = level;
  }

  /** Adds a statement or clause, and returns it with the statement that holds it. */
  private place(node: SyntaxNode): SyntaxNode[] {
    const { block } = this.level;
    const [decorator] = this.decorators;
    if (node.type === 'decorator') {
      this.decorators.push(node);
      return [];
    }
    if (decorator) {
      const parts = [...this.decorators.splice(0), node];
      if (node.type.endsWith('_definition')) {
        block.children.push(nodeOf('decorated_definition', decorator.start, node.end, parts));
        return [child(block, -1), node];
      }
      this.faults.push(decorator.start);
    }
    const continues = node.type.endsWith('_clause') ? CONTINUES[node.type] : undefined;
    const previous = child(block, -1);
    if (continues?.test(previous.type)) {
      previous.children.push(node);
      previous.end = node.end;
      return [previous, node];
    }
    if (continues && previous.type !== 'ERROR') this.faults.push(node.start);
    block.children.push(continues ? nodeOf('ERROR', node.start, node.end, [child(node, -1)]) : node);
    return [child(block, -1)];
  }
}

export function parseModule(text: string, grammar: Grammar): ParsedModule {
  const lines = new LineTable(text);
  const logicalLines = tokenize(text);
  const builder = new TreeBuilder();
  for (const line of logicalLines) builder.add(line, widthOf(text, line), grammar);
  builder.finish();
  const errorLines = [...new Set(builder.faults.map((offset) => lines.lineAt(offset)))].sort((a, b) => a - b);
  return { text, lines, logicalLines, root: builder.root, depth: builder.depth, errorLines };
}
