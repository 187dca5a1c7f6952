// Brandes's algorithm on typed arrays: directed and normalised, as networkx gives it.
// biome-ignore-all lint/style/noNonNullAssertion: every index into these typed arrays is a node or an edge
import { seededOrder } from '../../core/random.js';
import { type Adjacency, degreeOf } from './adjacency.js';

/** With more functions than this, betweenness is estimated from a sample of sources. */
const EXACT_BETWEENNESS_LIMIT = 30_000;
const BETWEENNESS_SAMPLE = 4096;
const SAMPLE_SEED = 0;

export interface Betweenness {
  scores: Float64Array;
  sampled: boolean;
}

function dependencySums({ size, offsets, targets }: Adjacency, sources: readonly number[]): Float64Array {
  const sums = new Float64Array(size);
  const distance = new Int32Array(size).fill(-1);
  const paths = new Float64Array(size);
  /** (1 + dependency) / paths. Each shortest path into a node adds this amount to the previous node on the path. */
  const share = new Float64Array(size);
  const order = new Int32Array(size);
  // Record the edges that are on shortest paths, so that the backward pass can skip all other edges.
  const onward = new Int32Array(targets.length);
  const onwardStart = new Int32Array(size + 1);

  for (const source of sources) {
    order[0] = source;
    distance[source] = 0;
    paths[source] = 1;
    let reached = 1;
    let kept = 0;
    for (let index = 0; index < reached; index++) {
      const node = order[index]!;
      const further = distance[node]! + 1;
      const count = paths[node]!;
      for (let edge = offsets[node]!, end = offsets[node + 1]!; edge < end; edge++) {
        const target = targets[edge]!;
        const known = distance[target]!;
        if (known < 0) {
          distance[target] = further;
          paths[target] = count;
          order[reached++] = target;
          onward[kept++] = target;
        } else if (known === further) {
          paths[target]! += count;
          onward[kept++] = target;
        }
      }
      onwardStart[index + 1] = kept;
    }
    for (let index = reached - 1; index > 0; index--) {
      const node = order[index]!;
      let total = 0;
      for (let edge = onwardStart[index]!, end = onwardStart[index + 1]!; edge < end; edge++)
        total += share[onward[edge]!]!;
      sums[node]! += total * paths[node]!;
      share[node] = total + 1 / paths[node]!;
      distance[node] = -1;
    }
    distance[source] = -1;
  }
  return sums;
}

export function betweenness(graph: Adjacency, exactLimit = EXACT_BETWEENNESS_LIMIT): Betweenness {
  const { size } = graph;
  const callers = Array.from({ length: size }, (_, node) => node).filter((node) => degreeOf(graph, node) > 0);
  const sampled = size > exactLimit && callers.length > BETWEENNESS_SAMPLE;
  const sources = sampled ? seededOrder(callers, SAMPLE_SEED, String).slice(0, BETWEENNESS_SAMPLE) : callers;
  const scale =
    size > 2 && sources.length > 0 ? callers.length / sources.length / ((size - 1) * (size - 2)) : 0;
  return { scores: dependencySums(graph, sources).map((sum) => sum * scale), sampled };
}
