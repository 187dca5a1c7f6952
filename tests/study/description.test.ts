// What `stats`, `plot` and `report` show before there are attempts.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/core/package.js';
import { withIndex } from '../../src/db/read.js';
import { type DrawOptions, drawFigure, figureNamed } from '../../src/figures/draw.js';
import type { Drawing } from '../../src/figures/figure.js';
import { renderSvg } from '../../src/figures/render.js';
import { describe, importResults, report, select, sql, stats } from '../../src/index.js';
import { mean, squares } from '../../src/stats/moments.js';
import { Workspace } from '../../src/store/workspace.js';
import { smallCorpus } from '../support/corpus.js';
import { copyWorkspace } from '../support/fixtures.js';
import { newPath } from '../support/folders.js';
import { fileOf, outcomes, statsOf } from '../support/studies.js';

const workspace = copyWorkspace(await smallCorpus(), newPath());
const grid = { sql: 'FROM functions', stratify: ['code_line_count', 'cyclomatic'], bins: 2, perBin: 8 };
await select({ workspace, set: 'study', ...grid, split: 0.5 });

const draw = async (name: string, options: DrawOptions = {}) =>
  (await withIndex(new Workspace(workspace), (index) =>
    drawFigure(index, figureNamed(name), options),
  )) as Drawing;

test("stats describes the functions, with the user's own column, and says that these are no rates", async () => {
  const result = await statsOf<'description'>(workspace, { where: "repo <> 'alpha'" });
  expect(result).toMatchObject({ kind: 'description', unit: 'function', size: 39, repos: 3, design: null });
  expect(result.notices.map(({ kind }) => kind)).toEqual(['no_attempts', 'filter']);
  expect(result.distributions.find(({ metric }) => metric === 'churn')).toMatchObject({
    repo: null,
    n: 33,
    missing: 6,
  });
});

test('a split has the grid and the balance of both sides', async () => {
  const { design, balance } = await statsOf<'description'>(workspace, { set: 'study' });
  const query =
    'SELECT set_name, stratum, available, selected, is_thin FROM set_cells ORDER BY set_name DESC, position';
  expect(design?.cells).toMatchObject((await sql({ workspace, query })).rows);
  const { rows } = await sql({
    workspace,
    query: 'SELECT set_name, churn FROM set_members WHERE churn IS NOT NULL',
  });
  const [train = [], test = []] = ['study-train', 'study-test'].map((name) =>
    rows.filter(({ set_name }) => set_name === name).map(({ churn }) => Number(churn)),
  );
  const spread = Math.sqrt(mean([train, test].map((side) => squares(side) / (side.length - 1))));
  expect(balance?.rows.find(({ variable }) => variable === 'churn')?.standardised_difference).toBeCloseTo(
    (mean(test) - mean(train)) / spread,
    9,
  );
  const shares = balance?.rows.flatMap(({ is_bin, test_mean }) => (is_bin ? Number(test_mean) : [])) ?? [];
  expect(mean(shares)).toBeCloseTo(0.5, 9);

  const { spec } = await draw('design');
  expect(spec).toMatchObject({
    data: { values: design?.cells.map((cell) => ({ value: cell.available, isMarked: cell.is_thin })) },
  });
  expect(design?.cells.some(({ is_thin }) => is_thin)).toBe(true);
});

test.each(['design', 'distributions', 'metric-correlations'])(
  '%s fits one column, and is documented',
  async (name) => {
    const { spec, caption } = await draw(name, { columns: 1 });
    const svg = await renderSvg(spec);
    expect(Math.abs(Number(/ width="([\d.]+)"/.exec(svg)?.[1]) - 234)).toBeLessThanOrEqual(10);
    expect(caption).toMatch(/n = \d|in \d+ functions/);
    expect(svg).not.toMatch(/NaN|undefined|Infinity|>null/);
    expect(readFileSync(packagePath('docs/reference/figures.md'), 'utf8')).toContain(`| \`${name}\``);
  },
);

test('what needs attempts still says so', async () => {
  expect((await draw('metric', { metric: 'churn' })).caption).toMatch(
    /distribution of churn.*no solve rates/,
  );
  await expect(draw('agents')).rejects.toThrow(/no graded attempts/);
  for (const options of [{ by: ['repo'] }, { curve: 'churn' }, { outcome: 'solved' }])
    await expect(statsOf(workspace, options)).rejects.toThrow(/no graded attempts/);
  for (const ask of [describe, stats])
    await expect(ask({ workspace, set: 'other' })).rejects.toThrow(
      /no set .* "other". Use one of: .*"study"/,
    );
});

test('the report describes the corpus and the split, and both can be reached once there are attempts', async () => {
  const { path, sets, described, figures } = await report({ workspace });
  expect([sets, described]).toEqual([[], [null, 'study']]);
  expect(figures.filter(({ reason }) => reason !== null)).toEqual([]);
  expect(readFileSync(path, 'utf8')).toMatch(/no solve rates[\s\S]*Balance of study/);
  const provenance = readFileSync(path, 'utf8').split('Provenance of study-test')[1];
  expect(provenance).toMatch(/Functions.*a local folder/s);
  expect(provenance).not.toContain('Corruptions');

  await importResults({ workspace, files: [fileOf(outcomes('a', '10'))] });
  expect((await statsOf(workspace)).kind).toBe('solve_rate');
  expect(await statsOf(workspace, { set: 'study-test' })).toMatchObject({
    kind: 'description',
    balance: null,
  });
  expect(await describe({ workspace })).toMatchObject({ size: 48, notices: [] });
});
