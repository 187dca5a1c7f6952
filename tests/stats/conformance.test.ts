// Against scipy and statsmodels, on seeded data. Most of it goes through an import and the product's own queries.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { afterAll, expect, test } from 'vitest';
import { normals, type Simulation, simulate } from '../../scripts/bench/studies/simulated.js';
import { packagePath } from '../../src/core/package.js';
import { calibrate, compare, describe, sql } from '../../src/index.js';
import { logistic, normalTail, t95, twoSidedT } from '../../src/stats/distributions.js';
import { generator } from '../../src/stats/generator.js';
import { mean } from '../../src/stats/moments.js';
import { mcnemar } from '../../src/stats/paired.js';
import { fitRidge, PENALTIES } from '../../src/stats/ridge.js';
import { auc, calibration } from '../../src/stats/scoring.js';
import { mannWhitney } from '../../src/stats/two-samples.js';
import type { Description } from '../../src/study/corpus/description.js';
import { smallCorpus } from '../support/corpus.js';
import { statsOf, workspaceOf } from '../support/studies.js';

const python = process.env.BREAKPOINT_TOOLS_PYTHON;
const REASON = 'BREAKPOINT_TOOLS_PYTHON does not name a Python with scipy and statsmodels';
if (!python && process.env.CI) throw new Error(REASON);

function referenceTest(name: string, body: () => Promise<void>): void {
  test(name, (context) => (python ? body() : context.skip(REASON)));
}

// One process answers every test, since importing statsmodels takes seconds.
const child = python
  ? spawn(python, [packagePath('scripts/bench/studies/reference_statistics.py')], {
      stdio: ['pipe', 'pipe', 'inherit'],
    })
  : undefined;
const answers = child && createInterface(child.stdout)[Symbol.asyncIterator]();
afterAll(() => void child?.stdin.end());

async function reference(method: string, rows: object[], ask: object = {}): Promise<unknown> {
  child?.stdin.write(`${JSON.stringify({ method, rows, ...ask })}\n`);
  return JSON.parse((await answers?.next())?.value);
}

/** Every number of the reference must be ours too, to within a share of its size, or else within `slack`. */
function expectSame(ours: unknown, theirs: unknown, share = 1e-6, slack = 0, path = ''): void {
  if (theirs === null) {
    expect(ours, path).toBeNull();
    return;
  }
  if (typeof theirs === 'number') {
    expect(typeof ours, path).toBe('number');
    expect(Math.abs((ours as number) - theirs), `${path}: ${ours} against ${theirs}`).toBeLessThanOrEqual(
      share * Math.abs(theirs) + slack,
    );
    return;
  }
  if (Array.isArray(theirs)) expect(ours, path).toHaveLength(theirs.length);
  expect(Object.keys(theirs as object).length, path).toBeGreaterThan(0);
  for (const [key, value] of Object.entries(theirs as object))
    expectSame((ours as Record<string, unknown>)[key], value, share, slack, `${path}/${key}`);
}

async function study(changes: Partial<Simulation> = {}) {
  const rows = [...simulate({ agents: ['a', 'b', 'c'], problems: 150, repos: 10, seed: 7, ...changes })];
  return { rows, workspace: await workspaceOf(rows) };
}

referenceTest('rates, with Wilson and clustered intervals', async () => {
  const { rows, workspace } = await study();
  expectSame((await statsOf(workspace)).rows, await reference('rates', rows));
});

referenceTest('pass@k and solved by submission', async () => {
  const { rows, workspace } = await study({ problems: 40, samples: 12 });
  const [k, n] = [
    [1, 2, 5, 12],
    [1, 2, 4],
  ];
  expectSame(
    (await statsOf(workspace, { by: ['all'], passAt: k })).rows,
    await reference('pass_at', rows, { k }),
    1e-9,
  );
  expectSame(
    (await statsOf(workspace, { by: ['all'], bySubmission: n })).rows,
    await reference('by_submission', rows, { n }),
    1e-9,
  );
});

