// Features that measure how central a function is in the call graph.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { packagePath } from '../../core/package.js';
import { type Adjacency, adjacency, degreeOf } from '../../stats/graph/adjacency.js';
import { type Betweenness, betweenness } from '../../stats/graph/betweenness.js';
import { incomingDistanceSums } from '../../stats/graph/distances.js';
import type { Family } from './family.js';

const columns = {
  in_degree: ['INTEGER', 'The number of distinct functions that call this function'],
  out_degree: ['INTEGER', 'The number of distinct functions that this function calls'],
  degree: ['INTEGER', 'The sum of in_degree and out_degree'],
  harmonic: [
    'DOUBLE',
    'Harmonic centrality: the sum of 1/d over the functions that this function reaches through calls, divided by n - 1. Here d is the fewest calls needed, and n is the number of functions in the repository',
  ],
  harmonic_sum: [
    'DOUBLE',
    'The sum of 1/d over the functions that this function reaches through calls. Unlike harmonic, it is not divided by the size of the repository, so use it to compare functions of different repositories',
  ],
  harmonic_in: [
    'DOUBLE',
    'The same as harmonic, but summed over the functions that reach this function through calls',
  ],
  bidirectional_harmonic: ['DOUBLE', 'The same as harmonic, but ignoring the direction of calls'],
  distance_discount: [
    'DOUBLE',
    'The sum of 0.8^d over the functions that this function reaches, where d is the fewest calls needed',
  ],
  true_in_degree: [
    'DOUBLE',
    'The sum of 0.8^(d-1) over the functions that reach this function within 3 calls, where d is the fewest calls needed',
  ],
  pagerank: ['DOUBLE', 'PageRank in the call graph, with a damping factor of 0.85'],
  betweenness: [
    'DOUBLE',
    'Betweenness centrality (directed and normalised): how often this function is on the shortest call path between two other functions',
  ],
  betweenness_sampled: [
    'BOOLEAN',
    'True if betweenness was estimated from a sample with a fixed seed, because the repository is very large',
  ],
} as const;

const DISCOUNT = 0.8;
const CALLER_HOPS = 3;
/** With fewer nodes than this, a second thread costs more than it saves. */
const PARALLEL_NODES = 3000;

const inverse = (distance: number): number => 1 / distance;
const discounted = (distance: number): number => DISCOUNT ** distance;
const nearCaller = (distance: number): number => (distance <= CALLER_HOPS ? DISCOUNT ** (distance - 1) : 0);

/** Betweenness takes half of the time, so it gets its own thread. */
async function onSecondThread(callees: Adjacency): Promise<Betweenness> {
  const script = packagePath('dist/stats/graph/betweenness-worker.js');
  return (await once(new Worker(script, { workerData: callees, execArgv: [] }), 'message'))[0];
}

export const centrality = {
  name: 'centrality',
  columns,
  notInModels: ['betweenness_sampled'],
  async ofGraph({ size, edges, threads }) {
    const { pagerank } = await import('../../stats/graph/pagerank.js');
    const [callees, callers] = [adjacency(size, edges, 'out'), adjacency(size, edges, 'in')];
    const between = threads > 1 && size >= PARALLEL_NODES ? onSecondThread(callees) : betweenness(callees);
    const [harmonic, distanceDiscount] = incomingDistanceSums(callers, [inverse, discounted]);
    const [harmonicIn, trueInDegree] = incomingDistanceSums(callees, [inverse, nearCaller]);
    const [bidirectional] = incomingDistanceSums(adjacency(size, edges, 'both'), [inverse]);
    const ranks = pagerank(callees);
    const { scores, sampled } = await between;
    const others = Math.max(1, size - 1);
    return Array.from({ length: size }, (_, node) => ({
      in_degree: degreeOf(callers, node),
      out_degree: degreeOf(callees, node),
      degree: degreeOf(callers, node) + degreeOf(callees, node),
      harmonic: (harmonic?.[node] ?? 0) / others,
      harmonic_sum: harmonic?.[node] ?? 0,
      harmonic_in: (harmonicIn?.[node] ?? 0) / others,
      bidirectional_harmonic: (bidirectional?.[node] ?? 0) / others,
      distance_discount: distanceDiscount?.[node] ?? 0,
      true_in_degree: trueInDegree?.[node] ?? 0,
      pagerank: ranks[node] ?? 0,
      betweenness: scores[node] ?? 0,
      betweenness_sampled: sampled,
    }));
  },
} satisfies Family<typeof columns>;
