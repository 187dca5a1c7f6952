import { secondsSince } from '../agents/episode.js';
import { runModel } from '../agents/model-loop.js';
import { READING_TOOLS } from '../agents/tools/toolset.js';
import { InputError, messageOf } from '../core/errors.js';
import { writeBugBrief } from '../corruptions/adversary/brief.js';
import { ALL_BUG_PROMPTS, BugEpisode, submitBug } from '../corruptions/adversary/episode.js';
import { BUG_PROMPTS } from '../corruptions/adversary/prompts.js';
import { beyondReach } from '../corruptions/rejection.js';
import { hideCopies } from '../grading/copies/hide.js';
import { openModel } from '../models/models.js';
import { UNKNOWN_USAGE } from '../models/usage.js';
import { evidenceOf, routesIn } from '../pytest/evidence.js';
import { bugAttemptId, listedRecordId } from '../schema/ids.js';
import type { RecordBody, Stored } from '../schema/subjects.js';
import { putBlob } from '../store/blobs.js';
import { withLock } from '../store/lock.js';
import { findRecord, publish } from '../store/records.js';
import { type PooledContext, suiteFor } from './pooled-suite.js';
import type { JobResults, SpecOf } from './spec.js';

async function tryOnce(
  id: string,
  spec: SpecOf<'write_bug'>,
  episode: BugEpisode,
  covering: number[] | undefined,
): Promise<Stored<'bug_attempt'>> {
  const { workspace, signal } = episode.suite;
  const started = performance.now();
  const bodyOf = (stop_reason: string | null, error: string | null): RecordBody<'bug_attempt'> => {
    const last = episode.verdicts.at(-1) ?? 'no_submission';
    return {
      repo_id: spec.repo_id,
      function_id: spec.target.function_id,
      model: spec.model,
      ...spec.budgets,
      candidate_id: episode.candidate?.id ?? null,
      rejection: error === null ? (last === 'accepted' ? null : last) : 'model_error',
      verdicts: episode.verdicts,
      stop_reason,
      tool_calls: episode.toolCalls,
      test_runs: episode.testRuns,
      usage: episode.usage ?? UNKNOWN_USAGE,
      price: spec.price,
      transcript: putBlob(workspace, JSON.stringify(episode.transcript)),
      error,
      seconds: secondsSince(started),
    };
  };
  const goal = {
    system: BUG_PROMPTS.system,
    brief: await writeBugBrief(episode, covering),
    tools: READING_TOOLS,
    submit: submitBug,
  };
  const model = await openModel(spec.model, spec.price, signal);
  try {
    return publish(workspace, 'bug_attempt', id, bodyOf(await runModel(model, episode, goal), null));
  } catch (error) {
    // An interruption or a wrong API key ends the command. We still record the tokens used, because they were paid for.
    const endsCommand = signal?.aborted || error instanceof InputError;
    if (endsCommand && !episode.usage) throw error;
    const body = bodyOf(null, signal?.aborted ? 'The command was stopped.' : messageOf(error));
    const record = publish(workspace, 'bug_attempt', listedRecordId('bug_attempt', body), body);
    if (endsCommand) throw error;
    return record;
  }
}

/** Asks a model to write a bug. The job holds a lock, so that no try is paid for twice. */
export async function writeBugJob(
  spec: SpecOf<'write_bug'>,
  context: PooledContext,
): Promise<JobResults['write_bug']> {
  const { workspace, signal } = context;
  const { target, budgets, least } = spec;
  const suite = await suiteFor(context, spec);
  const evidence = await evidenceOf(workspace, spec.trace_id);
  const coverage = evidence.spectrum?.coverage;
  const route = routesIn(workspace, evidence)(target.function_id, target.path);
  const hopeless = beyondReach(route, least.failing);
  if (hopeless) return hopeless;
  const { needed } = await suite.compute(() => hideCopies(suite, [target], 'environment'));
  if (needed.length > 0) return 'readable_copy';
  const covering = coverage?.find(({ function_id }) => function_id === target.function_id)?.tests;
  const id = bugAttemptId(spec, suite.repo.environment_id, ALL_BUG_PROMPTS);
  const make = (): Promise<Stored<'bug_attempt'>> =>
    tryOnce(id, spec, new BugEpisode(suite, target, least, evidence, budgets), covering);
  return withLock(workspace, `bug-${id}`, () => findRecord(workspace, 'bug_attempt', id) ?? make(), signal);
}
