// Finds functions that may be corrupted together.
import type { CallGraph } from '../difficulty/measures/call-graph.js';

export interface Grouping {
  size: number;
  relation: 'related' | 'unrelated';
  maxDistance: number;
}

/**
 * Finding a group in which every pair fits can take exponential time, so the search stops after this many failed
 * branches.
 */
const DEAD_ENDS = 200;

function canPair(graph: CallGraph, { relation, maxDistance }: Grouping, one: string, other: string): boolean {
  if (graph.hops(one, other) <= maxDistance !== (relation === 'related')) return false;
  // Two functions overlap if they are the same, or if one is nested in the other.
  const [a, b] = [graph.locate(one), graph.locate(other)];
  return a.path !== b.path || a.end_line < b.start_line || b.end_line < a.start_line;
}

/**
 * Finds a group that starts with `first` and in which every pair of functions has the requested relation. Partners are
 * tried in order. `isNew` rejects groups that were already made.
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
