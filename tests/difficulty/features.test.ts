import { expect, test } from 'vitest';
import { simulate } from '../../scripts/bench/studies/simulated.js';
import { withIndex } from '../../src/db/read.js';
import { FAMILIES, MODEL_FEATURES } from '../../src/difficulty/features/families.js';
import { problems } from '../../src/schema/problem.js';
import { Workspace } from '../../src/store/workspace.js';
import { calibrationData } from '../../src/study/calibration-data.js';
import { openResults, openStudy } from '../../src/study/open-study.js';
import { workspaceOf } from '../support/studies.js';

const columns = FAMILIES.flatMap((family) => Object.keys(family.columns));

test("each family's columns are its own, and reach the view problems", () => {
  expect(new Set(columns).size).toBe(columns.length);
  expect(Object.keys(problems.columns)).toEqual(expect.arrayContaining(columns));
});

test('a column that varies joins calibrate only if a family lists it', async () => {
  const rows = [...simulate({ agents: ['a', 'b'], problems: 30, repos: 3 })];
  const workspace = await workspaceOf(rows.map((row) => ({ ...row, hint: Number(row.code_line_count) % 7 })));
  const used = await withIndex(new Workspace(workspace), async (index) => {
    const data = await calibrationData(await openStudy(await openResults(index), {}), undefined);
    return Object.keys((data as { features: object }).features);
  });
  expect(used).toContain('code_line_count');
  expect(used).not.toContain('hint');
  expect(MODEL_FEATURES).toEqual(expect.arrayContaining(used));
  expect(MODEL_FEATURES.filter((name) => !columns.includes(name))).toEqual(['method', 'mutator', 'repo']);
});
