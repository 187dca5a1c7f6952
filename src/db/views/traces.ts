// Views of what happened inside attempts, and of the test runs behind their grades.
import type { View, ViewColumns } from './view.js';

export const USAGE: ViewColumns = {
  input_tokens: ['t.input_tokens', 'Prompt tokens, cached ones included. NULL where not reported'],
  output_tokens: ['t.output_tokens', 'Reply tokens, reasoning included. NULL where not reported'],
  cached_tokens: ['t.cached_tokens', "Prompt tokens read from the provider's cache"],
  cache_write_tokens: ['t.cache_write_tokens', "Prompt tokens written to the provider's cache"],
  reasoning_tokens: ['t.reasoning_tokens', 'Reply tokens spent on reasoning'],
  cost: [
    't.cost',
    'US dollars, as the endpoint reports or from the price table. Otherwise NULL, never a guess',
  ],
};

const ATTEMPT: ViewColumns = { attempt_id: ['t.attempt_id', 'The attempt'] };

const turns: View = {
  name: 'turns',
  comment: 'One row per reply of a model in a finished attempt',
  columns: {
    ...ATTEMPT,
    turn: ['t.turn', 'From 1'],
    text: ['t.text', 'What it said, up to 20,000 characters'],
    reasoning: ['t.reasoning', 'What the provider showed of its reasoning, up to 20,000 characters'],
    finish_reason: ['t.finish_reason', 'complete, length (the token limit), refusal or context_full'],
    failed_requests: ['t.failed_requests', 'Requests that failed before this reply came'],
    errors: ['t.errors', 'What each of those said, one a line'],
    ...USAGE,
    seconds: ['t.seconds', 'The wait for the reply, with those requests'],
  },
  from: 'stored.turns t',
};

const toolCalls: View = {
  name: 'tool_calls',
  comment: 'One row per tool call in a finished attempt',
  columns: {
    ...ATTEMPT,
    call: ['t.call', 'From 1'],
    turn: ['t.turn', 'The turn that made it'],
    tool: ['t.tool', 'The name that was called, which may be no tool'],
    arguments: ['t.arguments', 'As written, which may not be JSON. Up to 20,000 characters'],
    result: ['t.result', 'The first 4,000 characters of its answer. "breakpoint transcript" shows all'],
    result_length: ['t.result_length', 'The characters in the whole answer'],
    is_error: ['t.is_error', 'The call was wrong, or was not run'],
    is_counted: [
      't.is_counted',
      'It spent a tool call. A parallel call past the budget does not, and is not run',
    ],
    is_dangerous: ['t.is_dangerous', 'The tool can run any command, or overwrite a file'],
    seconds: ['t.seconds', 'The time that it took'],
  },
  from: 'stored.tool_calls t',
};

const VERDICT: ViewColumns = {
  solved: ['t.solved', 'Every test passed in this one run'],
  score: ['t.score', '1 - min(1, failing now / failing in the problem)'],
  still_failing: ['t.still_failing', 'Tests that failed, were skipped or were missing'],
};

const submissions: View = {
  name: 'submissions',
  comment: 'One row per patch that an attempt submitted. Its figures count held-out tests too',
  columns: {
    ...ATTEMPT,
    submission: ['t.submission', 'The test run that it spent, from 1'],
    ...VERDICT,
    passed_shown: ['t.passed_shown', 'The tests that the agent was shown passed'],
    tool_calls: ['t.tool_calls', 'Tool calls spent so far, this one included'],
    elapsed_seconds: ['t.elapsed_seconds', 'Since the attempt began'],
    patch_id: ['t.patch_id', 'From the problem and the patch'],
    patch_blob: ['t.patch', 'The blob that holds its unified diff'],
  },
  from: 'stored.submissions t',
};

const testRuns: View = {
  name: 'test_runs',
  comment: 'One row per run of the suite on a patch, with every vote',
  columns: {
    problem_id: ['t.problem_id', 'The problem'],
    patch_id: ['t.patch_id', 'From the problem and the patch'],
    tests: ['t.tests', 'all, or shown for a run without the held-out tests'],
    grader_version: ['t.grader_version', "The grader's version"],
    round: ['t.round', '0, and one more for each regrade within one version'],
    vote: ['t.vote', 'Its place in the round, from 0'],
    ...VERDICT,
    test_outcome: ['t.outcome', 'completed, broken_collection, timeout or crashed'],
    sandbox: ['t.sandbox', 'bubblewrap, landlock, landlock-offline (with the network shut) or none'],
    seconds: ['t.seconds', 'The time that it took'],
  },
  from: 'stored.test_runs t',
};

const attemptErrors: View = {
  name: 'attempt_errors',
  comment: 'One row per try that was cut short, with what it had used. Later tries do not remove it',
  columns: {
    ...ATTEMPT,
    failed_at: ['t."at"', 'When, in UTC'],
    message: ['t.message', 'What went wrong'],
    was_stopped: ['t.was_stopped', 'The whole command was stopped, so the attempt stayed pending'],
    ...USAGE,
    transcript_blob: ['t.transcript', 'The blob that holds its turns, as JSON'],
  },
  from: 'stored.attempt_errors t',
};

export const TRACE_VIEWS: View[] = [turns, toolCalls, submissions, testRuns, attemptErrors];
