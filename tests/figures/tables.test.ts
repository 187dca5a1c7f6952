// A figure and its table come from one fit.
import { expect, test } from 'vitest';
import { simulate } from '../../scripts/bench/studies/simulated.js';
import { withIndex } from '../../src/db/read.js';
import { type DrawOptions, drawFigure, figureNamed } from '../../src/figures/draw.js';
import { FIGURES } from '../../src/figures/figures.js';
import { calibrate, compare, type StatsOptions, sql } from '../../src/index.js';
import { Workspace } from '../../src/store/workspace.js';
import { statsOf, workspaceOf } from '../support/studies.js';

const ROWS = [...simulate({ agents: ['a', 'b'], problems: 150, repos: 6, samples: 2, budgets: [2, 4] })];
const STUDIES = {
  even: workspaceOf(ROWS),
  uneven: workspaceOf(ROWS.filter((row) => row.agent === 'a' || Number(row.code_line_count) > 6)),
};
const HARD = 'code_line_count >= LINES AND harmonic >= HARMONIC';
const OF_A = "agent = 'a'";

type Table = (workspace: string, isEven: boolean) => Promise<unknown[]>;
const rates =
  (options: StatsOptions): Table =>
  async (workspace) =>
    (await statsOf(workspace, options)).rows.flatMap(({ rate, low, high }) => [rate, low, high]);
const valuesOf = async (workspace: string, query: string) =>
  (await sql({ workspace, query })).rows.flatMap(Object.values);

/** For each figure, numbers from a table that it must hold. */
const TABLES: Record<string, [DrawOptions, Table]> = {
  agents: [{}, rates({ by: ['solver'] })],
  metric: [
    { metric: 'code_line_count' },
    async (workspace, isEven) => [
      ...(await rates({ by: ['solver', 'code_line_count'], bins: 5 })(workspace, isEven)),
      ...(await statsOf<'curves'>(workspace, { curve: 'code_line_count' })).curves.flatMap(({ points }) =>
        points.flatMap(Object.values),
      ),
    ],
  ],
  horizons: [
    {},
    async (workspace) =>
      (await statsOf<'curves'>(workspace, { curve: 'code_line_count' })).horizons.flatMap(
        ({ value, low, high }) => [value, low, high],
      ),
  ],
  heatmap: [
    {},
    (workspace, isEven) =>
      rates({ by: ['code_line_count', 'harmonic'], bins: 4, where: isEven ? 'true' : OF_A })(
        workspace,
        isEven,
      ),
  ],
  coefficients: [
    {},
    async (workspace) =>
      (await statsOf<'regression'>(workspace, { regress: [] })).rows.flatMap((row) =>
        row.kind === 'agent' ? [] : [row.odds_ratio, row.low, row.high],
      ),
  ],
  predicted: [
    {},
    async (workspace) => {
      await calibrate({ workspace });
      return valuesOf(workspace, 'SELECT rasch_difficulty, held_out_difficulty FROM problem_difficulty');
    },
  ],
  'hard-set': [
    {},
    async (workspace, isEven) =>
      (await statsOf(workspace, { by: ['problem_id'], where: isEven ? 'true' : OF_A })).rows.map(
        ({ rate }) => rate,
      ),
  ],
  'hard-set-rates': [
    {},
    async (workspace, isEven) => {
      const [lines, harmonic] = await valuesOf(
        workspace,
        'SELECT quantile_disc(code_line_count, 0.9), quantile_disc(harmonic, 0.9) FROM (SELECT DISTINCT problem_id, code_line_count, harmonic FROM results)',
      );
      const hard = HARD.replace('LINES', lines).replace('HARMONIC', `'${harmonic}'::DOUBLE`);
      return rates({ by: ['solver', hard] })(workspace, isEven);
    },
  ],
  correlations: [
    { metrics: ['code_line_count'] },
    async (workspace) => {
      const [, { pearson, spearman }] = (
        await statsOf<'correlations'>(workspace, { correlate: ['code_line_count'] })
      ).rows;
      return [pearson, spearman];
    },
  ],
  budget: [{}, rates({ by: ['solver'] })],
  corruptions: [{}, rates({ by: ['solver', 'n_corruptions'] })],
  'pass-at-k': [{}, rates({ by: ['solver'], passAt: [] })],
  submissions: [{}, rates({ by: ['solver'], bySubmission: [1, 2] })],
  localization: [{}, rates({ by: ['solver'], outcome: 'right_function' })],
  cost: [
    {},
    async (workspace, isEven) => [
      ...(await rates({ by: ['solver'] })(workspace, isEven)),
      ...(await valuesOf(workspace, 'SELECT avg(cost) FROM results GROUP BY run')),
    ],
  ],
  contrast: [
    { runs: ['a', 'b'], where: 'test_budget = 2' },
    async (workspace) => {
      const { estimate, low, high } = (await compare({ workspace, a: 'a', b: 'b', where: 'test_budget = 2' }))
        .difference;
      return [estimate, low, high];
    },
  ],
  composition: [
    {},
    (workspace) => valuesOf(workspace, 'SELECT count(DISTINCT problem_id) FROM results GROUP BY repo'),
  ],
};

test('every figure has a table', () => {
  // These three need our own attempts. counting.test.ts and revert.test.ts in tests/pipeline check them.
  // Those of functions are checked in tests/study/description.test.ts.
  const ofFunctions = ['design', 'distributions', 'metric-correlations', 'call-graph'];
  expect([...Object.keys(TABLES), 'tools', 'failures', 'recall', ...ofFunctions].sort()).toEqual(
    FIGURES.map(({ name }) => name).sort(),
  );
});

test.each(Object.keys(TABLES).flatMap((name) => Object.keys(STUDIES).map((study) => [name, study])))(
  '%s holds the numbers of its table, on %s data',
  async (name, study) => {
    const [workspace, [options, table]] = [await STUDIES[study], TABLES[name]];
    const drawing = await withIndex(new Workspace(workspace), (index) =>
      drawFigure(index, figureNamed(name), options),
    );
    const drawn = new Set<string>();
    JSON.stringify(drawing, (_key, value) => {
      if (typeof value === 'number') drawn.add(value.toPrecision(9));
      return value;
    });
    const wanted = (await table(workspace, study === 'even')).filter((value) => typeof value === 'number');
    expect(wanted.length).toBeGreaterThan(1);
    expect(wanted.filter((value) => !drawn.has(value.toPrecision(9)))).toEqual([]);
  },
);
