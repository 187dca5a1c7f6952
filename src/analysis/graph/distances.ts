// Sums over shortest distances between all pairs, by breadth-first searches that run 32 to a machine word.
// biome-ignore-all lint/style/noNonNullAssertion: every index into these typed arrays is a node or an edge
import { type Adjacency, degreeOf } from './adjacency.js';

function bitCount(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/**
 * `counts[d - 1][v]` is the number of nodes whose shortest path to v has length d, for d up to this many.
 * Whole counts are summed in one fixed order, so nodes in equivalent places get exactly equal scores, and
 * rounding never splits a tie between percentiles.
 */
const COUNTED_DISTANCES = 64;

/** Once one node in this many is on the frontier, it is faster to look at every node than to branch per edge. */
const DENSE_SHARE = 16;

/** One bit per search in `carried`, `seen` and `arriving`. A step fills `next`, and returns its length. */
interface Searches {
  frontier: Int32Array;
  length: number;
  carried: Int32Array;
  seen: Int32Array;
  arriving: Int32Array;
  next: Int32Array;
}

function sparseStep(
  { offsets, targets }: Adjacency,
  { frontier, length, carried, seen, arriving, next }: Searches,
): number {
  let nextLength = 0;
  for (let index = 0; index < length; index++) {
    const node = frontier[index]!;
    const searches = carried[node]!;
    for (let edge = offsets[node]!, end = offsets[node + 1]!; edge < end; edge++) {
      const target = targets[edge]!;
      const fresh = searches & ~seen[target]!;
      if (fresh === 0) continue;
      if (arriving[target] === 0) next[nextLength++] = target;
      arriving[target]! |= fresh;
      seen[target]! |= fresh;
    }
  }
  return nextLength;
}

/** One flat loop over every edge, with no branch for the processor to mispredict. */
function denseStep({ size, sources, targets }: Adjacency, { seen, arriving, next }: Searches): number {
  // What a node saw before the last step has reached its neighbours already, so passing it on again is harmless.
  for (let edge = 0; edge < targets.length; edge++) arriving[targets[edge]!]! |= seen[sources[edge]!]!;
  let nextLength = 0;
  for (let node = 0; node < size; node++) {
    const fresh = arriving[node]! & ~seen[node]!;
    arriving[node] = fresh;
    seen[node]! |= fresh;
    next[nextLength] = node;
    nextLength += (fresh | -fresh) >>> 31;
  }
  return nextLength;
}

/** For each weight, and each node, the sum of `weight(d)` over the nodes that reach it in d steps. */
export function incomingDistanceSums(
  graph: Adjacency,
  weights: ((distance: number) => number)[],
): Float64Array[] {
  const { size } = graph;
  const sums = weights.map(() => new Float64Array(size));
  const counts: Int32Array[] = [];
  const seen = new Int32Array(size);
  const arriving = new Int32Array(size);
  const carried = new Int32Array(size);
  let frontier = new Int32Array(size);
  let next = new Int32Array(size);

  const sources = Array.from({ length: size }, (_, node) => node).filter((node) => degreeOf(graph, node) > 0);
  for (let first = 0; first < sources.length; first += 32) {
    seen.fill(0);
    let length = 0;
    for (const source of sources.slice(first, first + 32)) {
      seen[source] = carried[source] = 1 << length;
      frontier[length++] = source;
    }
    for (let distance = 1; length > 0; distance++) {
      const step = length * DENSE_SHARE > size ? denseStep : sparseStep;
      const nextLength = step(graph, { frontier, length, carried, seen, arriving, next });
      if (distance <= COUNTED_DISTANCES) counts[distance - 1] ??= new Int32Array(size);
      const level = counts[distance - 1];
      for (let index = 0; index < nextLength; index++) {
        const node = next[index]!;
        const found = bitCount(arriving[node]!);
        if (level) level[node]! += found;
        else
          for (let which = 0; which < sums.length; which++)
            sums[which]![node]! += found * weights[which]!(distance);
        carried[node] = arriving[node]!;
        arriving[node] = 0;
      }
      [frontier, next, length] = [next, frontier, nextLength];
    }
  }

  sums.forEach((sum, which) => {
    counts.forEach((level, index) => {
      const weight = weights[which]!(index + 1);
      for (let node = 0; node < size; node++) sum[node]! += level[node]! * weight;
    });
  });
  return sums;
}
