// Damages the files of a workspace, and follows the advice that `doctor` gives.
import { existsSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { relative } from 'node:path';
import { expect } from 'vitest';
import { seededOrder } from '../../src/core/random.js';
import { rowsOf, withIndex } from '../../src/db/read.js';
import { sql } from '../../src/index.js';
import { checkStoredData, type RepairOptions } from '../../src/pipeline/doctor/stored-data.js';
import { openStage } from '../../src/pipeline/stage.js';
import { RECORD_KINDS, TABLES } from '../../src/schema/subjects.js';
import { copyPath } from '../../src/store/copies.js';
import type { Item } from '../../src/store/damage.js';
import { pathOf } from '../../src/store/health.js';
import { listRecords } from '../../src/store/records.js';
import { blobsOf, namedBlobs } from '../../src/store/references.js';
import { Workspace } from '../../src/store/workspace.js';

export const HARMS: Record<string, (path: string) => void> = {
  deleted: (path) => rmSync(path),
  // An empty file, such as the patch of an agent that did nothing, cannot be cut.
  'cut short': (path) =>
    statSync(path).size ? truncateSync(path, statSync(path).size >> 1) : writeFileSync(path, 'x'),
  // In a record, this changes a digit of the body, so the file is still valid JSON.
  changed(path) {
    const content = readFileSync(path);
    const body = content.indexOf('"body"');
    content[
      Math.max(
        0,
        content.findIndex((byte, at) => at > body && byte >= 0x30 && byte <= 0x39),
      )
    ] ^= 1;
    writeFileSync(path, content.length ? content : 'x');
  },
};

export const draw = <T>(items: T[], seed: number, keyOf: (item: T) => string = String): T =>
  seededOrder(items, seed, keyOf)[0];

/** One item of each kind of file: a record, a blob that a record names, and a file of a snapshot. */
export function oneOfEachKind(root: string, seed: number): Map<string, Item> {
  const workspace = new Workspace(root);
  const kinds = new Map<string, Item>();
  for (const kind of RECORD_KINDS) {
    const record = draw<{ id: string }>(listRecords(workspace, kind), seed, ({ id }) => id);
    if (!record) continue;
    kinds.set(kind, { kind, id: record.id });
    const named = namedBlobs(kind, record);
    const inner = blobsOf(workspace, kind, record).filter((id) => !named.includes(id));
    if (named.length) kinds.set(`blob of ${kind}`, { kind: 'blob', id: draw(named, seed) });
    if (inner.length) kinds.set(`file of ${kind}`, { kind: 'blob', id: draw(inner, seed) });
  }
  return kinds;
}

/** Every row of every stored table, without the times that a repeated command changes. */
export function storedRows(root: string): Promise<Record<string, unknown[]>> {
  const columns = `COLUMNS(name -> NOT regexp_matches(name, 'seconds|_at$|^message$|^transcript'))`;
  const tables = Object.keys(TABLES).map(
    (table) => `SELECT '${table}' AS name, t::TEXT AS row FROM (SELECT ${columns} FROM stored.${table}) t`,
  );
  return withIndex(new Workspace(root), async (index) => {
    const found: Record<string, unknown[]> = {};
    for (const { name, row } of await rowsOf<{ name: string; row: string }>(
      index,
      `${tables.join(' UNION ALL ')} ORDER BY ALL`,
    ))
      found[name] = [...(found[name] ?? []), row];
    return found;
  });
}

export const checkData = (workspace: string, options: RepairOptions = {}) =>
  checkStoredData(openStage({ workspace }), options);

export const warningIn = async (workspace: string): Promise<string | undefined> =>
  ((await sql({ workspace, query: 'SELECT 1' })) as { notices?: { message: string }[] }).notices?.[0].message;

interface Round {
  workspace: string;
  item: Item;
  harm: string;
  losesCopy: boolean;
  rows: Record<string, unknown[]>;
  /** Runs one command of the advice. */
  follow(command: string): Promise<unknown>;
}

export async function damageAndMend({
  workspace,
  item,
  harm,
  losesCopy,
  rows,
  follow,
}: Round): Promise<void> {
  const store = new Workspace(workspace);
  const path = pathOf(store, item);
  HARMS[harm](path);
  if (losesCopy && existsSync(copyPath(store, item))) HARMS['cut short'](copyPath(store, item));
  const damaged = existsSync(path) ? readFileSync(path) : undefined;
  rmSync(store.database);

  const during = await storedRows(workspace);
  if (!(await warningIn(workspace))?.includes('may be incomplete')) expect(during).toEqual(rows);
  expect((await checkData(workspace)).files.map((file) => file.path)).toContain(path);

  const { commands } = await checkData(workspace, { repair: true });
  if (damaged) expect(readFileSync(store.path('damaged', relative(workspace, path)))).toEqual(damaged);
  if (commands.length > 0) expect(await warningIn(workspace)).toContain('may be incomplete');
  for (const command of commands) await follow(command);
  // No command repeats one test run. Its grade stays, and the advice is to accept the loss.
  const isGone = losesCopy && item.kind === 'test_run';
  if (isGone) await checkData(workspace, { forget: true });
  expect(await storedRows(workspace)).toEqual({ ...rows, ...(isGone && { test_runs: expect.any(Array) }) });
  expect((await checkData(workspace)).status).not.toBe('failed');
  expect(await warningIn(workspace)).toBeUndefined();
}
