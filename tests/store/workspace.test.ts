import { existsSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { blobPath, putBlob, readBlob } from '../../src/store/blobs.js';
import { inboxPath } from '../../src/store/inbox.js';
import { withLock } from '../../src/store/lock.js';
import { findRecord, publish } from '../../src/store/records.js';
import { Workspace } from '../../src/store/workspace.js';
import { contentsOf, newFolder, newPath } from '../support/folders.js';

const ID = '0123456789abcdef0123';
const environment = (python_version: string) => ({
  python_version,
  installer: 'pip' as const,
  frozen: [],
  notes: [],
});

test('reading does not create a workspace', () => {
  const workspace = new Workspace(newPath());
  expect(findRecord(workspace, 'environment', ID)).toBeUndefined();
  expect(existsSync(workspace.root)).toBe(false);
});

test('the first record under an id stands', () => {
  const workspace = new Workspace(newPath());
  publish(workspace, 'environment', ID, environment('3.11.0'));
  expect(publish(workspace, 'environment', ID, environment('3.12.0')).python_version).toBe('3.11.0');
});

test('a cut record and a damaged blob are named, and storing the blob again mends it', () => {
  const workspace = new Workspace(newPath());
  publish(workspace, 'environment', ID, environment('3.11.0'));
  writeFileSync(inboxPath(workspace, { kind: 'environment', id: ID }), '{"format":1,"bo');
  expect(() => findRecord(workspace, 'environment', ID)).toThrow(new RegExp(`${ID}.json cannot be read`));
  const hash = putBlob(workspace, 'content');
  writeFileSync(blobPath(workspace, hash), 'con');
  expect(() => readBlob(workspace, hash)).toThrow(/is damaged/);
  expect(readBlob(workspace, putBlob(workspace, 'content')).toString()).toBe('content');
});

test('a newer format, and a folder that holds other things under our names, are refused untouched', () => {
  expect(() => new Workspace(newFolder({ 'breakpoint-workspace.json': '{"format":2}' }))).toThrow(/format 2/);
  const folder = newFolder({ 'cache/mine.txt': 'mine' });
  expect(() => putBlob(new Workspace(folder), 'x')).toThrow(/not a workspace/);
  expect(contentsOf(folder)).toEqual({ 'cache/mine.txt': 'mine' });
});

test('holders of one lock take turns', async () => {
  const workspace = new Workspace(newPath());
  const steps: string[] = [];
  const hold = async () => {
    steps.push('in');
    await new Promise((resolve) => setTimeout(resolve, 20));
    steps.push('out');
  };
  await Promise.all([withLock(workspace, 'a', hold), withLock(workspace, 'a', hold)]);
  expect(steps).toEqual(['in', 'out', 'in', 'out']);
});
