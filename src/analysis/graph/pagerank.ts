// PageRank by power iteration, as networkx defines it: a function that calls nothing spreads its rank evenly.
// biome-ignore-all lint/style/noNonNullAssertion: every index into these typed arrays is a node or an edge
import { type Adjacency, degreeOf } from './adjacency.js';

const DAMPING = 0.85;
/** The total change at which to stop. Each score is then within 1e-12 of its limit. */
const TOLERANCE = 1e-13;
/** The change shrinks by the damping factor each round, so by now only rounding error is left. */
const MAX_ROUNDS = 250;

export function pagerank(graph: Adjacency): Float64Array {
  const { size, offsets, targets } = graph;
  let rank = new Float64Array(size).fill(1 / size);
  let next = new Float64Array(size);
  for (let round = 0, change = 1; change > TOLERANCE && round < MAX_ROUNDS; round++) {
    next.fill(0);
    let dangling = 0;
    for (let node = 0; node < size; node++) {
      const degree = degreeOf(graph, node);
      if (degree === 0) dangling += rank[node]!;
      const part = rank[node]! / degree;
      for (let edge = offsets[node]!, end = edge + degree; edge < end; edge++) next[targets[edge]!]! += part;
    }
    const base = (1 - DAMPING + DAMPING * dangling) / size;
    change = 0;
    for (let node = 0; node < size; node++) {
      next[node] = base + DAMPING * next[node]!;
      change += Math.abs(next[node]! - rank[node]!);
    }
    [rank, next] = [next, rank];
  }
  return rank;
}
