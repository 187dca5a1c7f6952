import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { simulate } from '../../scripts/bench/studies/simulated.js';
import { packagePath } from '../../src/core/package.js';
import { withIndex } from '../../src/db/read.js';
import { type DrawOptions, drawFigure, figureNamed } from '../../src/figures/draw.js';
import type { Drawing } from '../../src/figures/figure.js';
import { FIGURES } from '../../src/figures/figures.js';
import { layoutOf, renderSvg } from '../../src/figures/render.js';
import { labelsFor } from '../../src/figures/text.js';
import { type PlotOptions, plot, report } from '../../src/index.js';
import { Workspace } from '../../src/store/workspace.js';
import { newPath } from '../support/folders.js';
import { fileOf, outcomes, statsOf, workspaceOf } from '../support/studies.js';

const simulated = (count: number, problems: number): Promise<string> => {
  const agents = Array.from({ length: count }, (_, at) => `provider:a-rather-long-model-name-${at}`);
  return workspaceOf([...simulate({ agents, problems, repos: 6, samples: 2, budgets: [2, 4] })]);
};
const [two, twenty] = [simulated(2, 120), simulated(20, 60)];

const draw = async (workspace: string, name: string, options: DrawOptions = {}) =>
  (await withIndex(new Workspace(workspace), (index) =>
    drawFigure(index, figureNamed(name), options),
  )) as Drawing;
const rowsIn = ({ spec }: Drawing) => (spec as { data: { values: Record<string, unknown>[] } }).data.values;

// Imported attempts have no tool calls and no failure_kind. Other tests draw those figures from real ones.
// tests/study/description.test.ts draws the figures that need functions.
// tests/pipeline/revert.test.ts draws recall, which needs our own grades and a history.
const ELSEWHERE = ['recall', 'tools', 'failures', 'design', 'distributions', 'metric-correlations'];
describe.each(FIGURES.map(({ name }) => name).filter((name) => !ELSEWHERE.includes(name)))('%s', (name) => {
  test.each([
    [2, 1, 240, two],
    [20, 2, 500, twenty],
  ])(
    'with %i agents fits %i column(s), and its caption gives its n',
    async (_agents, columns, width, workspace) => {
      const { spec, caption } = await draw(await workspace, name, { columns });
      const { svg, fault, ...size } = await layoutOf(spec);
      expect(Math.abs(size.width - width + 6)).toBeLessThanOrEqual(6);
      expect(fault).toBeUndefined();
      expect(caption).toMatch(/n = \d|n counts/);
      expect(svg).not.toMatch(/Wilson|intervals/);
      expect(svg).not.toMatch(/NaN|undefined|Infinity|>null/);
    },
  );

  test('is documented', () =>
    expect(readFileSync(packagePath('docs/reference/figures.md'), 'utf8')).toMatch(
      new RegExp(`\\| \`${name}[ \`]`),
    ));
});

test('a figure holds the numbers of stats, under its filter', async () => {
  const [workspace, where] = [await two, 'code_line_count > 8'];
  const table = (await statsOf(workspace, { where, by: ['solver'] })).rows;
  for (const dot of rowsIn(await draw(workspace, 'agents', { where })))
    expect(table.find(({ solver }) => solver === dot.name)).toMatchObject({
      rate: dot.value,
      low: dot.low,
      clustered_high: dot.outer_high,
    });
  expect(rowsIn(await draw(workspace, 'budget', { where })).map(({ rate }) => rate)).toEqual(
    table.map(({ rate }) => rate),
  );
});

test('an agent keeps its colour under a filter, and a few agents all differ', async () => {
  const colours = async (workspace: string, where: string) =>
    new Map(rowsIn(await draw(workspace, 'agents', { where })).map(({ name, colour }) => [name, colour]));
  const [all, some] = [await colours(await twenty, 'true'), await colours(await twenty, "agent LIKE '%7'")];
  expect([...some]).toEqual([...all].filter(([name]) => some.has(name)));
  const seven = await workspaceOf([...'abcdefg'].flatMap((agent) => outcomes(agent, '10')));
  expect(new Set((await colours(seven, 'true')).values()).size).toBe(7);
});

test('a budget curve uses only the problems that were tried at every budget', async () => {
  const at = (test_budget: number, marks: string) => outcomes('a', marks, () => ({ test_budget }));
  const rows = rowsIn(await draw(await workspaceOf([...at(1, '10'), ...at(2, '11000')]), 'budget'));
  expect(rows.map(({ x, rate, problems }) => [x, rate, problems])).toEqual([
    [1, 0.5, 2],
    [2, 1, 2],
  ]);
});

