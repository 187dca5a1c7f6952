import { existsSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { remove, status } from '../../src/index.js';
import { Inputs } from '../../src/jobs/queue/inputs.js';
import { referenceFinder } from '../../src/schema/references.js';
import { RECORD_KINDS, RECORD_SCHEMAS, type RecordKind } from '../../src/schema/subjects.js';
import { blobPath, readBlob } from '../../src/store/blobs.js';
import { hasRecord, listRecords, readRecord } from '../../src/store/records.js';
import { blobsOf } from '../../src/store/references.js';
import { Workspace } from '../../src/store/workspace.js';
import { releasedWorkspace } from '../support/released.js';

const workspace = new Workspace(releasedWorkspace());
const records = RECORD_KINDS.flatMap((kind) =>
  listRecords(workspace, kind).map((record) => ({ kind, record })),
);

test('each record declares every blob whose hash it holds, so clean deletes none of them', () => {
  const hashesIn = (text: string): string[] => text.match(/[0-9a-f]{64}/g) ?? [];
  for (const { kind, record } of records) {
    const files = 'snapshot' in record ? hashesIn(readBlob(workspace, record.snapshot).toString()) : [];
    const held = [...hashesIn(JSON.stringify(record)), ...files].filter((hash) =>
      existsSync(blobPath(workspace, hash)),
    );
    expect(new Set(blobsOf(workspace, kind, record)), kind).toEqual(new Set(held));
  }
});

test('each record declares every other record whose id it holds', () => {
  const stored = new Set(records.map(({ record }) => record.id));
  // The lines of an imported file name problems that its set need not hold.
  for (const { kind, record } of records.filter(({ kind }) => kind !== 'breakpoint_import')) {
    const body = JSON.stringify(record, (key, value) =>
      ['id', 'selection'].includes(key) ? undefined : value,
    );
    const held = (body.match(/(?<=")[0-9a-f]{20}(?=")/g) ?? []).filter((one) => stored.has(one));
    const declared = (referenceFinder(RECORD_SCHEMAS[kind], () => true)?.(record) ?? []).filter(
      (one) => one.kind in RECORD_SCHEMAS && hasRecord(workspace, one.kind as RecordKind, one.id),
    );
    expect(
      declared.map((one) => one.id),
      kind,
    ).toEqual(expect.arrayContaining([...new Set(held)]));
  }
});

test('a worker gets what a job rests on, and nothing else', () => {
  const attempt = listRecords(workspace, 'attempt').find(
    ({ problem_id }) => readRecord(workspace, 'candidate', problem_id).base_id === null,
  );
  const { repo_id, environment_id } = readRecord(workspace, 'candidate', attempt.problem_id);
  const job = {
    kind: 'grade',
    problem_id: attempt.problem_id,
    attempt_id: attempt.id,
    round: 0,
    grade_runs: 1,
  } as const;
  expect(new Inputs(workspace).of(job).toSorted()).toEqual([
    ['attempt', attempt.id],
    ['baseline', environment_id],
    ['candidate', attempt.problem_id],
    ['environment', environment_id],
    ['repo', repo_id],
  ]);
});

test('a removal opens no blob that it does not need, so what is damaged can be removed', async () => {
  const damaged = new Workspace(releasedWorkspace());
  await status({ workspace: damaged.root });
  const [repo] = listRecords(damaged, 'repo');
  rmSync(blobPath(damaged, repo.snapshot));
  expect(await remove({ workspace: damaged.root, what: 'repo', name: repo.name })).toMatchObject({
    sets: expect.arrayContaining(['s']),
  });
  for (const { refill } of listRecords(damaged, 'set'))
    if (refill) rmSync(blobPath(damaged, refill.reserve), { force: true });
  expect(await remove({ workspace: damaged.root, what: 'set', name: 's' })).toMatchObject({
    runs: expect.arrayContaining(['s-oracle']),
  });
});

test("an imported file's record goes only with its set", () => {
  const [record] = listRecords(workspace, 'breakpoint_import');
  expect(referenceFinder(RECORD_SCHEMAS.breakpoint_import, () => true)(record)).toEqual([
    { kind: 'set name', id: record.set_name },
  ]);
});
