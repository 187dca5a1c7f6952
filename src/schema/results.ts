// The view `results`. It has no record of its own: it joins runs, attempts, grades and problems, and adds imported attempts.
import { pick } from '../core/collections.js';
import { usageSchema } from './agent.js';
import { attempts } from './attempt.js';
import { FAILURE_KINDS, grades } from './grade.js';
import { problems } from './problem.js';
import { IMPORT_MARKS, IMPORTED_RESULTS } from './result-import.js';
import { AGENT_SETTINGS, plans, RUN_COLUMNS } from './run.js';
import type { Subject } from './table.js';
import { shown, type View } from './view.js';

const plan = shown('x', plans.columns);
const attempt = shown('x', attempts.columns);
const grade = shown('x', grades.columns);

const results: View = {
  name: 'results',
  comment:
    "One row per attempt in a run, with its problem's features. Runs with the same settings share attempts",
  columns: {
    ...RUN_COLUMNS,
    ...pick(plan, 'attempt_id', 'sample', 'mode'),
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
    passed_shown: grade.passed_shown,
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
    still_failing: grade.still_failing,
    test_outcome: ['x.outcome', 'How the graded run ended: completed, broken_collection, timeout or crashed'],
    is_flaky: ['x.is_flaky', "The verdict on some patch to this problem wavered, in any agent's attempt"],
    grade_runs: grade.runs,
    grade_passes: grade.passes,
    ...pick(attempt, 'right_function', 'stop_reason', 'had_network', 'refused_requests'),
    test_budget_enforced: [
      'NOT x.had_shell',
      'False where the agent had a shell, in which it could run the tests without counting',
    ],
    served_model: attempt.served_model,
    turns: ['CASE WHEN x.time_limit IS NULL THEN x.turns END', "The model's turns. NULL for a command"],
    cut_replies: [
      'CASE WHEN x.api IS NOT NULL THEN x.cut_replies END',
      'Replies that the token limit cut short. NULL where we did not call the model ourselves',
    ],
    tool_calls: [
      'CASE WHEN x.tool_set IS NOT NULL OR NOT x.had_shell THEN x.tool_calls END',
      'Tool calls spent. A reply without a call spends one. NULL for a command or a person, whose tools we do not see',
    ],
    ...pick(attempt, 'submissions', ...usageSchema.keyof().options, 'price_date', 'seconds', 'notes'),
    error: ["CASE WHEN x.status = 'error' THEN x.error END", 'What went wrong'],
    patch_id: attempt.patch_id,
    patch_blob: attempt.patch,
    whole_patch_blob: attempt.whole_patch,
    transcript_blob: attempt.transcript,
    ...AGENT_SETTINGS,
    prompts: plan.prompts,
    ...shown('p', problems.columns),
    ...IMPORT_MARKS,
  },
  from: `stored.run_attempts x JOIN problems p USING (set_name, problem_id) WHERE x.status <> 'pending'
    UNION ALL BY NAME ${IMPORTED_RESULTS}`,
};

export const RESULTS = { records: {}, tables: {}, views: [results] } satisfies Subject;
