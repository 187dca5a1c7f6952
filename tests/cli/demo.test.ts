// The whole demo, from an empty workspace. CI runs it on smaller sets.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cli } from '../support/cli.js';
import { newPath } from '../support/folders.js';

test('the demo makes both sets, checks one, and writes the report', { tags: ['slow'] }, async () => {
  const { code, stdout, stderr } = await cli(newPath(), 'demo', '--json');
  expect(code, stderr).toBe(0);
  const { runs, report } = JSON.parse(stdout);
  expect(runs).toMatchObject([
    { run: 'demo-oracle', graded: 10, solved: 10 },
    { run: 'demo-noop', graded: 10, solved: 0 },
    ...[2, 8, 32].map((budget) => ({ run: `demo-bugs-search-tests${budget}`, graded: 15 })),
  ]);
  expect(readFileSync(report, 'utf8')).toContain('<svg');
});
