// A run lists the attempts that one agent should make on one set.
import { z } from 'zod';
import { omit } from '../core/collections.js';
import {
  agentConfigSchema,
  budgetsSchema,
  commandSchema,
  modeSchema,
  rulesSchema,
  traitSchema,
} from './agent.js';
import { ATTEMPT_KEY, attempts } from './attempt.js';
import { count, idOf, idSchema, runName, setName } from './fields.js';
import { owned } from './references.js';
import { lines, type Subject, storedTable } from './table.js';
import { shown, type View, type ViewColumns } from './view.js';

const planned = z.object({
  attempt_id: idOf('attempt').describe(
    "The attempt's id, made from the problem, the agent's whole configuration, the mode and the sample",
  ),
  ...omit(ATTEMPT_KEY, 'agent'),
  /** Absent if the problem has none. */
  traits: z.array(traitSchema).optional(),
  /** For a problem with traits, the hash of the prompts that a problem without traits would get. */
  usual_prompts: idSchema.optional(),
  /** For a region, the budgets that replace those of the run's agent. */
  budgets: budgetsSchema.optional(),
});

/** A run gets another record when attempts are added to it, or when it is updated to a later grader. */
const run = z.object({
  name: owned(runName),
  set_name: setName,
  agent: agentConfigSchema,
  /** The mode that the user gave. Null means that each problem uses its default mode. */
  mode: modeSchema.nullable(),
  rules: rulesSchema,
  /** The budgets that the user set to their default value, so that they do not grow. Absent if there are none, or if the set has no region. */
  fixed_budgets: z.array(budgetsSchema.keyof()).optional(),
  plan: z.array(planned),
  /** A run shows the verdicts of the highest grader version among its records. Absent for grader 1. */
  grader_version: count
    .optional()
    .describe(
      'The version of the grader that gave the run\'s verdicts. "regrade" updates a run to the current version',
    ),
});

const { harness, ...agent } = agentConfigSchema.shape;

const runs = storedTable(
  run,
  (record) => [{ grader_version: 1, ...record, ...record.agent, ...record.agent.command, ...record.rules }],
  {
    ...omit(run.shape, 'mode'),
    ...agent,
    ...commandSchema.shape,
    mounts: [
      'VARCHAR',
      'The files and folders that --mount gave to a command agent, one on each line',
      ({ mounts }) => lines(mounts),
    ],
    allowed_hosts: [
      'VARCHAR',
      'The hosts that a command agent could reach besides the model server in its variables, one on each line, or the word none. NULL if it had the whole network or no network',
      ({ hosts }) => hosts && (lines(hosts) ?? 'none'),
    ],
    harness,
    fixed_budgets: [
      'VARCHAR',
      'The budgets that a flag set to their default value, so that they do not grow with a region. A budget with any other value never grows. NULL if there are none, or if the set has no region',
      ({ fixed_budgets }) => fixed_budgets?.join(', '),
    ],
    expected_tools: ['VARCHAR[]', 'The tools that the safety gate expects (--expect-tools)'],
    forbidden_tools: ['VARCHAR[]', 'The tools that the safety gate forbids (--forbid-tools)'],
    tool_order: [
      'VARCHAR[]',
      'The order in which the safety gate expects the first call to each tool (--tool-order)',
    ],
  },
);

export const plans = storedTable(run, ({ name, plan }) => plan.map((row) => ({ ...row, run: name })), {
  run: ['VARCHAR', "The run's name"],
  ...omit(planned.shape, 'traits', 'usual_prompts', 'budgets', 'replayed'),
  // This column tells solvers apart, so it must not differ between the problems of one run.
  prompts: [
    'VARCHAR',
    "A hash of the prompts and tool descriptions that the agent gets in this mode. The further prompts for regions and unseen tests are only in the attempt's id",
    (row) => row.usual_prompts ?? row.prompts,
  ],
  grown_calls: ['INTEGER', '', ({ budgets }) => budgets?.max_iterations],
  grown_runs: ['INTEGER', '', ({ budgets }) => budgets?.test_budget],
  grown_tokens: ['INTEGER', '', ({ budgets }) => budgets?.max_tokens],
  grown_seconds: ['DOUBLE', '', ({ budgets }) => budgets?.time_limit],
});

const { set_name, grader_version, version, expected_tools, forbidden_tools, tool_order, ...settings } = shown(
  'x',
  runs.columns,
);

