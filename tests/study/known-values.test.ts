// @module-tag slow
// Real results of real agents, whose figures are known from elsewhere.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { calibrate, compare, importProblems, importResults, sql } from '../../src/index.js';
import { correlations } from '../../src/stats/correlation.js';
import { newPath } from '../support/folders.js';
import { fileOf, statsOf } from '../support/studies.js';

const data = process.env.BREAKPOINT_REFERENCE_DATA ?? '';
const linesOf = (path: string): string[] => readFileSync(join(data, path), 'utf8').trim().split(/\r?\n/);

interface Instance {
  instance_id: string;
  patch: string;
  FAIL_TO_PASS: string | string[];
  difficulty: string;
}

/** The matrix, with each task's patch size, failing tests and human time label. */
function withFeatures(): string {
  const features = new Map(
    linesOf('swebench/verified_instances.jsonl').map((line) => {
      const { instance_id, patch, FAIL_TO_PASS: failing, difficulty } = JSON.parse(line) as Instance;
      const count = (pattern: RegExp): number => patch.match(pattern)?.length ?? 0;
      const sizes = [/^\+(?!\+\+ )/gm, /^-(?!-- )/gm, /^@@ /gm, /^diff --git /gm].map(count);
      return [
        instance_id,
        [...sizes, (typeof failing === 'string' ? JSON.parse(failing) : failing).length, difficulty],
      ];
    }),
  );
  const [header, ...rows] = linesOf('swebench/verified_matrix.csv');
  return [
    `${header},added,removed,hunks,files,failing_tests,time_label`,
    ...rows.map((row) => `${row},${features.get(row.split(',')[1] ?? '')}`),
  ].join('\n');
}

describe.skipIf(!data)('with BREAKPOINT_REFERENCE_DATA, which names a folder of real results', () => {
  const workspace = newPath();
  beforeAll(() => importResults({ workspace, files: [fileOf(withFeatures())] }).then(() => {}));

  test("SWE-bench Verified's mean, and a comparison of two of its agents", async () => {
    expect((await statsOf(workspace, { by: ['all'] })).rows).toMatchObject([
      { attempts: 67_000, problems: 500, repos: 12, rate: expect.closeTo(0.5147, 4) },
    ]);
    expect(
      await compare({ workspace, a: '20250522_tools_claude-4-opus', b: '20250522_tools_claude-4-sonnet' }),
    ).toMatchObject({
      a: { solved: 366, low: expect.closeTo(0.691516, 6), high: expect.closeTo(0.768946, 6) },
      b: { solved: 362 },
      only_a: 27,
      only_b: 23,
      p: expect.closeTo(0.671811, 6),
      verdict: 'no significant difference',
    });
  });

  test('its published Rasch difficulties, and held-out AUC from the size of the patch', async () => {
    const result = await calibrate({ workspace, features: ['added, removed, hunks, files, failing_tests'] });
    expect(result).toMatchObject({ never_solved: 32, two_parameter: { reason: null } });
    expect(result.validation[0]).toMatchObject({
      baseline: { auc: expect.closeTo(0.718, 2) },
      model: { auc: expect.closeTo(0.784, 2) },
    });
    const published = new Map(
      linesOf('irt/verified_1pl_items.csv').map((line) => [line.split(',')[0], Number(line.split(',')[1])]),
    );
    const { rows } = await sql({ workspace, query: 'FROM problem_difficulty' });
    const matrix = correlations([
      rows.map((row) => row.rasch_difficulty as number),
      rows.map((row) => published.get(row.problem_id as string) ?? null),
    ]);
    expect(matrix[0]?.[1]).toMatchObject({ n: 500, spearman: expect.closeTo(0.999, 3) });
  });

  test.each([
    ['time_label', 0.777],
    ['added, removed, hunks, files, failing_tests, repo', 0.792],
  ])('held-out AUC from %s is %d', async (features, known) => {
    expect((await calibrate({ workspace, features: [features] })).validation[0]?.model?.auc).toBeCloseTo(
      known,
      2,
    );
  });

  test('the default features of the tasks alone reach an AUC of 0.81, and beat the size of the patch', async () => {
    const own = { workspace: newPath() };
    await importProblems({ ...own, files: [join(data, 'swebench/verified.parquet')], patchOnly: true });
    await importResults({ ...own, files: [join(data, 'swebench/verified_matrix.csv')] });
    const { ablation = [] } = await calibrate({ ...own, ablate: true });
    const [, size, all] = ablation;
    expect(all?.auc).toBeGreaterThan(0.81);
    expect(all?.repo_auc).toBeGreaterThan(0.805);
    expect(all?.columns).not.toContain('own_difficulty');
    expect(size?.columns).toEqual(['patch_lines']);
    expect(size?.repo_difference_low).toBeGreaterThan(0);
  });

  test("Terminal-Bench's pass@k", async () => {
    const own = newPath();
    await importResults({ workspace: own, files: [join(data, 'terminalbench/trials.csv')] });
    const { rows, notices } = await statsOf(own, { by: ['all'], passAt: [1, 2, 5], pooled: true });
    expect(rows.map(({ rate }) => rate)).toEqual(
      [0.364444, 0.447316, 0.534037].map((known) => expect.closeTo(known, 6)),
    );
    expect(JSON.stringify(notices)).toContain(`${83 * 88 - 7154} pairs`);
  });
});
