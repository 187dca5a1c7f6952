import fc from 'fast-check';
import { DirectedGraph } from 'graphology';
import { centrality } from 'graphology-metrics';
import { expect, test } from 'vitest';
import { measureGraph } from '../../src/difficulty/features/families.js';
import { adjacency } from '../../src/stats/graph/adjacency.js';
import { betweenness } from '../../src/stats/graph/betweenness.js';

const centralities = (size: number, edges: [number, number][], threads = 1) =>
  measureGraph({ size, edges, threads });
const edgeIn = (size: number) => fc.noBias(fc.tuple(fc.nat(size - 1), fc.nat(size - 1)));

test('a chain, by hand', async () => {
  const [first, middle] = await centralities(3, [
    [0, 1],
    [1, 2],
    [1, 2],
    [1, 1],
  ]);
  expect(first).toMatchObject({
    degree: 1,
    harmonic: 0.75,
    harmonic_in: 0,
    distance_discount: 0.8 + 0.8 ** 2,
  });
  expect(middle).toMatchObject({ degree: 2, bidirectional_harmonic: 1, true_in_degree: 1, betweenness: 0.5 });
  expect(await centralities(0, [])).toEqual([]);
});

test("betweenness equals graphology's, whatever the order of the edges", async () => {
  const size = 20;
  await fc.assert(
    fc.asyncProperty(fc.array(edgeIn(size), { maxLength: 60, size: 'max' }), async (edges) => {
      const graph = new DirectedGraph();
      for (let node = 0; node < size; node++) graph.addNode(node);
      for (const [from, to] of edges) if (from !== to) graph.mergeEdge(from, to);
      const between = centrality.betweenness(graph, { getEdgeWeight: null });
      const rows = await centralities(size, edges);
      rows.forEach((row, node) => {
        expect(row.betweenness).toBeCloseTo(between[node] ?? Number.NaN, 10);
      });
      expect(await centralities(size, edges.toReversed())).toEqual(rows);
    }),
    { seed: 1, numRuns: 40 },
  );
});

const LARGE = 6000;
const largeEdges = fc.sample(edgeIn(LARGE), { seed: 2, numRuns: 1.3 * LARGE });

test('sampled betweenness is marked, repeatable and close', () => {
  const graph = adjacency(LARGE, largeEdges, 'out');
  const exact = betweenness(graph);
  const estimate = betweenness(graph, 1000);
  expect([exact.sampled, estimate.sampled]).toEqual([false, true]);
  expect(betweenness(graph, 1000)).toEqual(estimate);
  const top = exact.scores.indexOf(Math.max(...exact.scores));
  expect((estimate.scores[top] ?? 0) / (exact.scores[top] ?? 0)).toBeCloseTo(1, 1);
});

test('two threads give the same rows as one', async () => {
  expect(await centralities(LARGE, largeEdges, 2)).toEqual(await centralities(LARGE, largeEdges));
});

test('functions with the same callers have exactly the same PageRank, wherever they stand', async () => {
  const others = fc.sample(edgeIn(40), { seed: 3, numRuns: 90 }).map(([from, to]) => [from + 1, to + 1]);
  const toTwins = [3, 11, 17, 29, 38].flatMap((caller) => [
    [caller, 0],
    [caller, 41],
  ]);
  const rows = await centralities(42, [...others, ...toTwins]);
  expect(rows[0].pagerank).toBe(rows[41].pagerank);
});
