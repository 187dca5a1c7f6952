// One repository, made ready to have its functions corrupted.
import type { Member, Problem, Repo, Target } from '../../core/records.js';
import type { Hiding } from '../../corruptions/conceal.js';
import { type Rejection, rejectionOf } from '../../corruptions/rejection.js';
import type { Executor } from '../../jobs/executor.js';
import type { SpecOf } from '../../jobs/spec.js';
import { readRecord } from '../../store/records.js';
import { ensureBaseline, ensureTrace, listTargets, type ScreenedFunction } from '../screening.js';
import type { Stage } from '../stage.js';
import type { Verdict } from './refill.js';

/** A rejection has its candidate where a fresh run of the whole suite decided it. */
export type Made = { rejection: null; candidate: Problem } | { rejection: Rejection; candidate?: Problem };

export interface Workshop {
  stage: Stage;
  executor: Executor;
  repo: Repo;
  analysis: string;
  /** The fields that each of its jobs starts with. */
  ids: { repo_id: string; trace_id: string };
  /** All its functions by id, with what is known of their removal. */
  functions: Map<string, ScreenedFunction>;
}

export async function openWorkshop(
  stage: Stage,
  executor: Executor,
  { repo_id, analysis_id: analysis }: Pick<Member, 'repo_id' | 'analysis_id'>,
): Promise<Workshop> {
  const repo = readRecord(stage.workspace, 'repo', repo_id);
  const listed = await listTargets(stage, repo, analysis);
  await ensureBaseline(stage, executor, repo);
  const trace = await ensureTrace(stage, executor, repo, analysis);
  const functions = new Map(listed.map((row) => [row.function_id, row]));
  return { stage, executor, repo, analysis, ids: { repo_id, trace_id: trace.id }, functions };
}

export function targetOf({ functions }: Workshop, id: string): Target {
  const { function_id, path, qualname, ordinal } = functions.get(id) as ScreenedFunction;
  return { function_id, path, qualname, ordinal };
}

export function judged(candidate: Problem | Rejection, minFailing: number): Made {
  if (typeof candidate === 'string') return { rejection: candidate };
  const rejection = rejectionOf(candidate.outcome, candidate.failing.length, minFailing);
  return rejection ? { rejection, candidate } : { rejection: null, candidate };
}

/** Hides the tests that a set declares, and a share of the failing ones. */
export async function concealed(shop: Workshop, made: Made, hiding: Hiding): Promise<Made> {
  if (made.rejection !== null || (hiding.declared.length === 0 && hiding.share === null)) return made;
  const hidden = await shop.executor.run({
    kind: 'conceal',
    ...shop.ids,
    problem_id: made.candidate.id,
    ...hiding,
  });
  return typeof hidden === 'string' ? { ...made, rejection: hidden } : { rejection: null, candidate: hidden };
}

export const verdictOf = ({ rejection, candidate }: Made): Verdict => ({
  problem_id: rejection === null ? candidate.id : null,
  rejection,
  is_confirmed: candidate !== undefined,
});

export async function confirmed(
  shop: Workshop,
  id: string,
  corruption: SpecOf<'confirm'>['corruption'],
  minFailing: number,
): Promise<Made> {
  const target = targetOf(shop, id);
  return judged(await shop.executor.run({ kind: 'confirm', ...shop.ids, target, corruption }), minFailing);
}
