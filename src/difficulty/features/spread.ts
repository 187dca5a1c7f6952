// How many functions are broken, and how far apart they are in the call graph.
import type { CallGraph } from '../measures/call-graph.js';
import type { Family } from './family.js';

const columns = {
  n_corruptions: ['INTEGER', 'The number of functions that are broken at the same time'],
  corruption_distance: [
    'INTEGER',
    'The largest distance between two corrupted functions in the call graph, ignoring the direction of calls. NULL if there is only one corruption, or if two of the functions are not connected',
  ],
} as const;

function widestDistance(graph: CallGraph, ids: string[]): number | null {
  if (ids.length < 2) return null;
  let widest = 0;
  for (const from of ids) for (const to of ids) widest = Math.max(widest, graph.hops(from, to));
  return Number.isFinite(widest) ? widest : null;
}

export const spread = {
  name: 'spread',
  columns,
  ofProblem: ({ parts }) => ({ n_corruptions: parts.length }),
  ofBug: ({ graph, targets }) => ({
    corruption_distance: widestDistance(
      graph,
      targets.map(({ function_id }) => function_id),
    ),
  }),
  ofTask: ({ placement }) => ({
    corruption_distance: placement && widestDistance(placement.graph, placement.functions),
  }),
} satisfies Family<typeof columns>;
