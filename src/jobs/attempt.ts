import { runAgent } from '../agents/agents.js';
import { Attempt } from '../agents/attempt.js';
import { InfrastructureError } from '../core/errors.js';
import { contentId } from '../core/ids.js';
import type { Stored, Usage } from '../core/records.js';
import { gradeEdits, gradeId } from '../grading/grade.js';
import { changesEvery, unifiedDiff } from '../grading/patch.js';
import { totalUsage } from '../models/model.js';
import { openSuite } from '../pytest/suite.js';
import { putBlob } from '../store/blobs.js';
import { withLock } from '../store/lock.js';
import { findRecord, publish, readRecord } from '../store/records.js';
import { attemptId } from './keys.js';
import type { JobContext, JobResults, SpecOf } from './spec.js';

const usageOf = ({ transcript }: Attempt): Usage =>
  totalUsage(transcript.flatMap((entry) => (entry.role === 'assistant' ? [entry.usage] : [])));

async function makeAttempt(
  id: string,
  spec: SpecOf<'attempt'>,
  attempt: Attempt,
): Promise<Stored<'attempt'>> {
  const { suite, problem, corrupted } = attempt;
  const started = performance.now();
  const stopReason = await runAgent(attempt, spec.endpoint);
  const edits = attempt.tree.editsSince(corrupted);
  return publish(suite.workspace, 'attempt', id, {
    problem_id: problem.id,
    agent: spec.agent,
    mode: spec.mode,
    sample: spec.sample,
    edits,
    patch: putBlob(suite.workspace, unifiedDiff(corrupted, edits)),
    transcript: putBlob(suite.workspace, JSON.stringify(attempt.transcript)),
    grade_id: gradeId(problem, edits),
    stop_reason: stopReason,
    right_function: await changesEvery(problem.targets, corrupted, attempt.tree),
    tool_calls: attempt.toolCalls,
    submissions: attempt.submissions.map((grade) => ({ grade_id: grade.id })),
    notes: attempt.notes,
    usage: usageOf(attempt),
    seconds: (performance.now() - started) / 1000,
  });
}

/** The attempt is stored before it is graded, and made under a lock, so that none is paid for twice. */
export async function attemptJob(
  spec: SpecOf<'attempt'>,
  context: JobContext,
): Promise<JobResults['attempt']> {
  const { workspace, signal } = context;
  const id = attemptId(spec);
  const problem = readRecord(workspace, 'candidate', spec.problem_id);
  const suite = await openSuite(context, readRecord(workspace, 'repo', problem.repo_id));
  const attempt = new Attempt(suite, problem, spec.mode, spec.agent);
  try {
    const makeOnce = async (): Promise<Stored<'attempt'>> =>
      findRecord(workspace, 'attempt', id) ?? makeAttempt(id, spec, attempt);
    const { edits } = await withLock(workspace, `attempt-${id}`, makeOnce, signal);
    return await gradeEdits(suite, problem, edits);
  } catch (error) {
    if (!(error instanceof InfrastructureError)) throw error;
    // Each try is a record of its own, since each may have cost tokens.
    const failure = {
      attempt_id: id,
      message: error.message,
      usage: usageOf(attempt),
      at: new Date().toISOString(),
    };
    return publish(workspace, 'attempt_error', contentId('attempt_error', failure), failure);
  }
}
