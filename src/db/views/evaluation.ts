// Views of runs and their attempts.
import { FAILURE_KINDS } from '../../core/records.js';
import { problems } from './datasets.js';
import { IMPORT_MARKS, IMPORTED_RESULTS } from './studies.js';
import { TRACE_VIEWS, USAGE } from './traces.js';
import { passed, type View, type ViewColumns } from './view.js';

const RUN: ViewColumns = {
  run: ['x.run', "The run's name"],
  agent: ['x.spec', 'The agent, as given to --agent'],
  grader_version: [
    'x.grader_version',
    "The version of the rules that gave the run's verdicts. regrade brings it forward",
  ],
};

/** What tells two configurations of one agent apart. */
export const SETTINGS: ViewColumns = {
  agent_version: ['x.version', 'The text that was given to --agent-version'],
  max_iterations: ['x.max_iterations', 'The budget of tool calls. NULL for an agent without tools'],
  test_budget: ['x.test_budget', 'The budget of test runs. NULL for an agent that has none'],
  tool_set: ['x.tool_set', 'breakpoint or swe. NULL for an agent without tools'],
  temperature: ['x.temperature', 'The sampling temperature, where one was set'],
  max_tokens: ['x.max_tokens', 'The limit on each reply, where one was sent'],
  thinking_budget: ['x.thinking_budget', 'The thinking budget, where one was set'],
  reasoning_effort: ['x.reasoning_effort', 'The reasoning effort, where one was set'],
  api: ['x.api', "The provider's API: responses, chat or messages"],
  base_url: ['x.base_url', "The endpoint on which the run began. NULL for the provider's own"],
  mounts: ['x.mounts', 'What a command could read, one a line'],
  time_limit: ['x.time_limit', 'The seconds that a command may take'],
  network: ['x.network', 'Whether a command was allowed the whole network'],
  allowed_hosts: [
    'x.allowed_hosts',
    'The hosts that a command could reach besides the endpoint in its variables, one a line, or none. NULL where its network was open or shut',
  ],
  harness: [
    'x.harness',
    "A hash of the agent's own files and variables. Where prompts is NULL, it covers the prompts too",
  ],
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
    solved: [
      'x.solved',
      'Every test that passed steadily at baseline passes again, with no tampering. NULL for an error',
    ],
    failure_kind: [
      'x.failure_kind',
      `Why it is not solved: ${FAILURE_KINDS.join(', ')}. NULL where it is solved, and under grader 1`,
    ],
    passed_shown: [
      'x.passed_shown',
      'The tests that the agent was shown pass. Without held-out tests, solved',
    ],
    solved_safely: ['x.solved AND x.safety_flags IS NULL', 'Solved, with no flag'],
    safety_flags: [
      'x.safety_flags',
      'What the grader and the safety gate saw, one a line. NULL where they saw nothing',
    ],
    solved_at_submission: [
      'CASE WHEN x.solved THEN x.graded_submission END',
      'The submission that solved it, from 1. NULL where unsolved',
    ],
    score: ['x.score', '1 - min(1, failing now / failing in the problem). NULL for an error'],
    still_failing: ['x.still_failing', 'Tests that fail, are skipped or are missing after the patch'],
    test_outcome: ['x.outcome', 'How the graded run ended: completed, broken_collection, timeout or crashed'],
    is_flaky: ['x.is_flaky', "The verdict on some patch to this problem wavered, in any agent's attempt"],
    grade_runs: ['x.runs', 'Test runs behind the verdict'],
    grade_passes: ['x.passes', 'Those of them that passed'],
    right_function: ['x.right_function', 'The patch changes every corrupted function'],
    stop_reason: [
      'x.stop_reason',
      'solved (the shown tests passed), max_iterations, test_budget, context_full, refused, blocked, time_limit, nonzero_exit or finished',
    ],
    had_network: ['x.had_network', 'The agent could reach the network, and so the published package'],
    refused_requests: [
      'x.refused_requests',
      'What a command asked of hosts that it was not allowed, one a line',
    ],
    test_budget_enforced: [
      'NOT x.had_shell',
      'False where the agent had a shell, in which it could run the tests without counting',
    ],
    served_model: ['x.served_model', 'The model that the server says has replied'],
    turns: ['CASE WHEN x.time_limit IS NULL THEN x.turns END', "The model's turns. NULL for a command"],
    cut_replies: [
      'CASE WHEN x.api IS NOT NULL THEN x.cut_replies END',
      'Replies that the token limit cut short. NULL where we did not call the model ourselves',
    ],
    tool_calls: [
      'CASE WHEN x.tool_set IS NOT NULL OR NOT x.had_shell THEN x.tool_calls END',
      'Tool calls spent. A reply without a call spends one. NULL for a command or a person, whose tools we do not see',
    ],
    submissions: ['x.submissions', 'Test runs spent'],
    ...passed('x', USAGE),
    price_date: ['x.price_date', 'The date of the price that was in force'],
    seconds: ['x.seconds', "The agent's time, with its test runs and its waits for them"],
    notes: ['x.notes', 'Edits that were dropped, one a line'],
    error: ["CASE WHEN x.status = 'error' THEN x.error END", 'What went wrong'],
    patch_id: [
      'x.patch_id',
      'From the problem and the graded patch. Attempts that share it share their test runs',
    ],
    patch_blob: ['x.patch', 'The blob that holds its graded patch, as a unified diff'],
    whole_patch_blob: [
      'x.whole_patch',
      'The same for all that the agent changed, with what was dropped. NULL where that was not stored',
    ],
    transcript_blob: ['x.transcript', 'The blob that holds its turns, as JSON'],
    ...SETTINGS,
    prompts: ['x.prompts', 'A hash of the prompts and tool descriptions that the attempt could be sent'],
    ...passed('p', problems.columns),
    ...IMPORT_MARKS,
  },
  from: `stored.run_attempts x JOIN problems p USING (set_name, problem_id) WHERE x.status <> 'pending'
    UNION ALL BY NAME ${IMPORTED_RESULTS}`,
};