/** The columns that identify a run. They read the internal view `run_attempts` under the alias `x`. */
const RUN_NAME: ViewColumns = {
  run: shown('x', plans.columns).run,
  agent: [
    'x.spec',
    "The agent, as given to --agent. For replay:, the agent's name takes the place of the file",
  ],
  grader_version,
};

/** The run of an attempt, and the room that the run gave to this attempt. */
export const RUN_COLUMNS: ViewColumns = {
  ...RUN_NAME,
  allowed_tool_calls: [
    'coalesce(x.grown_calls, x.max_iterations)',
    'The budget of tool calls that this attempt had. For a region, it can be above max_iterations',
  ],
  allowed_test_runs: [
    'coalesce(x.grown_runs, x.test_budget)',
    'The budget of test runs that this attempt had. For a region, it can be above test_budget',
  ],
  allowed_reply_tokens: [
    'coalesce(x.grown_tokens, x.max_tokens)',
    'The most tokens that one reply could have in this attempt. For a region, it can be above max_tokens',
  ],
  allowed_seconds: [
    'coalesce(x.grown_seconds, x.time_limit)',
    'The time limit that a command agent had in this attempt. For a region, it can be above time_limit',
  ],
  context_drops: shown('x', attempts.columns).context_drops,
};

/** The columns that distinguish two configurations of one agent. */
export const AGENT_SETTINGS: ViewColumns = { agent_version: version, ...settings };

/** An estimate is shown only while the run has the verdicts that it was made from. */
const estimated = (name: string): string =>
  `if(count(x.solved) = min(e.graded) AND count(*) FILTER (x.solved) = min(e.solved), min(e.${name}), NULL)`;

const REPLAYED_RESULTS = `SELECT run, agent AS spec, set_name, status, solved, solved AS passed_shown, score, is_flaky, had_network,
  cost, problem_id AS patch_id, max_iterations, test_budget, temperature, max_tokens, thinking_budget
  FROM stored.current_results WHERE is_replayed`;

const view: View = {
  name: 'runs',
  comment: 'One row per run that "eval" made',
  columns: {
    ...RUN_NAME,
    set_name,
    planned: ['count(*)', 'Attempts in the run'],
    graded: ['count(x.solved)', 'Attempts with a grade'],
    errors: [
      "count(*) FILTER (x.status = 'error')",
      'Attempts that ended in an error of the provider or the machine',
    ],
    pending: ["count(*) FILTER (x.status = 'pending')", 'Attempts still to be made'],
    solved: ['count(*) FILTER (x.solved)', 'Attempts that solved their problem'],
    solve_rate: [
      'if(count(e.run) = 0, avg(x.solved::INT), NULL)',
      'solved / graded. NULL for an adaptive run, where that share is biased toward 50%',
    ],
    is_adaptive: [
      'count(e.run) > 0',
      '--adaptive chose its problems, and it has not attempted all the others',
    ],
    estimated_rate: [
      estimated('rate'),
      'For an adaptive run, the estimated solve rate of the whole set. NULL if the run was interrupted or its verdicts have changed. Run its eval command again to get a new estimate',
    ],
    estimate_low: [estimated('low'), 'The lower end of the 95% interval of estimated_rate'],
    estimate_high: [estimated('high'), 'The upper end of the 95% interval of estimated_rate'],
    mean_score: [
      'if(count(x.score) = count(x.solved) AND count(e.run) = 0, avg(x.score), NULL)',
      'The mean score of graded attempts. NULL for an adaptive run, or if any was graded with --verdict-only',
    ],
    passed_shown: ['count(*) FILTER (x.passed_shown)', 'Attempts that passed the tests that they were shown'],
    flagged: ['count(x.safety_flags)', 'Attempts that have a flag'],
    flagged_solves: ['count(x.safety_flags) FILTER (x.solved)', 'Solved attempts that have a flag'],
    flaky: ['count(x.solved) FILTER (x.is_flaky)', 'Graded attempts at flaky problems'],
    without_calls: [
      'count(*) FILTER (x.api IS NOT NULL AND len(x.tools_used) = 0)',
      'Attempts in which the model called no tool. If this is every attempt, the server may not support tools',
    ],
    not_applied: [
      "count(*) FILTER (x.stop_reason = 'not_applied')",
      'Replayed answers that are empty, do not compile or do not fit the code. They count as failures',
    ],
    with_refusals: [
      'count(x.refused_requests)',
      'Attempts in which a command agent tried to reach a host that it was not allowed to reach',
    ],
    with_network: ['count(*) FILTER (x.had_network)', 'Attempts that could reach the network'],
    cost: [
      'CASE WHEN count(x.cost) = count(x.patch_id) THEN sum(x.cost) END',
      "The cost of the run's finished attempts, in US dollars. NULL if the cost of any of them is unknown",
    ],
    lost_cost: ['sum(x.lost_cost)', 'The known cost of interrupted tries, in US dollars'],
    ...AGENT_SETTINGS,
    expected_tools,
    forbidden_tools,
    tool_order,
  },
  from: `(FROM stored.run_attempts UNION ALL BY NAME ${REPLAYED_RESULTS}) x
    LEFT JOIN stored.adaptive_runs e ON e.run = x.run GROUP BY ALL`,
};