test.each(['true', 'false', 'code_line_count < 12'])(
  'a report where success is %s draws what it can',
  { tags: ['slow'] },
  async (outcome) => {
    const { path, figures } = await report({
      workspace: await two,
      outcome,
      where: "repo = 'repo-0' AND agent LIKE '%1'",
    });
    expect(readFileSync(path, 'utf8')).not.toMatch(/NaN|undefined|Infinity/);
    expect(figures.find(({ figure }) => figure === 'coefficients')?.reason).toMatch(
      /everything or nothing|separation/,
    );
  },
);

test('long-tailed counts that include 0 get a logarithmic axis that starts there', async () => {
  const drawing = await draw(await two, 'metric', { metric: 'code_line_count * code_line_count // 50' });
  expect(drawing.spec).toMatchObject({ encoding: { x: { scale: { type: 'symlog' } } } });
  expect(Math.min(...rowsIn(drawing).map(({ x }) => x as number))).toBe(0);
  const svg = await renderSvg(drawing.spec);
  expect(svg).not.toMatch(/NaN/);
  expect(svg).toContain('log(1\u00a0+\u00a0x) scale');
});

test('one figure in each format', async () => {
  const written = async (extension: string) =>
    readFileSync(
      (
        await plot({
          workspace: await two,
          figure: 'contrast',
          columns: 1,
          out: newPath(`figure.${extension}`),
        })
      ).path,
    );
  expect((await written('svg')).toString()).toMatch(/^<svg[^>]* width="240pt"/);
  const png = await written('png');
  expect(png.readUInt32BE(16)).toBe(1000);
  // 300 dots per inch are 11,811 dots per metre.
  expect(png.subarray(37, 50).toString('hex')).toBe(
    `${Buffer.from('pHYs').toString('hex')}00002e2300002e2301`,
  );
  const pdf = (await written('pdf')).toString('latin1');
  expect(pdf).toMatch(/^%PDF[\s\S]*\/MediaBox \[0 0 240 [\s\S]*DejaVuSans/);
  expect(pdf).not.toMatch(/\/Subtype \/Image|Helvetica/);
  expect(await renderSvg(JSON.parse((await written('json')).toString()))).toContain('All problems');
});

const BARS = { mark: 'bar', encoding: { y: { field: 'repo' }, x: { field: 'n', type: 'quantitative' } } };
const custom = (spec: object | string): Partial<PlotOptions> => ({
  figure: 'custom',
  sql: 'SELECT repo, count(*) AS n FROM results GROUP BY 1',
  spec: fileOf(typeof spec === 'string' ? spec : `\ufeff${JSON.stringify(spec)}`, 'spec.json'),
});

test("a user's own query and spec get the theme and the size", async () => {
  const svg = readFileSync((await plot({ workspace: await two, figure: '', ...custom(BARS) })).path, 'utf8');
  expect(svg).toMatch(/width="500pt"[\s\S]*DejaVu Sans[\s\S]*repo-5/);
  expect(svg.match(/fill="#0072b2"/g)).toHaveLength(6);
});

test.each<[Partial<PlotOptions>, RegExp]>([
  [{ figure: 'pie' }, /no figure "pie". Use one of: agents/],
  [{ figure: 'tools' }, /cannot be drawn: no attempt made a tool call/],
  [{ figure: 'metric', metric: 'pagerank' }, /pagerank is NULL/],
  [{ figure: 'cost', metric: 'harmonic' }, /takes no --metric/],
  [{ out: 'figure.jpg' }, /extension cannot be "jpg"/],
  [{ columns: 3 }, /--columns/],
  [{ width: '3 feet' }, /--width cannot be "3 feet"/],
  [{ bins: 4 }, /The figure agents takes no --bins/],
  [{ figure: 'composition', agents: ['a'] }, /shows no rate, so it takes no --agents/],
  [custom('{'), /is not JSON/],
  [custom({ ...BARS, mark: 'pie' }), /Correct the spec/],
  [
    custom({ mark: 'bar', encoding: { y: { field: 'rep' } } }),
    /field "rep", but the query returns only these columns: repo, n/,
  ],
  [custom({ layer: [{ ...BARS, data: { url: 'other.json' } }] }), /cannot load files or URLs/],
])('%j is refused', async (options, message) => {
  await expect(plot({ workspace: await two, figure: 'agents', ...options })).rejects.toThrow(message);
});

test('long names that differ only in the middle keep different labels', () => {
  const names = ['a', 'b'].map((middle) => `${'x'.repeat(90)}${middle}${'y'.repeat(90)}`);
  expect(new Set(labelsFor(names, 80).values()).size).toBe(2);
});
