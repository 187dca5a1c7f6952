// What a user may choose for a figure: agents, names, bins, labels and size.
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { simulate } from '../../scripts/bench/studies/simulated.js';
import { withIndex } from '../../src/db/read.js';
import { captionFile } from '../../src/figures/caption-file.js';
import { matrixChart } from '../../src/figures/charts/matrix.js';
import { plotCommand } from '../../src/figures/command-line.js';
import { type DrawOptions, drawFigure, figureNamed } from '../../src/figures/draw.js';
import type { Drawing } from '../../src/figures/figure.js';
import { FIGURES } from '../../src/figures/figures.js';
import { linesAtTheEnds } from '../../src/figures/nothing-to-show.js';
import { layoutOf } from '../../src/figures/render.js';
import { paperFigure } from '../../src/figures/settings.js';
import { readSettings } from '../../src/figures/settings-file.js';
import { plot } from '../../src/index.js';
import { isReason } from '../../src/stats/reason.js';
import { Workspace } from '../../src/store/workspace.js';
import { AgentList } from '../../src/study/agent-list.js';
import { openResults } from '../../src/study/open-study.js';
import { newPath } from '../support/folders.js';
import { fileOf, outcomes, statsOf, workspaceOf } from '../support/studies.js';

const size = (at: number) => ({ code_line_count: at + 1 });
// The agent b has three samples of each problem, and the others have one.
const shared = workspaceOf([
  ...outcomes('a', '111111010100', (at) => ({ ...size(at), sample: 0 })),
  ...[0, 1, 2].flatMap((sample) => outcomes('b', '101000100000', (at) => ({ ...size(at), sample }))),
  ...outcomes('c, tuned', '000100000000', (at) => ({ ...size(at), sample: 0 })),
]);

const draw = async (name: string, options: DrawOptions) =>
  (await withIndex(new Workspace(await shared), (index) =>
    drawFigure(index, figureNamed(name), options),
  )) as Drawing;
const rowsIn = ({ spec }: Drawing) => (spec as { data: { values: Record<string, unknown>[] } }).data.values;

test('chosen agents keep their rates, in a figure and in its table, and the caption counts them', async () => {
  const options = { agents: ['c, tuned', 'a'], rename: { a: 'Ours' } };
  const drawing = await draw('agents', { ...options, width: '8cm', height: '1.5in' });
  const wanted = [
    ['c, tuned', 1 / 12],
    ['Ours', 8 / 12],
  ];
  expect(rowsIn(drawing).map(({ name, value }) => [name, value])).toEqual(wanted);
  expect(drawing.caption).toContain('Only 2 of the 3 agents are included: "c, tuned", "Ours".');
  expect(await layoutOf(drawing.spec)).toMatchObject({ width: 226, height: 108, fault: undefined });
  const { rows } = await statsOf(await shared, { ...options, by: ['solver'] });
  expect(rows.map(({ solver, rate }) => [solver, rate])).toEqual(wanted);
});

test.each<[DrawOptions, RegExp]>([
  [{ rename: { a: 'b' } }, /would show both "a" and "b" as "b"/],
  [{ rename: { d: 'D' } }, /--rename: There is no run or agent named "d"/],
  [{ agents: ['a,d'] }, /--agents: There is no run or agent named "d"/],
])('%j is refused', { tags: ['slow'] }, (options, message) =>
  expect(draw('agents', options)).rejects.toThrow(message),
);

test('a pooled curve gives each agent the same weight, whatever its number of samples', async () => {
  const drawing = await draw('metric', { agents: ['a,b'], edges: [7], pooledCurve: true, xLabel: 'Size' });
  const pooled = rowsIn(drawing).filter(({ label }) => label === 'All agents together');
  const points = pooled.filter(({ part }) => part === 'point');
  expect(points.map(({ x, rate }) => [x, rate])).toEqual([
    [3, 8 / 12],
    [9, 3 / 12],
  ]);
  // A logistic fit to the two agents' 24 outcomes, computed separately with Newton's method.
  const curve = pooled.filter(({ part }) => part === 'curve');
  expect(curve[0]?.rate).toBeCloseTo(0.85891, 4);
  expect(curve.at(-1)?.rate).toBeCloseTo(0.09391, 4);
  expect(drawing.spec).toMatchObject({ encoding: { x: { axis: { title: 'Size' } } } });
});

test('a caption names the agents that a figure lacks', async () => {
  const { caption, nothingToShow } = await draw('pass-at-k', { rename: { a: 'Ours' } });
  expect(caption).toContain('Not shown, for lack of repeated samples: "Ours", "c, tuned".');
  expect(nothingToShow).toBe('more samples solve no more problems');
});

test('plot draws a curve through one success with a notice, and keeps a caption that was edited', {
  tags: ['slow'],
}, async () => {
  const options = {
    workspace: await shared,
    figure: 'metric',
    agents: ['c, tuned'],
    out: newPath('one.json'),
  };
  const { caption, caption_path, notices } = await plot(options);
  expect(notices.at(-1)?.message).toContain('nothing to show: no agent solved more than 1 problem');
  expect(caption_path).toBe(`${options.out}.caption.txt`);
  expect(readFileSync(caption_path, 'utf8')).toBe(`${caption}\n`);
  writeFileSync(caption_path, 'Mine.');
  expect((await plot(options)).caption_path).not.toBe(caption_path);
  expect(readFileSync(caption_path, 'utf8')).toBe('Mine.');
});

