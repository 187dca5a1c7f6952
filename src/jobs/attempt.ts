import { kindOf } from '../agents/agents.js';
import { Attempt } from '../agents/attempt.js';
import { recordOf, storeTranscript } from '../agents/attempt-record.js';
import { promptsHash } from '../agents/prompts-used.js';
import { traitsOf } from '../agents/traits.js';
import { BreakpointError, causeOf, InputError } from '../core/errors.js';
import { gradeAttempt } from '../grading/grade.js';
import { attemptId, listedRecordId } from '../schema/ids.js';
import type { Stored } from '../schema/subjects.js';
import { withLock } from '../store/lock.js';
import { findRecord, publish, readRecord } from '../store/records.js';
import { type PooledContext, suiteFor, suiteWithoutCopies } from './pooled-suite.js';
import type { JobResults, SpecOf } from './spec.js';

/**
 * Makes one attempt and grades it.
 * To avoid paying for an attempt twice, it is made under a lock and is stored before grading.
 */
export async function attemptJob(
  spec: SpecOf<'attempt'>,
  context: PooledContext,
): Promise<JobResults['attempt']> {
  const { workspace, signal } = context;
  const id = attemptId(spec);
  const problem = readRecord(workspace, 'candidate', spec.problem_id);
  const kind = kindOf(spec.agent.spec);
  // Our own agents do not look for clean copies of the code, so we skip the search for copies to hide.
  const isOurs = kind.isTrusted && !kind.isInteractive;
  const { suite, needed } = isOurs
    ? { suite: await suiteFor(context, problem), needed: [] }
    : await suiteWithoutCopies(context, problem);
  /** The current try, until a record has stored its usage. */
  let unstored: Attempt | undefined;

  const make = async (): Promise<Stored<'attempt'>> => {
    if (needed.length > 0) {
      throw new BreakpointError(
        `The agent could read this problem's answer in ${needed.join(', ')}. That copy of the code cannot be hidden, because Python or the tests need it. Run "breakpoint corrupt" on the set again to replace such problems.`,
      );
    }
    if (spec.prompts !== promptsHash(spec.agent, spec.mode, traitsOf(problem)))
      throw new InputError(
        'The prompts on this worker differ from the prompts on the coordinator (the machine that sent the job). Install the same release on both.',
      );
    const attempt = new Attempt(suite, problem, spec.mode, spec.agent, spec.sample);
    unstored = attempt;
    attempt.hasNetwork = suite.sandbox === 'none' && !kind.isTrusted;
    const stop_reason = await kind.run(attempt, spec);
    const body = await recordOf(attempt, { stop_reason, price: spec.price });
    const stored = publish(workspace, 'attempt', id, {
      ...body,
      prompts: spec.prompts,
      replayed: spec.replayed,
      ...(spec.endpoint !== spec.agent.base_url && { moved_to: spec.endpoint ?? '' }),
    });
    unstored = undefined;
    return stored;
  };

  try {
    const stored = await withLock(
      workspace,
      `attempt-${id}`,
      () => findRecord(workspace, 'attempt', id) ?? make(),
      signal,
    );
    await gradeAttempt(suite, stored, { least: spec.grade_runs, isVerdictOnly: spec.verdict_only ?? false });
    return stored;
  } catch (error) {
    // An interruption or a wrong API key ends the command.
    // The attempt does not count as failed, but we record the tokens that it used, because they were paid for.
    const endsCommand = signal.aborted || error instanceof InputError;
    if (endsCommand && !unstored?.usage) throw error;
    const failure = {
      attempt_id: id,
      message: signal.aborted ? 'The command was stopped.' : causeOf(error),
      was_stopped: endsCommand,
      usage: unstored?.usage ?? null,
      transcript: unstored ? storeTranscript(unstored) : null,
      at: new Date().toISOString(),
    };
    // Each failed try gets its own record, because each try may have used tokens.
    const record = publish(workspace, 'attempt_error', listedRecordId('attempt_error', failure), failure);
    if (endsCommand) throw error;
    return record;
  }
}