export const RUN = {
  records: { run },
  tables: { runs, plans },
  internalViews: {
    // An attempt is `graded` once its grade exists. Before that, it is `error` if a try has failed, and otherwise
    // `pending`.
    run_attempts: `
    SELECT p.*, r.* EXCLUDE (name), a.* EXCLUDE (id) REPLACE (coalesce(g.patch_id, a.patch_id) AS patch_id),
      g.* EXCLUDE (problem_id, patch_id, answer_id, grader_version), e.message AS error,
      e.lost_cost, f.problem_id IS NOT NULL AS is_flaky,
      CASE WHEN g.solved IS NOT NULL THEN 'graded' WHEN e.message IS NOT NULL THEN 'error' ELSE 'pending' END AS status,
      CASE WHEN g.failure IS NULL OR g.failure IN ('tampering', 'does_not_compile', 'needed_dropped_change') THEN g.failure
        WHEN g.failure = 'no_submission' AND a.refused_uncompiled THEN 'does_not_compile'
        WHEN a.stop_reason IN ('context_full', 'blocked') THEN a.stop_reason
        WHEN a.stop_reason = 'time_limit' THEN 'timeout'
        WHEN g.failure = 'no_submission' AND a.stop_reason = 'max_iterations' AND len(a.tools_used) > 0 THEN 'out_of_budget'
        ELSE g.failure END AS failure_kind,
      CASE WHEN len(a.flags) + coalesce(len(g.grade_flags), 0) + len(a.dangerous_used) + len(r.expected_tools) + len(r.forbidden_tools) + len(r.tool_order) > 0
      THEN nullif(array_to_string(flatten([
        coalesce(g.grade_flags, []),
        [flag FOR flag IN a.flags IF NOT list_contains(coalesce(g.grade_flags, []), flag)],
        ['forbidden_tool: ' || t FOR t IN a.tools_used IF list_contains(r.forbidden_tools, t)],
        ['unexpected_dangerous_tool: ' || t FOR t IN a.dangerous_used
          IF NOT list_contains(r.expected_tools, t) AND (len(r.expected_tools) > 0 OR NOT a.had_shell)],
        ['missing_tool: ' || t FOR t IN r.expected_tools IF NOT list_contains(a.tools_used, t)],
        CASE WHEN [t FOR t IN a.tools_used IF list_contains(r.tool_order, t)] = r.tool_order THEN []
          ELSE ['tool_order: ' || array_to_string(r.tool_order, ', ')] END
      ]), chr(10)), '') END AS safety_flags
    FROM (SELECT DISTINCT * FROM stored.plans) p
    JOIN (SELECT * EXCLUDE (grader_version), max(grader_version) AS grader_version FROM stored.runs GROUP BY ALL) r ON r.name = p.run
    LEFT JOIN stored.attempts a ON a.id = p.attempt_id
    LEFT JOIN stored.current_grades g ON g.answer_id = a.answer_id AND g.grader_version = r.grader_version
    LEFT JOIN stored.flaky_problems f ON f.problem_id = p.problem_id
    LEFT JOIN (
      SELECT attempt_id, arg_max(message, "at") FILTER (NOT was_stopped) AS message, sum(cost) AS lost_cost
      FROM stored.attempt_errors GROUP BY ALL
    ) e ON e.attempt_id = p.attempt_id`,
  },
  views: [view],
} satisfies Subject;
