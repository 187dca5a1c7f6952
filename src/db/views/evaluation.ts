// Views of runs and their attempts.
import { problems } from './datasets.js';
import { passed, type View, type ViewColumns } from './view.js';

const RUN: ViewColumns = {
  run: ['x.run', "The run's name"],
  agent: ['x.spec', 'The agent, as given to --agent'],
};

const SETTINGS: ViewColumns = {
  max_iterations: ['x.max_iterations', 'The budget of tool calls. NULL for oracle and noop'],
  test_budget: ['x.test_budget', 'The budget of test runs. NULL for oracle and noop'],
  temperature: ['x.temperature', 'The sampling temperature, where one was set'],
  max_tokens: ['x.max_tokens', 'The limit on each reply, where one was set'],
  thinking_budget: ['x.thinking_budget', 'The thinking budget, where one was set'],
};

const USAGE: ViewColumns = {
  input_tokens: ['a.input_tokens', 'Prompt tokens, cached ones included. NULL where not reported'],
  output_tokens: ['a.output_tokens', 'Reply tokens, reasoning included. NULL where not reported'],
  cached_tokens: ['a.cached_tokens', "Prompt tokens read from the provider's cache"],
  reasoning_tokens: ['a.reasoning_tokens', 'Reply tokens spent on reasoning'],
  cost: ['a.cost', 'US dollars, where the endpoint reports a cost. Otherwise NULL, never a guess'],
};

const results: View = {
  name: 'results',
  comment:
    "One row per attempt in a run, with its problem's features. Runs with the same settings share attempts",
  columns: {
    ...RUN,
    attempt_id: [
      'x.attempt_id',
      "From the problem, the agent's whole configuration, the mode and the sample",
    ],
    sample: ['x.sample', 'The sample, from 0'],
    mode: ['x.mode', 'remove, targeted or discovery'],
    status: [
      'x.status',
      'graded, or error where the infrastructure failed. Errors are tried again on resume',
    ],
    solved: ['g.solved', 'Every test that passed steadily at baseline passes again. NULL for an error'],
    score: ['g.score', '1 - min(1, failing now / failing in the problem). NULL for an error'],
    still_failing: ['g.still_failing', 'Tests that fail, are skipped or are missing after the patch'],
    test_outcome: ['g.outcome', 'How the graded run ended: completed, broken_collection, timeout or crashed'],
    right_function: ['a.right_function', 'The patch changes every corrupted function'],
    stop_reason: [
      'a.stop_reason',
      'solved, max_iterations, test_budget, context_full, or finished for oracle and noop',
    ],
    tool_calls: ['a.tool_calls', 'Tool calls spent'],
    submissions: ['a.submissions', 'Test runs spent'],
    ...USAGE,
    seconds: ['a.seconds', "The agent's time, with its test runs"],
    notes: ['a.notes', 'Edits that were dropped, one a line'],
    error: ["CASE WHEN x.status = 'error' THEN x.error END", 'What went wrong'],
    patch_blob: ['a.patch', 'The blob that holds its unified diff'],
    transcript_blob: ['a.transcript', 'The blob that holds its turns, as JSON'],
    ...SETTINGS,
    ...passed('p', problems.columns),
  },
  from: `stored.run_attempts x
    JOIN problems p USING (set_name, problem_id)
    LEFT JOIN stored.attempts a ON a.id = x.attempt_id
    LEFT JOIN stored.grades g ON g.id = x.grade_id
    WHERE x.status <> 'pending'`,
};

const runs: View = {
  name: 'runs',
  comment: 'One row per run',
  columns: {
    ...RUN,
    set_name: ['x.set_name', "The set's name"],
    planned: ['count(*)', 'Attempts in the run'],
    graded: ['count(g.id)', 'Attempts with a grade'],
    errors: ["count(*) FILTER (x.status = 'error')", 'Attempts that the infrastructure cut short'],
    pending: ["count(*) FILTER (x.status = 'pending')", 'Attempts still to be made'],
    solved: ['count(*) FILTER (g.solved)', 'Attempts that solved their problem'],
    solve_rate: ['avg(g.solved::INT)', 'solved / graded'],
    mean_score: ['avg(g.score)', 'The mean score of graded attempts'],
    ...SETTINGS,
  },
  from: 'stored.run_attempts x LEFT JOIN stored.grades g ON g.id = x.grade_id GROUP BY ALL',
};

const attemptErrors: View = {
  name: 'attempt_errors',
  comment:
    'One row per try that the infrastructure cut short, with what it had used. Later tries do not remove it',
  columns: {
    attempt_id: ['a.attempt_id', 'The attempt'],
    failed_at: ['a."at"', 'When, in UTC'],
    message: ['a.message', 'What went wrong'],
    ...USAGE,
  },
  from: 'stored.attempt_errors a',
};

export const EVALUATION_VIEWS: View[] = [runs, results, attemptErrors];
