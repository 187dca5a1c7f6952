// The whole demo, from an empty workspace. CI runs it on smaller sets.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cli } from '../support/cli.js';
import { newPath } from '../support/folders.js';

test('the demo makes both sets, checks one, and ends on a falling curve and a finding', {
  tags: ['slow'],
}, async () => {
  const { code, stdout, stderr } = await cli(newPath(), 'demo', '--json');
  expect(code, stderr).toBe(0);
  const { runs, report, curve, findings } = JSON.parse(stdout);
  expect(runs).toMatchObject([
    { run: 'demo-oracle', graded: 5, solved: 5 },
    { run: 'demo-noop', graded: 5, solved: 0 },
    ...[1, 4].map((budget) => ({ run: `demo-bugs-search-tests${budget}`, graded: 40 })),
  ]);
  expect(curve).toHaveLength(5);
  expect(curve[0].rate - curve[4].rate).toBeGreaterThan(0.2);
  expect(findings[1].text).toMatch(/^Problems are harder if/);
  expect(readFileSync(report, 'utf8')).toContain('<svg');
});
