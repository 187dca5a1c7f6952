// Turns comprehensions, and literals of lists, tuples, sets and dicts, into facts.
import { groupBy } from '../../core/collections.js';
import { child, type SyntaxNode } from '../../python/syntax.js';
import { assume, evaluateCondition } from './conditions.js';
import { type Element, NOTHING, SCALAR, type Slot } from './facts.js';
import { assign, type Evaluate, isConstant, iterate, labelOf, listOf } from './operations.js';
import { Scope } from './scope.js';

const MAX_SEPARATE_ROWS = 8;

/** Tables of constants can be huge, and one constant gives the analysis as much information as all of them. */
function withoutConstants(elements: Element[]): Element[] {
  if (elements.every(([slot]) => isConstant(slot)))
    return elements.some(([slot]) => slot === SCALAR) ? [[SCALAR]] : [];
  return elements.filter(([slot, label]) => slot !== NOTHING && (slot !== SCALAR || label !== undefined));
}

/**
 * A long table of rows, such as `[(pattern, handler), …]`, would overflow the cell that holds the rows (see
 * ../resolve/cell.ts). So the rows inside one literal are merged into one row with all their contents. The literal's
 * slots start at `firstSlot`.
 */
function withRowsMerged(scope: Scope, elements: Element[], firstSlot: Slot, byLabel = false): Element[] {
  if (elements.length <= MAX_SEPARATE_ROWS) return elements;
  const rows = elements.flatMap((element) => {
    const row = scope.file.origins[element[0]];
    return row?.op === 'container' && row.to >= firstSlot ? [{ element, row }] : [];
  });
  for (const alike of groupBy(rows, ({ element, row }) => `${row.kind} ${byLabel && element[1]}`).values()) {
    const merged = alike[0]?.row;
    if (!merged || alike.length <= MAX_SEPARATE_ROWS) continue;
    const contents = alike.flatMap(({ row }) => row.elements.splice(0));
    merged.elements = withRowsMerged(scope, contents, firstSlot, true);
    merged.keys = scope.union(alike.map(({ row }) => row.keys ?? NOTHING));
    merged.merges = scope.union(alike.map(({ row }) => row.merges ?? NOTHING));
    for (const { element } of alike) element[0] = merged.to;
  }
  return elements;
}

export function evaluateSequence(node: SyntaxNode, scope: Scope, evaluate: Evaluate): Slot {
  const kind = node.type === 'tuple' ? 'tuple' : 'list';
  const firstSlot = scope.file.facts.slotCount;
  let counted = kind === 'tuple';
  const elements = node.children.map((part, position): Element => {
    if (part.type !== 'list_splat')
      return counted ? [evaluate(part, scope), String(position)] : [evaluate(part, scope)];
    counted = false;
    return [iterate(scope, evaluate(child(part, 0), scope))];
  });
  // A tuple cannot be changed later, so a tuple of constants can be treated as a scalar.
  if (kind === 'tuple' && elements.every(([slot]) => isConstant(slot))) return SCALAR;
  return scope.emit({
    op: 'container',
    to: scope.file.slot(),
    kind,
    elements: withRowsMerged(scope, withoutConstants(elements), firstSlot),
  });
}

export function dictionaryOf(entries: SyntaxNode[], scope: Scope, evaluate: Evaluate): Slot {
  const firstSlot = scope.file.facts.slotCount;
  const elements: Element[] = [];
  const keys: Slot[] = [];
  const merged: Slot[] = [];
  for (const entry of entries) {
    const first = evaluate(child(entry, 0), scope);
    if (entry.type !== 'pair') {
      merged.push(first);
      continue;
    }
    keys.push(first);
    const value = evaluate(child(entry, 1), scope);
    const label = labelOf(child(entry, 0), scope);
    elements.push(label === undefined ? [value] : [value, label]);
  }
  return scope.emit({
    op: 'container',
    to: scope.file.slot(),
    kind: 'dict',
    elements: withRowsMerged(scope, withoutConstants(elements), firstSlot),
    keys: scope.union(keys) || undefined,
    merges: scope.union(merged) || undefined,
  });
}

export function evaluateComprehension(node: SyntaxNode, outer: Scope, evaluate: Evaluate): Slot {
  const [body = node, ...clauses] = node.children;
  const scope = new Scope('comprehension', outer.file, outer, outer.body);
  clauses.forEach((clause, index) => {
    if (clause.type === 'if_clause')
      assume(scope, evaluateCondition(child(clause, 0), scope, evaluate).whenTrue);
    else {
      // As in Python, the first iterable belongs to the code around the comprehension.
      const iterable = evaluate(child(clause, 1), index === 0 ? outer : scope);
      assign(child(clause, 0), iterate(scope, iterable), scope, evaluate);
    }
  });
  return body.type === 'pair' ? dictionaryOf([body], scope, evaluate) : listOf(scope, evaluate(body, scope));
}
