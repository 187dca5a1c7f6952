// Sums over the shortest distances between all pairs of nodes. We run 128 breadth-first searches at a time. Each node
// has four 32-bit words, with one bit for each search.
// biome-ignore-all lint/style/noNonNullAssertion: every index into these typed arrays is a node or an edge
import { type Adjacency, degreeOf } from './adjacency.js';

const WORDS = 4;
const SEARCHES = 32 * WORDS;

/**
 * Up to this distance, we only count the nodes found, and apply the weights at the end in a fixed order. Nodes in
 * equivalent positions then get exactly equal scores, so rounding errors cannot give them different percentiles.
 */
const COUNTED_DISTANCES = 64;

function bitCount(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

class Searches {
  /** The nodes that some search reached in the last step, and how many searches did. */
  readonly frontier: Int32Array;
  readonly found: Int32Array;
  length = 0;
  private readonly seen: Int32Array;
  private readonly arriving: Int32Array;
  private readonly touched: Int32Array;
  private readonly isTouched: Uint8Array;

  constructor(private readonly graph: Adjacency) {
    this.frontier = new Int32Array(graph.size);
    this.found = new Int32Array(graph.size);
    this.seen = new Int32Array(graph.size * WORDS);
    this.arriving = new Int32Array(graph.size * WORDS);
    this.touched = new Int32Array(graph.size + 1);
    this.isTouched = new Uint8Array(graph.size);
  }

  start(sources: readonly number[]): void {
    this.seen.fill(0);
    this.frontier.set(sources);
    this.length = sources.length;
    for (const [search, source] of sources.entries()) this.seen[source * WORDS + (search >> 5)] = 1 << search;
  }

  step(): void {
    this.settle(this.spread());
  }

  /**
   * This loop avoids `if` statements. On a call graph, branch mispredictions cost more time than skipping work saves.
   */
  private spread(): number {
    const { frontier, length, seen, arriving, touched, isTouched } = this;
    const { offsets, targets } = this.graph;
    let count = 0;
    for (let index = 0; index < length; index++) {
      const node = frontier[index]!;
      const from = node * WORDS;
      const a = seen[from]!;
      const b = seen[from + 1]!;
      const c = seen[from + 2]!;
      const d = seen[from + 3]!;
      for (let edge = offsets[node]!, end = offsets[node + 1]!; edge < end; edge++) {
        const target = targets[edge]!;
        const to = target * WORDS;
        arriving[to]! |= a;
        arriving[to + 1]! |= b;
        arriving[to + 2]! |= c;
        arriving[to + 3]! |= d;
        touched[count] = target;
        count += isTouched[target]! ^ 1;
        isTouched[target] = 1;
      }
    }
    return count;
  }

  private settle(count: number): void {
    const { frontier, found, seen, arriving, touched, isTouched } = this;
    let length = 0;
    for (let index = 0; index < count; index++) {
      const node = touched[index]!;
      let fresh = 0;
      for (let word = node * WORDS, end = word + WORDS; word < end; word++) {
        fresh += bitCount(arriving[word]! & ~seen[word]!);
        seen[word]! |= arriving[word]!;
        arriving[word] = 0;
      }
      isTouched[node] = 0;
      if (fresh === 0) continue;
      frontier[length] = node;
      found[length++] = fresh;
    }
    this.length = length;
  }
}

function addFound({ frontier, found, length }: Searches, totals: Float64Array, weight: number): void {
  for (let index = 0; index < length; index++) totals[frontier[index]!]! += found[index]! * weight;
}

/** For each weight, and each node, the sum of `weight(d)` over the nodes that reach it in d steps. */
export function incomingDistanceSums(
  graph: Adjacency,
  weights: ((distance: number) => number)[],
): Float64Array[] {
  const { size } = graph;
  const sums = weights.map((weight) => ({ weight, totals: new Float64Array(size) }));
  const counts: Float64Array[] = [];
  const searches = new Searches(graph);
  const sources = Array.from({ length: size }, (_, node) => node).filter((node) => degreeOf(graph, node) > 0);
  for (let first = 0; first < sources.length; first += SEARCHES) {
    searches.start(sources.slice(first, first + SEARCHES));
    for (let distance = 1; searches.length > 0; distance++) {
      searches.step();
      if (distance <= COUNTED_DISTANCES) counts[distance - 1] ??= new Float64Array(size);
      const level = counts[distance - 1];
      if (level) addFound(searches, level, 1);
      else for (const { weight, totals } of sums) addFound(searches, totals, weight(distance));
    }
  }
  return sums.map(({ weight, totals }) => {
    counts.forEach((level, index) => {
      const factor = weight(index + 1);
      for (let node = 0; node < size; node++) totals[node]! += level[node]! * factor;
    });
    return totals;
  });
}
