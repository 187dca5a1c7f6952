// A function's place in the call graph.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { packagePath } from '../../core/package.js';
import { type Adjacency, adjacency, degreeOf } from '../../stats/graph/adjacency.js';
import { type Betweenness, betweenness } from '../../stats/graph/betweenness.js';
import { incomingDistanceSums } from '../../stats/graph/distances.js';
import type { Family } from './family.js';

const columns = {
  in_degree: ['INTEGER', 'Distinct callers'],
  out_degree: ['INTEGER', 'Distinct callees'],
  degree: ['INTEGER', 'in_degree + out_degree'],
  harmonic: ['DOUBLE', 'Sum of 1/d to the functions it reaches, over n - 1'],
  harmonic_in: ['DOUBLE', 'Sum of 1/d from functions that reach it, over n - 1'],
  bidirectional_harmonic: ['DOUBLE', 'harmonic on the undirected graph'],
  distance_discount: ['DOUBLE', 'Sum of 0.8^d over the functions it reaches'],
  true_in_degree: ['DOUBLE', 'Sum of 0.8^(d-1) over callers within 3 hops'],
  pagerank: ['DOUBLE', 'PageRank with damping 0.85'],
  betweenness: ['DOUBLE', 'Directed, normalised betweenness'],
  betweenness_sampled: ['BOOLEAN', 'Whether betweenness is a seeded estimate'],
} as const;

const DISCOUNT = 0.8;
const CALLER_HOPS = 3;
/** With fewer nodes than this, a second thread costs more than it saves. */
const PARALLEL_NODES = 3000;

const inverse = (distance: number): number => 1 / distance;
const discounted = (distance: number): number => DISCOUNT ** distance;
const nearCaller = (distance: number): number => (distance <= CALLER_HOPS ? DISCOUNT ** (distance - 1) : 0);

/** Betweenness is half of the work. */
async function onSecondThread(callees: Adjacency): Promise<Betweenness> {
  const script = packagePath('dist/stats/graph/betweenness-worker.js');
  return (await once(new Worker(script, { workerData: callees, execArgv: [] }), 'message'))[0];
}

export const centrality = {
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
