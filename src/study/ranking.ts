// Ranks runs or agents on the problems that all of them tried, and tests every pair.
import { groupBy, sum } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import { counted, someNames } from '../core/wording.js';
import { mean } from '../stats/moments.js';
import { differenceIntervals, type PairedIntervals } from '../stats/paired.js';
import { differencesBetween, type Rank, rankScores } from '../stats/rank-intervals.js';
import { estimateRate, sumsOf } from '../stats/rate.js';
import {
  commonResults,
  type Entrant,
  gradedProblems,
  howToLeaveOut,
  MAX_RANKED,
  openEntrants,
} from './common-problems.js';
import { type CompareResult, type Side, testName } from './compare.js';
import { type Notice, noticesOf } from './notices.js';
import { entrantSettings, type Settings } from './settings.js';
import { checkCountable, type Study } from './study.js';

/** One agent's results on the common problems. `unshared` counts its graded problems that were left out. */
export interface RankedAgent extends Side, Rank {
  /** Its values of the settings in which the agents differ. */
  settings: Settings;
}

/** B is ranked above A, or they are tied. The intervals are not corrected for the number of pairs. */
export interface RankedPair extends Pick<CompareResult, 'only_a' | 'only_b' | 'test' | 'p'> {
  a: string;
  b: string;
  /** B's rate minus A's rate. */
  difference: { estimate: number } & PairedIntervals;
  /** Adjusted for the number of pairs. */
  p_holm: number;
  significant: boolean;
}

export interface RankResult {
  /** The problems on which every agent has a grade. */
  problems: number;
  /** The best agent is first. */
  ranking: RankedAgent[];
  pairwise: RankedPair[];
  notices: Notice[];
}

function checkCount(count: number): void {
  if (count > MAX_RANKED)
    throw new InputError(
      `Cannot rank ${counted(count, 'agent')}, because the limit is ${MAX_RANKED}. Choose fewer, by name or with --where.`,
    );
  if (count < 2)
    throw new InputError(
      `A ranking needs at least 2 agents with graded attempts, and the selection has ${count}. oracle and noop count only if you name them. Evaluate another agent, or use a less strict filter.`,
    );
}

function leftOutMessage(entrants: Entrant[], common: number, all: number, isNamed: boolean): string | false {
  if (common === all) return false;
  const fewest = Math.min(...entrants.map(({ problems }) => problems));
  const short = entrants.filter(({ problems }) => problems === fewest);
  const advice =
    short.length <= Math.min(3, entrants.length - 2)
      ? ` The fewest graded problems (${fewest}) belong to ${someNames(short.map(({ name }) => name))}. To rank the others, ${howToLeaveOut(short, isNamed)}`
      : '';
  return `${counted(all - common, 'problem')} of ${all} left out, because not every agent has a grade there.${advice}`;
}

/** Without `names`, it ranks every agent of the study except oracle and noop. */
export async function rankIn(study: Study, names: readonly string[] | undefined): Promise<RankResult> {
  checkCountable(study, 'A ranking');
  const isNamed = names !== undefined;
  const found = await openEntrants(study, names);
  const entrants = found.filter(({ problems }) => problems > 0);
  checkCount(entrants.length);
  const { results, byMode } = await commonResults(study, entrants, isNamed);
  const { samples = [], repos = [] } = results[0] ?? {};
  const attempts = sum(samples);
  const clusters = [...groupBy([...repos.keys()], (at) => repos[at] ?? null)];
  const scores = results.map(({ solved }) => solved.map((count, at) => count / (samples[at] as number)));
  const { ranks, tests } = rankScores(scores);
  const settings = await entrantSettings(study, entrants.length);
  const agents = results.map(({ name, flagged, cost, ...own }, at): RankedAgent => {
    const { errors, flaky, problems } = entrants[at] as Entrant;
    const solved = sum(own.solved);
    const sums = clusters.map(([repo, places]) =>
      sumsOf(
        repo,
        places.map((place) => scores[at]?.[place] as number),
      ),
    );
    return {
      name,
      ...(ranks[at] as Rank),
      attempts,
      solved,
      flagged,
      errors,
      flaky,
      unshared: problems - samples.length,
      ...estimateRate(sums, attempts),
      cost,
      cost_per_solve: cost !== null && solved > 0 ? cost / solved : null,
      settings: settings.values[at] ?? {},
    };
  });
  const isSingle = attempts === samples.length;
  const agentAt = (at: number): RankedAgent => agents[at] as RankedAgent;
  const pairwise = tests
    .sort(
      (x, y) => agentAt(x.b).rank - agentAt(y.b).rank || x.b - y.b || agentAt(x.a).rank - agentAt(y.a).rank,
    )
    .map(({ a, b, exact, ...test }): RankedPair => {
      const differences = differencesBetween(scores[a] ?? [], scores[b] ?? []);
      return {
        a: agentAt(a).name,
        b: agentAt(b).name,
        only_a: differences.filter((value) => value < 0).length,
        only_b: differences.filter((value) => value > 0).length,
        difference: { estimate: mean(differences), ...differenceIntervals(differences, clusters) },
        test: testName(isSingle, exact),
        ...test,
      };
    });
  const unused = sum(results.map((own) => own.unused));
  const ungraded = found.flatMap(({ name, problems }) => (problems ? [] : name));
  const weak = pairwise.filter((pair) => pair.significant && (pair.difference.clustered_low ?? 1) < 0).length;
  const notices = noticesOf(
    [
      'samples',
      (!isSingle || unused > 0) &&
        `Repeated attempts are averaged for each agent and problem. On each problem, all agents use the same ${byMode ? 'modes and the same ' : ''}number of samples, starting from the first${unused ? `, which leaves out ${counted(unused, 'attempt')}` : ''}.`,
    ],
    [
      'left_out',
      ungraded.length > 0 && `${someNames(ungraded)} cannot be ranked, for lack of a graded attempt.`,
    ],
    ['left_out', leftOutMessage(entrants, samples.length, await gradedProblems(study), isNamed)],
    [
      'weak_evidence',
      weak > 0 &&
        `For ${counted(weak, 'significant difference')}, the interval clustered by repository includes 0. So the ranking may not hold for other repositories.`,
    ],
  );
  return {
    problems: samples.length,
    ranking: agents.toSorted((x, y) => x.rank - y.rank),
    pairwise,
    notices: [...settings.notices, ...notices],
  };
}
