// Finds the names that a body assigns and reads. A mutant must not raise a NameError, which would reveal its location.
import { parametersOf } from '../parameters.js';
import { child, type Span, type SyntaxNode } from '../syntax.js';
import type { Body, MutationSite } from './body.js';

export interface Binding {
  name: string;
  /** The offset of the name in the source. */
  start: number;
  /** The range in which this binding guarantees that the name has a value. */
  scope: Span;
}

const TARGET_PARTS = /^(?:tuple|list|list_splat|list_splat_pattern)$/;
const holds = (outer: Span, { start }: { start: number }): boolean =>
  outer.start <= start && start < outer.end;

/** The node that gives this name, attribute or item a value, if it is a target. */
export function binderOf({ parent, index, above }: MutationSite): MutationSite | undefined {
  if (TARGET_PARTS.test(parent.type)) return above && binderOf(above);
  if (parent.type === 'as_pattern') return index === 1 ? above : undefined;
  const binds = /^(?:(?:augmented_)?assignment|(?:for|delete)_statement|for_in_clause|named_expression)$/;
  return index === 0 && binds.test(parent.type) ? above : undefined;
}

export function isVariable({ node, parent, index }: MutationSite): boolean {
  if (node.type !== 'identifier') return false;
  return (
    !(parent.type === 'attribute' && index === 1) && !(parent.type === 'keyword_argument' && index === 0)
  );
}

function scopeOf(binder: MutationSite): Span {
  if (binder.node.type === 'for_in_clause') return child(binder.parent, 0);
  if (binder.node.type === 'for_statement') return child(binder.node, 2);
  let statement = binder;
  while (statement.parent.type !== 'block' && statement.above) {
    if (statement.node.type === 'except_clause') return child(statement.node, -1);
    statement = statement.above;
  }
  return { start: binder.node.end, end: statement.parent.end };
}

const known = new WeakMap<Body, Binding[]>();

function bindingsOf(body: Body): Binding[] {
  const { node } = body.definition;
  const found = known.get(body) ?? [
    ...parametersOf(node).map(({ name }) => ({ name, start: node.start, scope: node })),
    ...body.sites.filter(isVariable).flatMap((site) => {
      const binder = binderOf(site);
      if (!binder || binder.node.type === 'delete_statement') return [];
      return [{ name: site.node.text, start: site.node.start, scope: scopeOf(binder) }];
    }),
  ];
  known.set(body, found);
  return found;
}

/** The local names that are sure to have a value at a node. */
export function namesAt(node: Span, body: Body): string[] {
  const inScope = bindingsOf(body).filter(({ scope }) => holds(scope, node));
  return [...new Set(inScope.map(({ name }) => name))];
}

export function namesIn(span: Span, body: Body): Set<string> {
  return new Set(body.tokensIn(span).flatMap(({ kind, text }) => (kind === 'name' ? [text] : [])));
}

/** Whether later code uses a name that might have no value without this statement. */
export function isReliedOn(statement: SyntaxNode, body: Body): boolean {
  const tokens = body.tokensIn(statement);
  if (tokens.some(({ text }) => /^(?:import|def|class|global|nonlocal)$/.test(text))) return true;
  const later = namesIn({ start: statement.end, end: body.definition.node.end }, body);
  const before = new Set(namesAt(statement, body));
  return bindingsOf(body).some(
    (binding) => holds(statement, binding) && later.has(binding.name) && !before.has(binding.name),
  );
}

function pairsOf(name: string): Set<string> {
  const padded = ` ${name.toLowerCase()} `;
  return new Set(Array.from({ length: padded.length - 1 }, (_, at) => padded.slice(at, at + 2)));
}

/** The `count` names that are most like `name`, measured by shared pairs of letters. Ties keep their order. */
export function mostAlike(name: string, others: string[], count: number): string[] {
  const own = pairsOf(name);
  return others
    .filter((other) => other !== name)
    .map((other) => {
      const pairs = [...pairsOf(other)];
      return { other, likeness: pairs.filter((pair) => own.has(pair)).length / (own.size + pairs.length) };
    })
    .sort((a, b) => b.likeness - a.likeness)
    .slice(0, count)
    .map(({ other }) => other);
}
