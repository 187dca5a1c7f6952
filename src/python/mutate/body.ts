// One function's body as mutators see it: the nodes that they may change, with the text and tokens around them.
import { type Definition, docstringOf } from '../definitions.js';
import { firstIndex } from '../lines.js';
import type { ParsedModule } from '../parse.js';
import { child, childOfType, dottedName, type Span, type SyntaxNode } from '../syntax.js';
import type { Token } from '../tokens.js';

export interface MutationSite {
  node: SyntaxNode;
  parent: SyntaxNode;
  /** Its place among the parent's children. */
  index: number;
  /** The parent's own site. Undefined for a statement of the body itself. */
  above: MutationSite | undefined;
}

/**
 * Nodes that are never mutated. A nested function is a separate target, and the others have no expression to mutate.
 */
const LEFT_ALONE =
  /^(?:(?:function|class|decorated)_definition|(?:future_)?import(?:_from)?_statement|(?:global|nonlocal|type_alias)_statement|case_pattern|lambda_parameters|ERROR)$/;
/** Logging and warning calls are not mutated. A changed message is easy to see, and it is not a bug in the logic. */
const REPORTS =
  /(?:^|\.)_?(?:log|logger|logging|warnings)\.(?:debug|info|warn|warning|error|exception|critical)$/i;

function isLeftAlone({ node, parent, index }: MutationSite): boolean {
  if (LEFT_ALONE.test(node.type) || parent.type === 'raise_statement') return true;
  if (parent.type === 'assert_statement') return index > 0;
  if (node.type === 'call') return REPORTS.test(dottedName(child(node, 0)));
  return parent.type === 'assignment' && index === 1 && parent.children.length === 3;
}

const withFields = (token: Token): Token[] =>
  token.fields.length ? token.fields.flatMap(({ tokens }) => tokens.flatMap(withFields)) : [token];

export class Body {
  /** In source order, a node before its children. */
  readonly sites: MutationSite[] = [];
  readonly docstring: SyntaxNode | undefined;
  private readonly tokens: Token[];

  constructor(
    readonly module: ParsedModule,
    readonly definition: Definition,
  ) {
    const { start, end } = definition.node;
    const { logicalLines } = module;
    this.docstring = docstringOf(definition.node, module.text);
    this.tokens = logicalLines
      .slice(
        firstIndex(logicalLines, (line) => line.end >= start),
        firstIndex(logicalLines, (line) => line.start >= end),
      )
      .flatMap((line) => line.tokens.flatMap(withFields))
      .sort((a, b) => a.start - b.start);
    const sitesIn = (parent: SyntaxNode, above?: MutationSite): MutationSite[] =>
      parent.children.map((node, index) => ({ node, parent, index, above })).reverse();
    const pending = sitesIn(childOfType(definition.node, 'block'));
    for (let site = pending.pop(); site; site = pending.pop()) {
      if (site.node === this.docstring || isLeftAlone(site) || this.isAnnotationOnly(site.node)) continue;
      this.sites.push(site);
      for (const inner of sitesIn(site.node, site)) pending.push(inner);
    }
  }

  text({ start, end }: Span): string {
    return this.module.text.slice(start, end);
  }

  /** The tokens that start inside a range. */
  tokensIn({ start, end }: Span): Token[] {
    return this.tokens.slice(this.tokenAt(start), this.tokenAt(end));
  }

  /** A child's range with the parentheses around it, for which the tree has no node. */
  outer(parent: SyntaxNode, index: number): Span {
    let { start, end } = child(parent, index);
    for (;;) {
      const [open, close] = [this.tokens[this.tokenAt(start) - 1], this.tokens[this.tokenAt(end)]];
      if (open?.text !== '(' || close?.text !== ')') break;
      if (open.start < parent.start || close.end > parent.end) break;
      if (parent.type === 'argument_list' && open.start === parent.start) break;
      [start, end] = [open.start, close.end];
    }
    return { start, end };
  }

  /** The operator that follows a child. `not in` is two tokens. */
  operatorAfter(node: SyntaxNode, index: number): Span & { text: string } {
    const tokens = this.tokensIn({ start: child(node, index).end, end: child(node, index + 1).start }).filter(
      ({ text }) => text !== '(' && text !== ')',
    );
    const start = tokens[0]?.start ?? node.start;
    return { start, end: tokens.at(-1)?.end ?? start, text: tokens.map(({ text }) => text).join(' ') };
  }

  private tokenAt(offset: number): number {
    return firstIndex(this.tokens, (token) => token.start >= offset);
  }

  private isAnnotationOnly(node: SyntaxNode): boolean {
    const assignment = node.type === 'expression_statement' ? child(node, 0) : undefined;
    return (
      assignment?.type === 'assignment' &&
      assignment.children.length === 2 &&
      this.operatorAfter(assignment, 0).text === ':'
    );
  }
}
