// Builds the record that is stored when an attempt ends.
import { changedTargets, unifiedDiff } from '../grading/patch.js';
import { UNKNOWN_USAGE } from '../models/usage.js';
import { hasCredentialName, holdsSecret, isPrivateKey } from '../repos/contents/credentials.js';
import type { Tree } from '../repos/tree.js';
import type { Price } from '../schema/agent.js';
import { answerId, patchId } from '../schema/ids.js';
import type { RecordBody } from '../schema/subjects.js';
import { putBlob } from '../store/blobs.js';
import type { Attempt } from './attempt.js';
import { type StopReason, secondsSince, type TranscriptEntry } from './episode.js';

type AttemptBody = RecordBody<'attempt'>;

/**
 * Limits on what goes into the index. Each sync copies the index, and whole files read by tools would make it large.
 */
const INDEXED = { text: 20_000, result: 4000, notes: 100 };

function stepsOf(transcript: TranscriptEntry[]): Pick<AttemptBody, 'turns' | 'calls'> {
  const steps: Pick<AttemptBody, 'turns' | 'calls'> = { turns: [], calls: [] };
  for (const entry of transcript) {
    if (entry.role === 'assistant') {
      steps.turns.push({
        ...entry,
        turn: steps.turns.length + 1,
        text: entry.text.slice(0, INDEXED.text),
        reasoning: entry.reasoning?.slice(0, INDEXED.text) ?? null,
      });
    } else if (entry.role === 'tool') {
      steps.calls.push({
        ...entry,
        turn: steps.turns.length,
        tool: entry.name.slice(0, 200),
        arguments: entry.arguments.slice(0, INDEXED.text),
        result: entry.text.slice(0, INDEXED.result),
        result_length: entry.text.length,
      });
    }
  }
  return steps;
}

export const storeTranscript = ({ suite, transcript }: Attempt): string =>
  putBlob(suite.workspace, JSON.stringify(transcript));

/**
 * Everything that the agent submitted, except new files that are not text or that may contain the user's credentials.
 */
export function storedPart({ answer, corrupted }: Attempt): Tree {
  const text = (path: string): string => answer.text(path);
  const isLeftOut = (path: string): boolean =>
    !corrupted.has(path) &&
    !path.endsWith('.py') &&
    (hasCredentialName(path) ||
      isPrivateKey(path, text) ||
      answer.read(path).includes(0) ||
      holdsSecret(text(path)));
  return answer.without(...answer.changesSince(corrupted).filter(isLeftOut));
}

export async function recordOf(
  attempt: Attempt,
  ending: { stop_reason: StopReason; price: Price | null },
): Promise<AttemptBody> {
  const { suite, problem, corrupted, submitted } = attempt;
  const answer = storedPart(attempt);
  const edits = submitted.editsSince(corrupted);
  const whole = {
    edits: answer.editsSince(corrupted),
    removed: answer.changesSince(corrupted).filter((path) => !answer.has(path)),
  };
  return {
    ...ending,
    ...stepsOf(attempt.transcript),
    problem_id: problem.id,
    agent: attempt.config,
    mode: attempt.mode,
    sample: attempt.sample,
    answer: {
      ...whole,
      id: answerId({ ...whole, problem: problem.id, is_named: attempt.named.length > 0 }),
      patch: putBlob(suite.workspace, unifiedDiff(corrupted, answer)),
    },
    edits,
    patch_id: patchId({ problem, edits }),
    patch: putBlob(suite.workspace, unifiedDiff(corrupted, submitted)),
    transcript: storeTranscript(attempt),
    right_function:
      (await changedTargets(problem.targets, corrupted, submitted)).length === problem.targets.length,
    tool_calls: attempt.toolCalls,
    test_runs: attempt.testRuns,
    submissions: attempt.submissions,
    notes: [...attempt.extra.notes, ...attempt.notes].slice(0, INDEXED.notes),
    flags: [...attempt.flags].slice(0, INDEXED.notes),
    had_network: attempt.hasNetwork,
    refused_requests: [...attempt.refusedRequests],
    had_shell: attempt.hasShell,
    usage: attempt.usage ?? UNKNOWN_USAGE,
    extra: attempt.extra.json,
    seconds: secondsSince(attempt.started),
  };
}
