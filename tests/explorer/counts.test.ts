// What the views count, on rows put straight into a snapshot.
import { expect, onTestFinished, test } from 'vitest';
import { Snapshot } from '../../src/db/explorer/snapshot.js';
import { decimal, percent } from '../../src/explorer/page/numbers.js';
import { difficultyMap, mapSchema } from '../../src/explorer/views/map.js';
import { attemptsWhere, copyViews } from '../../src/explorer/views/prepare.js';

test("a run's rate counts no error, keeps problems of several corruptions apart, and a shared attempt is listed once", async () => {
  const snapshot = await Snapshot.open(null);
  onTestFinished(() => snapshot.retire());
  await copyViews(snapshot);
  await snapshot.rows(
    "INSERT INTO memory.functions (function_id, code_line_count, harmonic) VALUES ('f', 3, 0.5)",
  );
  await snapshot.rows(`INSERT INTO memory.attempts BY NAME SELECT *, attempt_id AS problem_id, 'f' AS function_id, false AS is_imported FROM (VALUES
    ('shared', 'a', true, 1, false), ('shared', 'b', true, 1, false), ('failed', 'b', false, 1, false),
    ('error', 'b', NULL, 1, false), ('several', 'b', true, 2, false), ('check', 'oracle', true, 1, true)
  ) t(attempt_id, run, solved, n_corruptions, is_check)`);
  await snapshot.rows("INSERT INTO memory.parts VALUES ('several', 'f'), ('several', 'g')");
  const axes = mapSchema.parse({ x: 'code_line_count', y: 'harmonic' });
  expect((await difficultyMap(snapshot, { ...axes, run: 'b' })).points).toMatchObject([
    { graded: 2, solved: 1 },
  ]);
  expect(await difficultyMap(snapshot, { ...axes, run: 'b', corruptions: 'several' })).toMatchObject({
    corruptionChoices: ['one', 'several'],
    selected: { rows: [{ graded: 1, solve_rate: 1 }] },
  });
  const listed = await attemptsWhere(snapshot, 'function_id = $id', 'f');
  expect([listed.total, listed.items[0]?.runs]).toEqual([5, 'a, b']);

  await snapshot.rows("INSERT INTO memory.functions (function_id, code_line_count) VALUES ('no value', 4)");
  expect(await difficultyMap(snapshot, { ...axes, run: 'b' })).toMatchObject({
    points: [{ functions: 1 }],
    notices: ['The map leaves out 1 function with no value on one of its axes.'],
  });
});

test('a score or a rate is shown as whole only where it is', () => {
  const shares = [0, 0.001, 0.5, 299 / 300, 1, null];
  expect(shares.map(decimal)).toEqual(['0.00', '<0.01', '0.50', '>0.99', '1.00', '–']);
  expect(shares.map(percent)).toEqual(['0%', '<1%', '50%', '>99%', '100%', '–']);
});