test('lines say nothing only if each is level at 0% or 100%', () => {
  const line = (series: string, ...rates: number[]) => rates.map((rate) => ({ series, rate }));
  expect(linesAtTheEnds(line('a', 1, 1))).toBe('every rate is 100%');
  expect(linesAtTheEnds([...line('a', 1, 1), ...line('b', 0, 0)])).toMatch(/every line is level/);
  expect(linesAtTheEnds(line('a', 1, 0))).toBeUndefined();
});

test('a new name keeps the settings, and does not spread to an agent with a similar name', () => {
  const solver = (agent: string, settings = '') => ({
    agent,
    solver: agent + settings,
    runs: [`run of ${agent}`],
  });
  const all = [solver('m', ' (4 calls)'), solver('m', ' (8 calls)'), solver('m (new)'), solver('m2')];
  const list = new AgentList(
    all,
    new Map([
      ['m', 'M'],
      ['m (8 calls)', 'Long'],
    ]),
  );
  expect(['m (4 calls) on x', 'm (8 calls), remove', 'm', 'm (new)', 'm2'].map(list.nameOf)).toEqual([
    'M (4 calls) on x',
    'Long, remove',
    'M',
    'm (new)',
    'm2',
  ]);
  expect(list.keyFor('"m (8 calls)" has 3 errors, and "m2" has 1.')).toBe(
    '"m (8 calls)" is shown as "Long".',
  );
});

test('a command quotes its options for the shell', () =>
  expect(
    plotCommand('contrast', {
      runs: ['-a', 'b'],
      where: "repo = 'x'",
      pooled: false,
      rename: { 'k=1': 'K' },
      workspace: '/w',
    }),
  ).toBe(String.raw`breakpoint plot contrast --where 'repo = '\''x'\''' --rename 'k\=1=K' -- -a b`));

test('a caption file has no advice for the author', () =>
  expect(captionFile('a.tex', '5% left out. Run "breakpoint regrade" to grade them. n = 3.', 'fig:a')).toBe(
    '\\caption{5\\% left out. n = 3.}\n\\label{fig:a}\n',
  ));

const figureIn = (toml: string, name = 'metric') =>
  paperFigure(readSettings(fileOf(toml, 'paper.toml')), name);

test('a section wins over the shared settings, which go only to the figures that take them', () => {
  const toml = `width = "8cm"\nbins = 4\nagents = ["a"]\nrename = { a = "A" }
    [figures.size]\nfigure = "metric"\nmetric = "x"\nedges = [5]\ncolumns = 2\nagents = []\nrename = { b = "B" }`;
  expect(figureIn(toml, 'size').options).toEqual({
    metric: 'x',
    edges: [5],
    columns: 2,
    rename: { a: 'A', b: 'B' },
  });
  expect(figureIn(toml, 'design').options).toEqual({ width: '8cm' });
});

test.each([
  ['colums = 1', /paper.toml has no setting "colums". Use these: .*columns/],
  ['x_label = "Size"', /belongs to one figure/],
  ['bins = "4"', /bins must be a number without quotation marks, not "4"/],
  ['[rename]\ngpt-4.1 = "GPT"', /full stop needs quotation marks/],
  ['[rename]\ncolumns = 1', /move it above the first \[heading\]/],
  ['[[figures]]\nbins = 3', /its own section/],
  ['[figures.metric]\nx_label = "Size"', /\[figures.metric\]: say which metric/],
  ['[figures.metric]\nfigure = "cost"\nbins = 3', /\[figures.metric\]: The figure cost takes no --bins/],
  ['[figures.metric]\nfigure = "costs"', /There is no figure "costs".*add figure =/],
  ['[figures."../x"]', /becomes a file's name/],
])('the settings %j are refused', (toml, message) => expect(() => figureIn(toml)).toThrow(message));

test('a grid of 134 rows fits a column', async () => {
  const rows = Array.from({ length: 134 }, (_, at) => `provider:a-rather-long-model-name-${at}`);
  const cells = rows.map((row) => ({ row, column: 'search', value: 1, text: '1.0', detail: ['±0.1'] }));
  const colour = { domain: [0, 1] as [number, number], title: 'Calls', format: 'd' };
  const spec = matrixChart({ width: 240 }, { cells, rows, columns: ['search'], colour, note: '' });
  const { height, fault } = await layoutOf(spec);
  expect([height < 430, fault]).toEqual([true, undefined]);
  expect(spec.description).toMatch(/only their colour. All 134 rows are drawn/);
});

test('every figure is legible in one column with 2, 20 and 134 agents', { tags: ['slow'] }, async () => {
  const names = Array.from({ length: 134 }, (_, at) => `2025${at}_scaffold_a-rather-long-model-name-${at}`);
  const workspace = await workspaceOf([...simulate({ agents: names, problems: 40, repos: 6, samples: 2 })]);
  await withIndex(new Workspace(workspace), async (index) => {
    const results = await openResults(index);
    for (const count of [2, 20, 134]) {
      for (const figure of FIGURES.filter((one) => 'draw' in one)) {
        const options = { columns: 1, agents: names.slice(0, count) };
        const drawing = await drawFigure(index, figure, options, async () => results);
        if (isReason(drawing)) {
          expect(['budget', 'recall', 'failures', 'tools']).toContain(figure.name);
          continue;
        }
        const { width, height, fault } = await layoutOf(drawing.spec);
        expect({ fits: width <= 240 && height <= 440, fault }, `${figure.name}, ${count}`).toEqual({
          fits: true,
        });
      }
    }
  });
});
