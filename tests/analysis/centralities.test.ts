import fc from 'fast-check';
import { DirectedGraph } from 'graphology';
import { centrality } from 'graphology-metrics';
import { expect, test } from 'vitest';
import { centralities, centralitiesInParallel } from '../../src/analysis/centralities.js';
import { adjacency } from '../../src/analysis/graph/adjacency.js';
import { betweenness } from '../../src/analysis/graph/betweenness.js';

const edgeIn = (size: number) => fc.noBias(fc.tuple(fc.nat(size - 1), fc.nat(size - 1)));

test('a chain, by hand', () => {
  const [first, middle] = centralities(3, [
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
  expect(centralities(0, [])).toEqual([]);
});

test("betweenness and PageRank equal graphology's, whatever the order of the edges", () => {
  const size = 20;
  fc.assert(
    fc.property(fc.array(edgeIn(size), { maxLength: 60, size: 'max' }), (edges) => {
      const graph = new DirectedGraph();
      for (let node = 0; node < size; node++) graph.addNode(node);
      for (const [from, to] of edges) if (from !== to) graph.mergeEdge(from, to);
      const between = centrality.betweenness(graph, { getEdgeWeight: null });
      const ranks = centrality.pagerank(graph, {
        getEdgeWeight: null,
        tolerance: 1e-13,
        maxIterations: 1000,
      });
      const rows = centralities(size, edges);
      rows.forEach((row, node) => {
        expect(row.betweenness).toBeCloseTo(between[node] ?? Number.NaN, 10);
        expect(row.pagerank).toBeCloseTo(ranks[node] ?? Number.NaN, 10);
      });
      expect(centralities(size, edges.toReversed())).toEqual(rows);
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
  expect(await centralitiesInParallel(LARGE, largeEdges, 2)).toEqual(centralities(LARGE, largeEdges));
});
