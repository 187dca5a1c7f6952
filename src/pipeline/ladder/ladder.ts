// Takes added repositories to one set, whose problems range from single functions to whole packages.
import { checkName, checkWhole } from '../../core/checks.js';
import { groupBy, sum } from '../../core/collections.js';
import { seededOrder } from '../../core/random.js';
import { sqlString } from '../../db/connection.js';
import { namedRepos } from '../../repos/catalog.js';
import type { Member } from '../../schema/set.js';
import type { Dataset } from '../corrupt/datasets.js';
import { makeDataset } from '../corrupt/make-dataset.js';
import { removing } from '../corrupt/methods/remove.js';
import { recipesOf } from '../corrupt/recipe.js';
import { type SizeSummary, sizeSummaryOf } from '../corrupt/summary.js';
import { type QueueOptions, type SandboxOptions, testPool } from '../executors.js';
import { select } from '../select/select.js';
import { namedSet } from '../select/sets.js';
import { type RepoFailure, runStage, type StageOptions } from '../stage.js';
import { RUNGS } from './rungs.js';

export interface LadderOptions extends StageOptions, SandboxOptions, QueueOptions {
  /** Names of added repositories. Default: all. */
  repos?: string[] | undefined;
  /** The new set's name. Default `ladder`. */
  set?: string | undefined;
  /** The most problems for each rung. Default 10. */
  perRung?: number | undefined;
  /** Default 0. */
  seed?: number | undefined;
}

export interface LadderResult {
  set: string;
  per_rung: number;
  problems: number;
  /** From the easiest. `rung` is the problems' `stratum`. */
  rungs: (SizeSummary & { rung: string; hold_out: number; drop_private: boolean })[];
  failures: RepoFailure[];
}

/** A shorter function is too easy even for the first rung. Regions still take such functions in. */
const LEAST_STATEMENTS = 3;

/** The repositories take turns, so that a large one does not fill a rung. */
function inTurns(members: Member[], seed: number): Member[] {
  const shuffled = seededOrder(members, seed, (member) => member.function_id);
  return [...groupBy(shuffled, (member) => member.repo_id).values()]
    .flatMap((own) => own.map((member, turn) => ({ member, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ member }) => member);
}

export function ladder(options: LadderOptions = {}): Promise<LadderResult> {
  return runStage(options, async (stage) => {
    const name = checkName(options.set ?? 'ladder', 'set');
    const perRung = checkWhole(options.perRung, '--per-rung') ?? 10;
    const seed = checkWhole(options.seed, '--seed', 0) ?? 0;
    const repos = namedRepos(stage.workspace, options.repos)
      .map((repo) => repo.name)
      .sort();
    const { pool: withExecutor } = await testPool(stage, options);
    const sql = `SELECT function_id FROM functions WHERE repo IN (${repos.map(sqlString).join(', ')}) AND NOT is_stub AND body_statements >= ${LEAST_STATEMENTS}`;
    await select({ ...options, set: name, sql, seed });
    const set = namedSet(stage.workspace, name);
    const functions = inTurns(set.members, seed);

    const failures: RepoFailure[] = [];
    const datasets = new Map<string, Dataset>();
    await withExecutor(async (executor) => {
      // The largest rung goes first, and the smaller ones start from the functions that it kept.
      for (const [rung, settings] of Object.entries(RUNGS).reverse()) {
        const [recipe] = recipesOf({ ...settings, seed });
        const pool = functions.map((member) => ({ ...member, stratum: rung, weight: null }));
        const places = recipe.region?.scope === 'package' ? Math.min(perRung, repos.length) : perRung;
        const [members, reserve] = [pool.slice(0, places), pool.slice(places)];
        const request = { set, recipe, method: removing(recipe), members, reserve, rung };
        datasets.set(rung, await makeDataset(stage, executor, request, failures));
      }
    });
    const rungs: LadderResult['rungs'] = [];
    for (const [rung, { holdOut = 0, dropPrivate = false }] of Object.entries(RUNGS)) {
      const summary = await sizeSummaryOf(stage, datasets.get(rung) as Dataset);
      rungs.push({ rung, ...summary, hold_out: holdOut, drop_private: dropPrivate });
    }
    return {
      set: name,
      per_rung: perRung,
      problems: sum(rungs.map(({ problems }) => problems)),
      rungs,
      failures,
    };
  });
}
