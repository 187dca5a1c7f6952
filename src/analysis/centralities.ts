// Every measure of a function's place in the call graph.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { CENTRALITY_COLUMNS } from '../core/analysis-tables.js';
import type { RowOf } from '../core/columns.js';
import { packagePath } from '../core/package.js';
import { type Adjacency, adjacency, degreeOf, type Edge } from './graph/adjacency.js';
import { type Betweenness, betweenness } from './graph/betweenness.js';
import { incomingDistanceSums } from './graph/distances.js';
import { pagerank } from './graph/pagerank.js';

export type Centralities = RowOf<typeof CENTRALITY_COLUMNS>;

const DISCOUNT = 0.8;
const CALLER_HOPS = 3;

const inverse = (distance: number): number => 1 / distance;
const discounted = (distance: number): number => DISCOUNT ** distance;
const nearCaller = (distance: number): number => (distance <= CALLER_HOPS ? DISCOUNT ** (distance - 1) : 0);

/** With fewer nodes than this, a second thread costs more than it saves. */
const PARALLEL_NODES = 3000;

/** Computes everything but betweenness, and returns what makes the rows once that is known too. */
function allButBetweenness(
  callees: Adjacency,
  edges: readonly Edge[],
): (between: Betweenness) => Centralities[] {
  const nodeCount = callees.size;
  const callers = adjacency(nodeCount, edges, 'in');
  const [harmonic, distanceDiscount] = incomingDistanceSums(callers, [inverse, discounted]);
  const [harmonicIn, trueInDegree] = incomingDistanceSums(callees, [inverse, nearCaller]);
  const [bidirectional] = incomingDistanceSums(adjacency(nodeCount, edges, 'both'), [inverse]);
  const ranks = pagerank(callees);
  const others = Math.max(1, nodeCount - 1);
  return ({ scores, sampled }) =>
    Array.from({ length: nodeCount }, (_, node) => ({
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
}

/** One row per node. Edges run from caller to callee, and self-loops and duplicates are ignored. */
export function centralities(nodeCount: number, edges: readonly Edge[]): Centralities[] {
  const callees = adjacency(nodeCount, edges, 'out');
  return allButBetweenness(callees, edges)(betweenness(callees));
}

/** The same rows, with betweenness, which is half of the work, on a second thread. */
export async function centralitiesInParallel(
  nodeCount: number,
  edges: readonly Edge[],
  jobs: number,
): Promise<Centralities[]> {
  if (jobs < 2 || nodeCount < PARALLEL_NODES) return centralities(nodeCount, edges);
  const callees = adjacency(nodeCount, edges, 'out');
  const worker = new Worker(packagePath('dist/analysis/graph/betweenness-worker.js'), {
    workerData: callees,
    execArgv: [],
  });
  const rows = allButBetweenness(callees, edges);
  const [between] = await once(worker, 'message');
  return rows(between);
}
