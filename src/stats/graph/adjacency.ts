// A directed graph in compressed sparse row form, for algorithms that search from every node.
// biome-ignore-all lint/style/noNonNullAssertion: every index into these typed arrays is a node or an edge

export type Edge = readonly [from: number, to: number];

export interface Adjacency {
  size: number;
  /** Node v's neighbours are `targets[offsets[v]]` up to `targets[offsets[v + 1]]`, in rising order. */
  offsets: Int32Array;
  targets: Int32Array;
}

/** Drops self-loops and duplicates. Sorting makes every later sum independent of the order of `edges`. */
export function adjacency(size: number, edges: readonly Edge[], direction: 'out' | 'in' | 'both'): Adjacency {
  const keys = new Float64Array(edges.length * 2);
  let count = 0;
  for (const [from, to] of edges) {
    if (from === to) continue;
    if (direction !== 'in') keys[count++] = from * size + to;
    if (direction !== 'out') keys[count++] = to * size + from;
  }
  const offsets = new Int32Array(size + 1);
  const targets = new Int32Array(count);
  let kept = 0;
  let previous = -1;
  for (const key of keys.subarray(0, count).sort()) {
    if (key === previous) continue;
    previous = key;
    targets[kept++] = key % size;
    offsets[Math.floor(key / size) + 1] = kept;
  }
  for (let node = 1; node <= size; node++) offsets[node] = Math.max(offsets[node]!, offsets[node - 1]!);
  return { size, offsets, targets: targets.subarray(0, kept) };
}

export function degreeOf({ offsets }: Adjacency, node: number): number {
  return offsets[node + 1]! - offsets[node]!;
}
