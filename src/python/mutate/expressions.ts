// Rewrites expressions with only the parentheses that they need. An extra pair would show where the mutation is.
import { child, type Span, type SyntaxNode } from '../syntax.js';
import { bracketStep } from '../tokens.js';
import type { Body, MutationSite } from './body.js';
import type { Change } from './mutator.js';

const LEVELS = [
  ['yield', 'named_expression'],
  ['lambda'],
  ['conditional_expression'],
  ['or'],
  ['and'],
  ['not_operator'],
  ['comparison_operator'],
  ['|'],
  ['^'],
  ['&'],
  ['<<', '>>'],
  ['+', '-'],
  ['*', '/', '//', '%', '@'],
  ['unary_operator'],
  ['**'],
  ['await'],
];
const ATOM = LEVELS.length;

/** How tightly an operator, or a kind of node, binds. */
export function levelOf(operator: string): number {
  const level = LEVELS.findIndex((names) => names.includes(operator));
  return level < 0 ? ATOM : level;
}

export function precedenceOf({ type, text }: SyntaxNode): number {
  return levelOf(type === 'binary_operator' || type === 'boolean_operator' ? text : type);
}

/** The lowest precedence that an expression can have at a child's position without parentheses. */
function levelNeeded(parent: SyntaxNode, index: number): number {
  const own = precedenceOf(parent);
  switch (parent.type) {
    case 'binary_operator':
      return own + Number(index === (parent.text === '**' ? 0 : 1));
    case 'comparison_operator':
    case 'await':
      return own + 1;
    case 'boolean_operator':
    case 'not_operator':
    case 'unary_operator':
      return own;
    case 'conditional_expression':
      return own + Number(index < 2);
    case 'attribute':
    case 'call':
    case 'subscript':
      return index === 0 ? ATOM : 1;
    case 'list_splat':
    case 'dictionary_splat':
      return levelOf('|');
    case 'for_in_clause':
    case 'if_clause':
    case 'interpolation':
      return levelOf('or');
    default:
      return 1;
  }
}

/** Whether the text has a line break that only brackets around it would allow. */
function needsBrackets(span: Span, body: Body): boolean {
  let depth = 0;
  let end = span.start;
  return body.tokensIn(span).some((token) => {
    const breaks = depth === 0 && /(?<!\\|\\\r)[\r\n]/.test(body.text({ start: end, end: token.start }));
    depth += bracketStep(token);
    end = token.end;
    return breaks;
  });
}

/** A node's text, with parentheses if it needs them at a position that requires the precedence `level`. */
export function written(node: SyntaxNode, level: number, body: Body): string {
  return precedenceOf(node) < level || needsBrackets(node, body) ? `(${body.text(node)})` : body.text(node);
}

/** Adds a space where a new name or number would otherwise join a keyword, as it would in `not(x)`. */
function spaced(change: Change, { module }: Body): Change {
  const joins = (pair: string): string => (/^\w\w$/.test(pair) ? ' ' : '');
  const before = joins(module.text.charAt(change.start - 1) + change.text.charAt(0));
  const after = joins(change.text.slice(-1) + module.text.charAt(change.end));
  return { ...change, text: before + change.text + after };
}

/** Replaces an expression with `text`, whose precedence is `level`. */
export function replaced(
  { node, parent, index }: MutationSite,
  text: string,
  level: number,
  body: Body,
): Change {
  const outer = body.outer(parent, index);
  const needs = level < levelNeeded(parent, index);
  if (outer.start === node.start) return spaced({ ...outer, text: needs ? `(${text})` : text }, body);
  // Keep the parentheses if precedence or a line break needs them, or if the author wrote them only for style.
  const wereNeeded = precedenceOf(node) < levelNeeded(parent, index);
  const [before, after] = [
    body.text({ start: outer.start, end: node.start }),
    body.text({ start: node.end, end: outer.end }),
  ];
  const wereStyle = !wereNeeded && !needsBrackets(node, body) && level < ATOM;
  const stay = needs || wereStyle || /[\r\n]/.test(before + text + after);
  const { start, end } = stay ? node : outer;
  return spaced({ start, end, text }, body);
}

/** Replaces an expression with one of its parts. */
export function replacedByPart(site: MutationSite, part: SyntaxNode, body: Body): Change {
  const isBracketed = body.outer(site.parent, site.index).start < site.node.start;
  if (!isBracketed && needsBrackets(part, body)) return replaced(site, `(${body.text(part)})`, ATOM, body);
  return replaced(site, body.text(part), precedenceOf(part), body);
}

export function swapped(first: Span, second: Span, body: Body): Change {
  const between = body.text({ start: first.end, end: second.start });
  const text = spaced({ ...first, text: body.text(second) }, body).text + between;
  return {
    start: first.start,
    end: second.end,
    text: text + spaced({ ...second, text: body.text(first) }, body).text,
  };
}

/** Takes one of several children out, with the comma or operator that joins it to the rest. */
export function withoutChild(node: SyntaxNode, index: number, body: Body): Change[] {
  const own = body.outer(node, index);
  const isLast = index === node.children.length - 1;
  const span = isLast
    ? { start: body.outer(node, index - 1).end, end: own.end }
    : { start: own.start, end: body.outer(node, index + 1).start };
  // A comment that is partly removed, or left next to the wrong item, would show where the mutation is.
  const rest = body.module.text.slice(span.end, body.module.lines.endOf(body.module.lines.lineAt(span.end)));
  const isCommented = isLast && /[\r\n]/.test(body.text(span)) && `${body.text(span)}${rest}`.includes('#');
  return isCommented ? [] : [spaced({ ...span, text: '' }, body)];
}

export function argumentsOf(call: SyntaxNode): SyntaxNode[] {
  const list = child(call, 1);
  return list.type === 'argument_list' ? list.children : [list];
}

export const isPositional = ({ type }: SyntaxNode): boolean =>
  type !== 'keyword_argument' && !type.endsWith('_splat');

/** The identifier that names what is called: `f` in `f(x)` and in `a.f(x)`. */
export function calledName(call: SyntaxNode): SyntaxNode {
  const callee = child(call, 0);
  return callee.type === 'attribute' ? child(callee, 1) : callee;
}

export const isString = ({ type }: SyntaxNode): boolean =>
  type === 'string' || type === 'concatenated_string';

/** Whether an expression is used only as true or false. */
export function isCondition({ parent, index, above }: MutationSite): boolean {
  if (parent.type === 'boolean_operator') return above !== undefined && isCondition(above);
  if (parent.type === 'conditional_expression') return index === 1;
  return index === 0 && /^(?:(?:if|while)_statement|(?:el)?if_clause|not_operator)$/.test(parent.type);
}
