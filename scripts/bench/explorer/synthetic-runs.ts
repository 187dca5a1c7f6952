// Made-up problems and attempts for the synthetic workspace, in the records that real ones have.

import { UNSET } from '../../../src/agents/agents.js';
import type { TranscriptEntry } from '../../../src/agents/episode.js';
import { shortHash } from '../../../src/core/hash.js';
import { readRows } from '../../../src/db/read.js';
import { select } from '../../../src/index.js';
import { currentRepos } from '../../../src/repos/catalog.js';
import { Tree } from '../../../src/repos/tree.js';
import type { AgentConfig } from '../../../src/schema/agent.js';
import type { Target } from '../../../src/schema/fields.js';
import { gradeId, listedRecordId, setId } from '../../../src/schema/ids.js';
import type { Member } from '../../../src/schema/set.js';
import { generator } from '../../../src/stats/generator.js';
import { putBlob } from '../../../src/store/blobs.js';
import { readRecord } from '../../../src/store/records.js';
import type { Workspace } from '../../../src/store/workspace.js';
import { put, someTests } from './synthetic.js';

const SET = 'synthetic';
const TURNS = 8;
const random = generator(1);

export interface MadeProblem {
  problem_id: string;
  difficulty: number;
}

export async function addSyntheticProblems(workspace: Workspace, count: number): Promise<void> {
  await select({
    workspace: workspace.root,
    set: SET,
    sql: `SELECT function_id FROM functions ORDER BY 1 LIMIT ${count}`,
  });
  const repos = new Map(
    currentRepos(workspace).map((repo) => [repo.id, { ...repo, tree: Tree.open(workspace, repo.snapshot) }]),
  );
  const found = await readRows<Target>(
    workspace,
    'SELECT function_id, path, qualname, ordinal FROM set_members',
  );
  const targets = new Map(found.map((target) => [target.function_id, target]));
  const entries = readRecord(workspace, 'set', setId(SET)).members.map((member: Member) => {
    const [repo, target] = [repos.get(member.repo_id), targets.get(member.function_id)];
    if (!repo || !target) throw new Error('The set names something that is not there.');
    const head = `def ${target.qualname}(x):\n`;
    const content = putBlob(workspace, repo.tree.text(target.path).replace(head, `${head}    x += 1\n`));
    const problem_id = shortHash('problem', member.function_id);
    put(workspace, 'candidate', problem_id, {
      ...{
        repo_id: repo.id,
        environment_id: repo.environment_id,
        method: 'mutate',
        relation: null,
        base_id: null,
      },
      targets: [target],
      parts: [
        {
          mutator: 'constant',
          invariant: null,
          bug_name: null,
          line: 1,
          test_distance: 1,
          in_traceback: false,
          ochiai_rank: 1,
        },
      ],
      edits: [{ path: target.path, content }],
      ...{
        outcome: 'completed',
        failing: someTests(),
        failures: [],
        held_out: [],
        shown_tests: [],
        seconds: 1,
      },
      features: {
        is_crash: false,
        functions_run: 5,
        corruption_distance: null,
        patch_lines: 1,
        patch_bytes: 10,
      },
    });
    return { ...member, problem_id, rejection: null, is_refill: false, is_confirmed: true };
  });
  const dataset = {
    set_name: SET,
    n_corruptions: 1,
    relation: null,
    revision: 0,
    min_failing: 1,
    settings: {},
    entries,
  };
  put(workspace, 'dataset', listedRecordId('dataset', dataset), { ...dataset, method: 'mutate' });
}

const usage = {
  input_tokens: 4000,
  output_tokens: 300,
  cached_tokens: 0,
  cache_write_tokens: 0,
  reasoning_tokens: 0,
  cost: 0.01,
};
const turn = {
  text: 'Synthetic text.',
  reasoning: null,
  finish_reason: 'complete',
  errors: [],
  usage,
  seconds: 1,
};
const call = {
  arguments: '{"file_path":"m1.py"}',
  is_error: false,
  is_counted: true,
  is_dangerous: false,
  seconds: 0.1,
};
const steps = Array.from({ length: TURNS }, (_, at) => at + 1);
const TRANSCRIPT = steps.flatMap((): TranscriptEntry[] => [
  { ...turn, role: 'assistant' },
  { ...call, role: 'tool', name: 'read_file', text: '    x = x * 2 + 1\n'.repeat(500) },
]);

/** Stores a run's plan, and returns a function that finishes its next attempt, or says that there is none. */
export function planRun(
  workspace: Workspace,
  name: string,
  ability: number,
  problems: MadeProblem[],
): () => boolean {
  const agent: AgentConfig = {
    ...UNSET,
    spec: `module:${name}`,
    max_iterations: 16,
    test_budget: 4,
    tool_set: 'breakpoint',
  };
  const plan = problems.map((problem) => ({
    ...problem,
    attempt_id: shortHash(name, problem.problem_id),
    sample: 0,
    mode: 'discovery' as const,
  }));
  const rules = { expected_tools: [], forbidden_tools: [], tool_order: [] };
  put(workspace, 'run', listedRecordId('run', { name }), {
    name,
    set_name: SET,
    agent,
    mode: null,
    rules,
    plan,
  });
  const transcript = putBlob(workspace, JSON.stringify(TRANSCRIPT));
  const patch = putBlob(
    workspace,
    'diff --git a/m.py b/m.py\n--- a/m.py\n+++ b/m.py\n@@ -1,2 +1 @@\n def f(x):\n-    x += 1\n',
  );
  return () => {
    const planned = plan.pop();
    if (!planned) return false;
    const solved = random() < 1 / (1 + Math.exp(4 * (planned.difficulty - ability)));
    const verdict = {
      ...planned,
      patch_id: shortHash('patch', planned.attempt_id),
      solved,
      score: Number(solved),
      passed_shown: solved,
    };
    put(workspace, 'attempt', planned.attempt_id, {
      ...{
        ...verdict,
        agent,
        edits: [],
        patch,
        transcript,
        stop_reason: 'finished',
        right_function: solved,
        tool_calls: TURNS,
      },
      turns: steps.map((at) => ({ ...turn, turn: at })),
      calls: steps.map((at) => ({
        ...call,
        turn: at,
        tool: 'read_file',
        result: 'x = 1',
        result_length: 9000,
      })),
      submissions: [
        {
          ...verdict,
          submission: 1,
          patch,
          still_failing: Number(!solved),
          tool_calls: TURNS,
          elapsed_seconds: 9,
        },
      ],
      ...{
        notes: [],
        flags: [],
        had_network: false,
        had_shell: false,
        test_runs: 1,
        usage,
        price: null,
        seconds: 9,
      },
    });
    const grade = {
      ...verdict,
      round: 0,
      failing: solved ? [] : [0],
      runs: 2,
      passes: solved ? 2 : 0,
      wavered: false,
    };
    put(workspace, 'grade', gradeId(verdict.patch_id, 0, 1), {
      ...grade,
      outcome: 'completed',
    });
    return true;
  };
}