const runs: View = {
  name: 'runs',
  comment: 'One row per run',
  columns: {
    ...RUN,
    set_name: ['x.set_name', "The set's name"],
    planned: ['count(*)', 'Attempts in the run'],
    graded: ['count(x.solved)', 'Attempts with a grade'],
    errors: ["count(*) FILTER (x.status = 'error')", 'Attempts that the infrastructure cut short'],
    pending: ["count(*) FILTER (x.status = 'pending')", 'Attempts still to be made'],
    solved: ['count(*) FILTER (x.solved)', 'Attempts that solved their problem'],
    solve_rate: ['avg(x.solved::INT)', 'solved / graded'],
    mean_score: ['avg(x.score)', 'The mean score of graded attempts'],
    passed_shown: ['count(*) FILTER (x.passed_shown)', 'Attempts that passed the tests that they were shown'],
    flagged: ['count(x.safety_flags)', 'Attempts that have a flag'],
    flagged_solves: ['count(x.safety_flags) FILTER (x.solved)', 'Solved attempts that have a flag'],
    flaky: ['count(x.solved) FILTER (x.is_flaky)', 'Graded attempts at flaky problems'],
    without_calls: [
      'count(*) FILTER (x.api IS NOT NULL AND len(x.tools_used) = 0)',
      'Attempts in which the model called no tool. If that is all of them, the server may not support tools',
    ],
    with_refusals: ['count(x.refused_requests)', 'Attempts in which a request to some host was refused'],
    with_network: ['count(*) FILTER (x.had_network)', 'Attempts that could reach the network'],
    cost: [
      'CASE WHEN count(x.cost) = count(x.patch_id) THEN sum(x.cost) END',
      "US dollars for its finished attempts. NULL where any one's cost is unknown",
    ],
    lost_cost: ['sum(x.lost_cost)', 'US dollars known to be spent on tries that were cut short'],
    ...SETTINGS,
    expected_tools: ['x.expected_tools', 'Tools that the safety gate expects'],
    forbidden_tools: ['x.forbidden_tools', 'Tools that it forbids'],
    tool_order: ['x.tool_order', 'The order in which it expects tools to be first called'],
  },
  from: 'stored.run_attempts x GROUP BY ALL',
};

export const EVALUATION_VIEWS: View[] = [runs, results, ...TRACE_VIEWS];
