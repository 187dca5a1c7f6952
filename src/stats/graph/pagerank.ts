// PageRank as networkx defines it: a function that calls nothing spreads its rank evenly.
import { DirectedGraph } from 'graphology';
import { centrality } from 'graphology-metrics';
import type { Adjacency } from './adjacency.js';

/** Iteration stops when the total change in rank is below this value. */
const TOLERANCE = 1e-13;

export function pagerank({ size, offsets, targets }: Adjacency): number[] {
  if (size === 0) return [];
  const graph = new DirectedGraph();
  for (let node = 0; node < size; node++) graph.addNode(node);
  for (let node = 0; node < size; node++)
    for (const target of targets.subarray(offsets[node], offsets[node + 1])) graph.addEdge(node, target);
  const ranks = centrality.pagerank(graph, {
    getEdgeWeight: null,
    tolerance: TOLERANCE / size,
    maxIterations: 1000,
  });
  // Round, so that functions with the same callers stay tied even if their terms were added in a different order.
  return Object.values(ranks).map((rank) => Number(rank.toPrecision(12)));
}
