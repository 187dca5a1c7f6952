import { expect, test } from 'vitest';
import { searchCode } from '../../src/agents/tools/search-code.js';
import { putSnapshot, Tree } from '../../src/repos/tree.js';
import { putBlob } from '../../src/store/blobs.js';
import { Workspace } from '../../src/store/workspace.js';
import { newPath } from '../support/folders.js';

const workspace = new Workspace(newPath());

function treeOf(text: string) {
  const content = putBlob(workspace, text);
  return Tree.open(workspace, putSnapshot(workspace, [{ path: 'a.py', type: 'file', content }]));
}

const search = (tree: Tree, pattern: string) => searchCode.run({ tree }, JSON.stringify({ pattern }));

test('a search sees its own tree, whatever was searched before', async () => {
  const original = treeOf('x = "original"\n');
  expect(await search(original, 'x =')).toBe('a.py:1: x = "original"');
  expect(await search(original.with('a.py', Buffer.from('\nx = "edited"\n')), 'x =')).toBe(
    'a.py:2: x = "edited"',
  );
  expect(await search(treeOf('x = "another"\n'), 'x =')).toBe('a.py:1: x = "another"');
  expect(await search(original, 'x =')).toBe('a.py:1: x = "original"');
});

test('a pattern that backtracks without end is stopped, and the next search works', async () => {
  const tree = treeOf(`${'a'.repeat(80)}!\n`);
  await expect(search(tree, '^(a+)+$')).rejects.toThrow(/Use a simpler pattern/);
  expect(await search(tree, '!')).toMatch(/^a\.py:1: a/);
});