referenceTest('compare, with McNemar, Mann-Whitney, Holm and d', async () => {
  const { rows, workspace } = await study();
  const metrics = ['code_line_count', 'harmonic', 'in_degree'];
  expectSame(
    await compare({ workspace, a: 'a', b: 'b', metrics }),
    await reference('compare', rows, { agents: ['a', 'b'], metrics }),
  );
});

referenceTest('compare, with several samples', async () => {
  const { rows, workspace } = await study({ problems: 14, samples: 5 });
  const ours = await compare({ workspace, a: 'a', b: 'b' });
  expect(ours.test).toBe('exact sign-flip');
  expectSame(ours, await reference('sign_flip', rows, { agents: ['a', 'b'] }), 1e-9);
});

for (const [interactions, repos] of [
  ['none', 10],
  ['features', 10],
  ['agent', 10],
  ['features', 2],
] as const) {
  referenceTest(`regression with interactions of ${interactions}, on ${repos} repositories`, async () => {
    const { rows, workspace } = await study({ repos });
    const ours = await statsOf(workspace, { regress: ['ln(code_line_count), harmonic'], interactions });
    expectSame(
      ours,
      await reference('regression', rows, { interactions, cluster: repos < 5 ? 'problem_id' : 'repo' }),
      1e-5,
    );
  });
}

referenceTest("a curve is statsmodels' fit, and its bootstrap band is near that fit's own", async () => {
  const { rows, workspace } = await study({ agents: ['a'], problems: 600, repos: 1, samples: 2 });
  const points = (await statsOf<'curves'>(workspace, { curve: 'harmonic' })).curves[0]?.points ?? [];
  const theirs = (await reference('curve', rows, { x: points.map(({ x }) => x) })) as { rate: number }[];
  expectSame(
    points,
    theirs.map(({ rate }) => ({ rate })),
  );
  expectSame(points, theirs, 0, 0.01);
});

for (const repos of [10, 2]) {
  referenceTest(`horizons with Fieller's intervals, and the slope, on ${repos} repositories`, async () => {
    const { rows, workspace } = await study({
      agents: ['a'],
      problems: 300,
      repos,
      samples: 2,
      modes: ['targeted'],
    });
    const ours = await statsOf<'curves'>(workspace, { curve: 'code_line_count' });
    expect(ours.slopes[0]?.unit).toBe('per doubling of code_line_count');
    expect(ours.notices.some(({ message }) => /clustered by problem/.test(message))).toBe(repos < 5);
    expectSame(ours, await reference('horizons', rows, { cluster: repos < 5 ? 'problem_id' : 'repo' }), 1e-5);
  });
}

referenceTest('the distributions and correlations of a corpus, with gaps', async () => {
  const workspace = await smallCorpus();
  const metrics = ['code_line_count', 'cyclomatic', 'churn'];
  const { rows } = await sql({ workspace, query: `SELECT repo, ${metrics.join(', ')} FROM functions` });
  const { distributions } = (await describe({ workspace, metrics })) as Description;
  const all = (await statsOf<'metric_correlations'>(workspace, { correlate: metrics })).rows;
  expectSame(
    { distributions, correlations: all.filter(({ first, second }) => first !== second) },
    await reference('corpus', rows, { metrics, repos: ['delta', 'gamma', 'beta', 'alpha'] }),
    1e-9,
    1e-12,
  );
});

referenceTest('Pearson and Spearman, with ties and gaps', async () => {
  const simulated = [...simulate({ agents: ['a', 'b', 'c'], problems: 150, repos: 3 })];
  const rows = simulated.map((row) => ({
    ...row,
    cyclomatic: row.problem_id.endsWith('3') ? null : (row.cyclomatic ?? null),
  }));
  const metrics = ['code_line_count', 'cyclomatic', 'harmonic', 'in_degree'];
  const ours = await statsOf<'correlations'>(await workspaceOf(rows), { correlate: metrics });
  expectSame(
    ours.rows.filter(({ first, second }) => first !== second),
    await reference('correlations', rows, { metrics }),
    1e-5,
  );
});

