// Finds functions that may be corrupted together.
import type { CallGraph } from '../difficulty/measures/call-graph.js';

export interface Grouping {
  size: number;
  relation: 'related' | 'unrelated';
  maxDistance: number;
}

/** Finding a clique is exponential at worst, so the search gives up after this many dead ends. */
const DEAD_ENDS = 200;

function canPair(graph: CallGraph, { relation, maxDistance }: Grouping, one: string, other: string): boolean {
  if (graph.hops(one, other) <= maxDistance !== (relation === 'related')) return false;
  // A function overlaps itself and those nested in it.
  const [a, b] = [graph.locate(one), graph.locate(other)];
  return a.path !== b.path || a.end_line < b.start_line || b.end_line < a.start_line;
}

/**
 * The first group, in the order of `partners`, that starts with `first` and in which every pair keeps the
 * relation. `isNew` refuses groups that were already made.
 */
export function findGroup(
  graph: CallGraph,
  grouping: Grouping,
  first: string,
  partners: readonly string[],
  isNew: (group: string[]) => boolean = () => true,
): string[] | undefined {
  let deadEnds = 0;
  const extend = (group: string[], rest: readonly string[]): string[] | undefined => {
    if (group.length === grouping.size) return isNew(group) ? group : undefined;
    const fitting = rest.filter((id) => canPair(graph, grouping, group.at(-1) as string, id));
    for (const [at, id] of fitting.entries()) {
      if (group.length + fitting.length - at < grouping.size) break;
      const found = extend([...group, id], fitting.slice(at + 1));
      if (found) return found;
      if (++deadEnds > DEAD_ENDS) break;
    }
    return undefined;
  };
  return partners.length + 1 < grouping.size ? undefined : extend([first], partners);
}
