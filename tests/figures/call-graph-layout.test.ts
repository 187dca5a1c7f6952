// The grouping and the layout of a call graph, on graphs that are made up here.
import { expect, test } from 'vitest';
import { captionOf } from '../../src/figures/call-graph/caption.js';
import { callGraphChart } from '../../src/figures/call-graph/chart.js';
import { layOut } from '../../src/figures/call-graph/layout.js';
import { networkOf } from '../../src/figures/call-graph/network.js';
import { distance, overlap, touches } from '../../src/figures/call-graph/shapes.js';
import { renderSvg } from '../../src/figures/render.js';
import type { CallGraph } from '../../src/study/call-graph/graph.js';

/** Each function calls the next one, and every third also calls one that is far away. */
function graphOf(count: number, pathOf: (at: number) => string, marked: string[] = []): CallGraph {
  const functions = Array.from({ length: count }, (_, at) => ({
    id: `f${at}`,
    path: pathOf(at),
    qualname: `Class${at % 3}.${'long_'.repeat(at % 4)}name_${at}`,
    size: 1 + ((at * at) % 17),
    value: at % 5,
    weight: 1,
    attempts: 0,
  }));
  const calls = functions
    .flatMap((_, at) => [at + 1, ...(at % 3 ? [] : [(7 * at + 5) % count])].map((to) => [at, to]))
    .filter(([from, to]) => to < count && from !== to)
    .map(([from, to]) => ({ caller: `f${from}`, callee: `f${to}`, is_static: true }));
  const problem = marked.length ? { id: 'p', repo: 'repo', functions: marked } : undefined;
  const names = { size: 'cyclomatic', colour: 'cognitive' };
  return { repo: 'repo', module: undefined, functions, calls, problem, ...names, notices: [] };
}

const pairsOf = <T>(items: T[]): T[][] => items.flatMap((a, at) => items.slice(0, at).map((b) => [a, b]));
const hundred = graphOf(100, (at) => `pkg/m${Math.floor(Math.sqrt(at))}.py`, ['f50']);
const tenThousand = graphOf(10_000, (at) => `pkg/p${Math.floor(at / 500)}/m${Math.floor(at / 50)}.py`, [
  'f77',
]);

test.each([
  ['100 functions', 500, hundred, 80],
  ['100 functions', 240, hundred, 4],
  ['10,000 functions', 500, tenThousand, 40],
])('with %s and a width of %i, nothing collides or leaves the picture', (_, width, graph, names) => {
  const { nodes, groups, labels, height } = layOut(networkOf(graph, 30), width);
  expect(
    pairsOf(labels).filter(([a, b]) => overlap({ ...a, width: a.width - 0.1, height: a.height - 0.1 }, b)),
  ).toEqual([]);
  for (const circles of [nodes, groups])
    expect(pairsOf(circles).filter(([a, b]) => distance(a, b) < a.r + b.r)).toEqual([]);
  const plain = labels.filter(({ kind }) => kind !== 'marked');
  expect(plain.filter((label) => nodes.some((node) => touches(label, { ...node, r: node.r - 0.1 })))).toEqual(
    [],
  );
  expect(nodes.filter((node) => distance(node, groups[node.group]) > groups[node.group].r)).toEqual([]);
  const outside = labels.filter(
    (one) =>
      Math.abs(2 * one.x - width) > width - one.width ||
      Math.abs(2 * one.y - height) > height - one.height + 0.1,
  );
  expect(outside).toEqual([]);
  expect(labels.filter(({ kind }) => kind === 'marked')).toHaveLength(1);
  expect(labels.filter(({ kind }) => kind === 'node').length).toBeGreaterThanOrEqual(names * 0.6);
});

test('a module has the sum of its sizes, the mean of its values, and the calls that leave it', () => {
  const { unit, nodes, groups, links } = networkOf(tenThousand, 30);
  expect([unit, nodes.length, groups.length]).toEqual(['module', 200, 20]);
  const own = tenThousand.functions.slice(50, 100);
  const size = own.reduce((total, one) => total + one.size, 0);
  expect(nodes[1]).toMatchObject({
    id: 'pkg/p0/m1.py',
    label: 'm1',
    functions: 50,
    size,
    value: 2,
    isMarked: true,
  });
  const moduleOf = (id: string): number => Math.floor(Number(id.slice(1)) / 50);
  expect(links.reduce((total, { calls }) => total + calls, 0)).toBe(
    tenThousand.calls.filter(({ caller, callee }) => moduleOf(caller) !== moduleOf(callee)).length,
  );
});

test('thousands of modules are grouped by folder, and one huge module keeps its largest and its marked functions', () => {
  const many = networkOf(
    graphOf(3000, (at) => `pkg/p${at % 40}/m${at}.py`),
    30,
  );
  expect([many.unit, many.nodes.length]).toEqual(['folder', 40]);
  const { unit, nodes, groups } = networkOf(
    graphOf(1200, () => 'huge.py', ['f0']),
    30,
  );
  expect([unit, nodes.length, nodes[0].id]).toEqual(['function', 1000, 'f0']);
  expect(groups.map(({ label }) => label)).toEqual(['Class0', 'Class1', 'Class2']);
});

test('the caption says what was grouped, and what was left out', () => {
  const graph = graphOf(1100, (at) => `pkg/m${at % 37}/n${at % 3}.py`, ['f3', 'deleted']);
  const caption = captionOf(graph, layOut(networkOf(graph, 13), 240));
  for (const part of [
    'with 1,100 functions',
    'grouped into 111 modules',
    /Only 200 of the \d+ arrows are drawn/,
    /Names are shown for \d+ of the 111 circles/,
    'corrupts: "Class0.long_long_long_name_3"',
    'does not show 1 function of the problem',
  ])
    expect(caption).toMatch(part);
});

test.each([1, 2, 12])('a graph of %i function(s) always gives the same image', async (count) => {
  const graph = graphOf(count, (at) => `m${at % 2}.py`);
  const drawn = () => renderSvg(callGraphChart(graph, layOut(networkOf(graph, 30), 500)));
  const svg = await drawn();
  expect(svg).not.toMatch(/NaN|undefined|Infinity/);
  expect(await drawn()).toBe(svg);
});
