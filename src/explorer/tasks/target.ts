// What `select --target-solve-rate` would choose, from the same code. Nothing is stored.
import type { z } from 'zod';
import { PromiseCache } from '../../core/promise-cache.js';
import { counted } from '../../core/wording.js';
import { rowsOf } from '../../db/read.js';
import { meanChance, type PoolItem, tiltedSample } from '../../difficulty/target-rate.js';
import { chancesIn } from '../../pipeline/select/target-rate.js';
import { queryText } from '../../pipeline/sql/query-text.js';
import { openStage } from '../../pipeline/stage.js';
import { asReason, type Reason } from '../../stats/reason.js';
import { revisionsOf } from '../../store/revisions.js';
import { POOLS, type Target, type TargetAnswer } from '../calibration-api.js';
import type { targetSchema } from '../views/calibration.js';
import { open, resultsOf, type Source } from './open-index.js';

type TargetJob = Source & z.infer<typeof targetSchema> & { root: string };
type Pool = Target['pool'] & { ids: string[] };

const BINS = 25;
const knownPools = new PromiseCache<Pool[]>(1);
const knownAgents = new PromiseCache<string[]>(20);
const knownChances = new PromiseCache<{ items: PoolItem[]; notices: string[] }>(8);

async function poolsOf(source: Source): Promise<Pool[]> {
  const { index } = await open(source);
  const pools: Pool[] = [];
  for (const pool of POOLS) {
    const rows = await rowsOf<{ function_id?: string; problem_id?: string }>(index, queryText(pool.sql));
    if (rows.length) pools.push({ ...pool, ids: rows.map((row) => row.problem_id ?? row.function_id ?? '') });
  }
  return pools;
}

/** The agent with the most attempts is first, and then the strongest. */
async function agentsOf(job: TargetJob): Promise<string[]> {
  const { index, name, solvers } = await resultsOf(await open(job));
  const stored = revisionsOf(openStage({ workspace: job.root }).workspace, 'calibration').flatMap(
    (one) => one.solvers,
  );
  const tried = await rowsOf<{ solver: string }>(
    index,
    `SELECT solver FROM ${name} WHERE solved IS NOT NULL AND NOT is_check AND set_name = coalesce($set, set_name)
     GROUP BY solver ORDER BY count(*) DESC, avg(solved::INT) DESC, solver`,
    { set: job.set ?? null },
  );
  const names = tried.flatMap(({ solver }) => {
    if (stored.some((one) => one.solver === solver)) return solver;
    // A later run can lengthen a solver's name, but the names of its runs stay the same.
    const { runs = [] } = solvers.all.find((one) => one.solver === solver) ?? {};
    return runs.find((run) => stored.some((one) => one.runs.includes(run))) ?? [];
  });
  return [...new Set(names)];
}

async function chancesOf(job: TargetJob, pool: Pool, agent: string): ReturnType<typeof knownChances.run> {
  const notices: string[] = [];
  const stage = openStage({
    workspace: job.root,
    onEvent: (event) => event.type === 'notice' && notices.push(event.message),
  });
  const { items } = await chancesIn(stage, await resultsOf(await open(job)), pool, agent);
  return { items, notices };
}

async function aim(job: TargetJob, { ids, ...pool }: Pool, agent: string): Promise<Target | Reason> {
  const { items, notices } = await knownChances.run(JSON.stringify([job.version, pool.name, agent]), () =>
    chancesOf(job, { ...pool, ids }, agent),
  );
  // A set that takes most of its pool could have only the pool's own rate.
  const count = job.count ?? Math.max(1, Math.min(100, Math.floor(items.length / 4)));
  if (count > items.length)
    return {
      reason: `this pool has a prediction for only ${counted(items.length, pool.holds.slice(0, -1))}. Choose another pool, or a smaller size`,
    };
  const sample = (percent: number) =>
    tiltedSample(items, percent / 100, { count, maxPerGroup: Number.POSITIVE_INFINITY, seed: 0 });
  const first = sample(Math.round(job.rate));
  // Rounding moves an end by half a point at most, and `select` accepts a target that is further outside than that.
  const range = [first.least, first.most].map((share) => Math.round(100 * share)) as Target['range'];
  const rate = Math.max(range[0], Math.min(range[1], Math.round(job.rate)));
  const { chosen } = rate === Math.round(job.rate) ? first : sample(rate);
  const inBin = (some: PoolItem[], bin: number): number =>
    some.filter(({ chance }) => Math.min(BINS - 1, Math.floor(chance * BINS)) === bin).length;
  const bins = Array.from({ length: BINS }, (_, bin) => ({
    available: inBin(items, bin),
    chosen: inBin(chosen, bin),
  }));
  return {
    agent,
    pool,
    available: items.length,
    count,
    rate,
    range,
    predicted: meanChance(chosen),
    bins,
    notices,
  };
}

export async function target(job: TargetJob): Promise<TargetAnswer> {
  const pools = await knownPools.run(job.version, () => poolsOf(job));
  const agents = await knownAgents.run(JSON.stringify([job.version, job.set]), () => agentsOf(job));
  const pool = pools.find(({ name }) => name === job.pool) ?? pools[0];
  const agent = agents.find((name) => name === job.agent) ?? agents[0];
  return {
    agents,
    pools: pools.map(({ name }) => name),
    target:
      pool && agent !== undefined
        ? await aim(job, pool, agent).catch(asReason)
        : {
            reason: pool
              ? 'no stored calibration has an agent of this set'
              : 'there are no functions to select',
          },
  };
}
