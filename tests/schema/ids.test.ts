// The ids that the first release stored are made again from their records, with fields that it did not know.
import { expect, test } from 'vitest';
import * as ids from '../../src/schema/ids.js';
import type { RecordKind, Stored } from '../../src/schema/subjects.js';
import { listRecords, readRecord } from '../../src/store/records.js';
import { Workspace } from '../../src/store/workspace.js';
import { releasedWorkspace } from '../support/released.js';

const workspace = new Workspace(releasedWorkspace());

/** Every object in the value gets one more field. */
const withNewOption = <T>(value: T): T =>
  JSON.parse(JSON.stringify(value), (_key, part) =>
    part?.constructor === Object ? { ...part, new_option: true } : part,
  );

const MADE_AGAIN: { [K in RecordKind]?: (record: Stored<K>) => string } = {
  repo: (repo) => ids.repoId(ids.environmentId(ids.sourceId(repo), repo.settings), repo.revision),
  trace: (trace) => ids.traceId(trace, trace.analysis_id),
  set: ({ name }) => ids.setId(name),
  candidate: (problem) =>
    problem.base_id
      ? ids.splitProblemId(problem.base_id, problem.shown_tests)
      : ids.problemId({
          ...problem,
          environment: problem.environment_id,
          bugs: problem.parts.length === 1 && ['remove', 'llm'].includes(problem.method) ? [] : problem.parts,
        }),
  attempt: (attempt) => ids.attemptId(attempt),
  test_run: (run) => ids.testRunId({ ...run, grader_version: 1 }),
  grade: (grade) => ids.gradeId(grade.patch_id, grade.round, 1),
};

test.each(Object.keys(MADE_AGAIN) as RecordKind[])(
  'a new option does not change the id of a stored %s',
  (kind) => {
    const records = listRecords(workspace, kind);
    expect(records.length).toBeGreaterThan(0);
    expect(records.map((record) => MADE_AGAIN[kind](withNewOption(record) as never))).toEqual(
      records.map(({ id }) => id),
    );
  },
);

test('nor that of a function or a patch', () => {
  for (const attempt of listRecords(workspace, 'attempt')) {
    const problem = readRecord(workspace, 'candidate', attempt.problem_id);
    expect(ids.patchId(withNewOption({ problem, edits: attempt.edits }))).toBe(attempt.patch_id);
    const [{ function_id, path, qualname, ordinal }] = problem.targets;
    expect(ids.functionId(readRecord(workspace, 'repo', problem.repo_id).name, path, qualname, ordinal)).toBe(
      function_id,
    );
  }
});

test("each of an agent's settings changes the id of its attempts", () => {
  const [attempt] = listRecords(workspace, 'attempt');
  const agent = { ...attempt.agent, command: { network: false, time_limit: 1, variables: [], mounts: [] } };
  const changed = [
    ...[...Object.keys(agent), 'version'].map((name) => ({
      ...agent,
      [name]: name === 'command' ? null : 'other',
    })),
    ...[...Object.keys(agent.command), 'hosts'].map((name) => ({
      ...agent,
      command: { ...agent.command, [name]: 'other' },
    })),
  ];
  const all = [agent, ...changed].map((one) => ids.attemptId({ ...attempt, agent: one }));
  expect(new Set(all).size).toBe(all.length);
});
