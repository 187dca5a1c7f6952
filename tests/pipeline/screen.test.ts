import { expect, test } from 'vitest';
import { add, screen, sql, status } from '../../src/index.js';
import { newFolder, newPath } from '../support/folders.js';

test('what a partial trace cannot know is NULL, and an uncollectable file is listed with its cause', async () => {
  const workspace = newPath();
  const folder = newFolder({
    'lib.py': 'def seen(): return 1\ndef unseen(): return 1\n',
    'test_absent.py': 'import absent_module\n',
    'test_lib.py': `
      import subprocess, sys, lib
      def test_seen(): assert lib.seen()
      def test_unseen(): subprocess.run([sys.executable, "-S", "-c", "import lib; assert lib.unseen()"], check=True)
      `,
  });
  await add({ workspace, sources: [folder], baselineRuns: 1 });
  await screen({ workspace });
  const rows = async (query: string) => (await sql({ workspace, query })).rows;
  expect(
    await rows('SELECT qualname, covering_tests, failing_tests, removal_confirmed FROM functions ORDER BY 1'),
  ).toEqual([
    { qualname: 'seen', covering_tests: 1, failing_tests: 1, removal_confirmed: false },
    { qualname: 'unseen', covering_tests: null, failing_tests: 1, removal_confirmed: false },
  ]);
  expect(await rows('SELECT is_partial FROM static_recall')).toEqual([{ is_partial: true }]);
  expect(await rows('excluded-tests')).toMatchObject([
    { test_id: 'test_absent.py', status: 'uncollectable', cause: expect.stringContaining('absent_module') },
  ]);
  expect((await status({ workspace })).repos).toMatchObject([{ baseline: 'usable', tests: 2, screened: 2 }]);
});
