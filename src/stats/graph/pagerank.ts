// PageRank as networkx defines it: a function that calls nothing spreads its rank evenly.
import { DirectedGraph } from 'graphology';
import { centrality } from 'graphology-metrics';
import type { Adjacency } from './adjacency.js';

/** The total change at which to stop. */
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
  // Functions with the same callers must stay tied, in whatever order their terms were added.
  return Object.values(ranks).map((rank) => Number(rank.toPrecision(12)));
}