referenceTest('Rasch and two-parameter fits with their errors, on a matrix with gaps', async () => {
  const rows = [...simulate({ agents: [...'abcdefgh'], problems: 30, repos: 3, samples: 2 })].filter(
    (_, at) => at % 7 > 1,
  );
  const workspace = await workspaceOf(rows);
  await calibrate({ workspace });
  const values = async (ofAgent: string, ...ofProblem: string[]) => {
    const queries = [
      `SELECT ${ofAgent} AS v FROM abilities ORDER BY agent`,
      ...ofProblem.map((name) => `SELECT ${name} AS v FROM problem_difficulty ORDER BY problem_id`),
    ];
    return (await Promise.all(queries.map((query) => sql({ workspace, query })))).flatMap((table) =>
      table.rows.map(({ v }) => v),
    );
  };
  const rasch = {
    values: await values('ability', 'rasch_difficulty'),
    errors: await values('ability_se', 'rasch_se'),
  };
  const two = {
    values: await values('ability_2pl', 'difficulty_2pl', 'discrimination'),
    errors: await values('ability_2pl_se', 'difficulty_2pl_se', 'discrimination_se'),
  };
  expectSame(rasch, await reference('irt', rows, { two: false }), 0, 1e-4);
  expectSame(two, await reference('irt', rows, { two: true }), 0, 5e-4);
});

referenceTest('ridge and its choice of penalty', async () => {
  const normal = normals(generator(3));
  const columns = Array.from({ length: 6 }, () => Float64Array.from({ length: 40 }, normal)).map((raw) =>
    raw.map((value) => value - mean(raw)),
  );
  const target = Array.from({ length: 40 }, (_, row) => 1 + 0.6 * (columns[0]?.[row] ?? 0) + normal());
  expectSame(
    fitRidge(columns, target),
    await reference('ridge', [], {
      columns: columns.map((column) => [...column]),
      target,
      penalties: PENALTIES,
    }),
  );
});

referenceTest('AUC, Brier score and calibration error, with ties', async () => {
  const rows = [...simulate({ agents: ['a'], problems: 300, repos: 1 })];
  const chances = rows.map((row) => logistic(2.5 - Math.log(row.code_line_count as number)));
  const outcomes = { trials: rows.map(() => 1), successes: rows.map(({ solved }) => Number(solved)) };
  expectSame(
    { auc: auc(chances, outcomes), ...calibration(chances, outcomes) },
    await reference('scoring', rows, { chances }),
    1e-9,
  );
});

referenceTest('small exact tests, and far tails', async () => {
  const normal = normals(generator(5));
  const pairs = [
    [2, 2],
    [3, 8],
    [8, 8],
    [8, 300],
    [9, 9],
    [200, 300],
  ].map((sizes) => sizes.map((length, side) => Array.from({ length }, () => normal() + side)));
  expectSame(
    pairs.map(([a = [], b = []]) => mannWhitney(a, b)),
    await reference('two_samples', [], { pairs }),
  );
  const z = [-3, 0, 0.5, 3.9, 4.1, 9, 30];
  const t: [number, number][] = [
    [0.1, 1],
    [2, 1.3],
    [2.2, 9],
    [40, 9],
    [1.9, 500],
    [12, 500],
    [1, 50_000],
    [2.5, 50_000],
  ];
  const discordant: [number, number][] = [
    [0, 0],
    [0, 1],
    [0, 6],
    [27, 23],
    [5, 5],
    [3, 400],
    [30_000, 30_600],
  ];
  const ours = {
    normal: z.map(normalTail),
    t: t.map((args) => twoSidedT(...args)),
    t95: t.map(([, df]) => t95(df)),
    mcnemar: discordant.map((counts) => mcnemar(...counts)),
  };
  expectSame(ours, await reference('tails', [], { z, t, discordant }), 1e-5);
});
