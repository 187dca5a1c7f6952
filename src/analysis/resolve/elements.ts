// Putting values into containers, and taking them out.
import type { Program } from './program.js';
import { type Cell, type Container, entryOf, type Value } from './values.js';

/** The container that a value is, or that it extends. */
export function containerOf(value: Value): Container | undefined {
  if (value.kind === 'container') return value;
  return value.kind === 'instance' || value.kind === 'super' ? value.info.contents : undefined;
}

/** The cell for one position or key. Lists change their order, so they keep no positions. */
export function slotOf(program: Program, container: Container, label?: string): Cell {
  if (label === undefined || container.type === 'list') return container.loose;
  container.labelled ??= new Map();
  return entryOf(container.labelled, label, () => {
    const cell = program.cell();
    cell.flowTo(container.items);
    return cell;
  });
}

export function takeElement(program: Program, container: Container, to: Cell, label?: string): void {
  if (label === undefined || container.type === 'list') container.items.flowTo(to);
  else {
    slotOf(program, container, label).flowTo(to);
    container.loose.flowTo(to);
  }
}

/** `into.update(from)`. */
export function mergeMapping(program: Program, into: Container, from: Cell): void {
  from.each((value) => {
    const source = containerOf(value);
    if (!source || source === into) return;
    if (source.type === 'dict') {
      source.keys.flowTo(into.keys);
      source.items.flowTo(into.loose);
      return;
    }
    source.items.each((pair) => {
      if (pair.kind !== 'container') return;
      takeElement(program, pair, into.keys, '0');
      takeElement(program, pair, into.loose, '1');
    });
  });
}

export function listOf(program: Program, items: Cell): Container {
  const list = program.container('list');
  items.flowTo(list.items);
  return list;
}

/** We assume that `*args` has at least this many positions. */
const LIKELY_POSITIONS = 6;

/** `tuple[skip:]`, or with no `skip` any slice of it. */
export function tailOf(program: Program, tuple: Container, skip?: number): Container {
  if (skip === undefined) return listOf(program, tuple.items);
  const tail = listOf(program, tuple.loose);
  const end = Math.max(LIKELY_POSITIONS, tuple.labelled?.size ?? 0);
  for (let position = skip; position < end; position++)
    slotOf(program, tuple, String(position)).flowTo(tail.items);
  return tail;
}

/** A list of tuples with these columns, as `zip` and `dict.items` give. */
export function rowsOf(program: Program, columns: readonly Cell[]): Container {
  const row = program.container('tuple');
  for (const [position, column] of columns.entries()) column.flowTo(slotOf(program, row, String(position)));
  const rows = program.container('list');
  rows.items.add(row);
  return rows;
}
