// The figure `call-graph` on real workspaces.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { withIndex } from '../../src/db/read.js';
import { type DrawOptions, drawFigure, figureNamed } from '../../src/figures/draw.js';
import type { Drawing } from '../../src/figures/figure.js';
import { renderSvg } from '../../src/figures/render.js';
import { evaluate, importResults, type PlotOptions, plot, sql } from '../../src/index.js';
import { Workspace } from '../../src/store/workspace.js';
import { smallCorpus } from '../support/corpus.js';
import { newPath } from '../support/folders.js';
import { SANDBOX } from '../support/sandbox.js';
import { shopSet } from '../support/shop-set.js';
import { fileOf, statsOf } from '../support/studies.js';

const draw = async (workspace: string, options: DrawOptions) =>
  (await withIndex(new Workspace(workspace), (index) =>
    drawFigure(index, figureNamed('call-graph'), options),
  )) as Drawing;

test('before any attempt, it shows the functions and calls of the largest repository', async () => {
  const workspace = await smallCorpus();
  const { graph, caption } = await draw(workspace, { colour: 'churn' });
  const rows = async (query: string) => (await sql({ workspace, query })).rows;
  expect(graph.nodes).toMatchObject(
    await rows(
      "SELECT function_id AS id, cyclomatic AS size, churn AS value FROM functions WHERE repo = 'delta' ORDER BY start_line",
    ),
  );
  expect(
    graph.links.map(({ from, to }) => ({ caller_id: graph.nodes[from].id, callee_id: graph.nodes[to].id })),
  ).toEqual(await rows("SELECT caller_id, callee_id FROM calls WHERE repo = 'delta' ORDER BY ALL"));
  expect(caption).toMatch(/of delta, with 15 functions and 10 calls.*no value \(2 of 15\)/);
});

test.each<[Partial<PlotOptions>, RegExp]>([
  [{ repo: 'nope' }, /no analysed repository named "nope".*"delta", "gamma"/],
  [{ module: 'delt' }, /no functions in "delt".*"delta.py"/],
  [{ problem: 'nope' }, /no problem "nope"/],
  [{ colour: 'solve_rate' }, /no agent has attempted.*breakpoint eval/],
  [{ colour: 'failing_tests' }, /failing_tests is NULL for every function of delta/],
  [{ colour: 'path' }, /a number is needed/],
  [{ metric: '-cyclomatic' }, /cannot be the area of a circle/],
  [{ outcome: 'passed_shown' }, /add --colour solve_rate/],
  [{ where: 'true' }, /Add --colour solve_rate/],
  [{ height: 100 }, /--height of at least 154/],
  [{ figure: 'distributions', repo: 'delta' }, /takes no --repo/],
])('%j is refused', async (options, message) => {
  const given = {
    workspace: await smallCorpus(),
    figure: 'call-graph',
    out: newPath('graph.svg'),
    ...options,
  };
  await expect(plot(given)).rejects.toThrow(message);
});

test('its rates are those of stats without the checks, and no attempt is not a rate of 0', {
  tags: ['slow'],
}, async () => {
  const { workspace, rows, make } = shopSet();
  await make();
  await evaluate({ workspace, set: 'both', agent: 'oracle', gradeRuns: 1, sandbox: SANDBOX });
  expect(await draw(workspace, { colour: 'solve_rate' })).toEqual({
    reason: expect.stringMatching(/oracle and noop do not count/),
  });

  const [discount, total] = (await rows('SELECT DISTINCT problem_id, qualname FROM problems ORDER BY 2')).map(
    ({ problem_id }) => String(problem_id),
  );
  const attempts = (agent: string, problem_id: string, marks: string[]) =>
    marks.map((solved, sample) => ({ agent, problem_id, sample, solved }));
  const results = [
    ...attempts('a', discount, ['1', '1', '0', '1', 'error']),
    ...attempts('b', discount, ['0']),
    ...['a', 'b'].flatMap((agent) => attempts(agent, total, ['0'])),
  ];
  await importResults({ workspace, files: [fileOf(results, 'models.csv')] });
  const options = { colour: 'solve_rate', problem: total.slice(0, 8) };
  const ratesIn = ({ graph }: Drawing) =>
    Object.fromEntries(graph.nodes.map(({ name, value }) => [name, value]));
  const drawing = await draw(workspace, options);
  expect(ratesIn(drawing)).toMatchObject({ discount: 0.375, total: 0, label: null });
  const table = await statsOf(workspace, { where: 'is_imported', by: ['qualname'] });
  expect(table.rows.map(({ rate }) => rate)).toEqual([0.375, 0]);
  expect(ratesIn(await draw(workspace, { ...options, errors: 'fail' })).discount).toBe(0.3);
  const one = await draw(workspace, { ...options, agents: ['a'], rename: { a: 'Ours' }, height: '4in' });
  expect([ratesIn(one).discount, one.spec]).toMatchObject([0.75, { height: 288 }]);
  expect(one.caption).toContain('solve rate of "Ours"');
  expect(drawing.caption).toMatch(
    /of "a", "b".*7 attempts at 2 functions.*corrupts: "total".*1 error left out/,
  );

  const svg = await renderSvg(drawing.spec);
  const fillsOf = (layer: string) =>
    [...(new RegExp(`${layer}_marks".*?</g>`).exec(svg)?.[0] ?? '').matchAll(/ fill="(.*?)"/g)].map(
      ([, fill]) => fill,
    );
  expect(new Set(fillsOf('empty'))).toEqual(new Set(['white']));
  expect(fillsOf('nodes')).toEqual([
    expect.stringMatching(/^rgb/),
    expect.stringMatching(/^rgb\(\d\d, \d\d, \d\d\)/),
  ]);

  for (const format of ['svg', 'png', 'pdf', 'json']) {
    const written = async () =>
      readFileSync(
        (
          await plot({
            workspace,
            figure: 'call-graph',
            columns: 1,
            out: newPath(`graph.${format}`),
            ...options,
          })
        ).path,
      );
    expect((await written()).equals(await written())).toBe(true);
  }
});
