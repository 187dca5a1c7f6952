import { execFileSync } from 'node:child_process';
import { DirectedGraph } from 'graphology';
import { beforeAll, expect, test } from 'vitest';
import { add } from '../../src/index.js';
import { cli } from '../support/cli.js';
import { newFolder, newPath } from '../support/folders.js';

const workspace = newPath();

beforeAll(async () => {
  const folder = newFolder({ 'a<&>é.py': 'def f(): g()\ndef g(): pass\ndef alone(): pass\n' });
  await add({ workspace, sources: [folder] });
});

test('graphology reads the JSON, with isolated functions and metrics', async () => {
  const graph = DirectedGraph.from(JSON.parse((await cli(workspace, 'graph', 'project', '--json')).stdout));
  expect(graph.mapNodes((_, { qualname, harmonic }) => [qualname, harmonic])).toEqual([
    ['f', 0.5],
    ['g', 0],
    ['alone', 0],
  ]);
  expect(
    graph.mapEdges((_, { resolution }, _from, _to, caller, callee) => [
      caller.qualname,
      callee.qualname,
      resolution,
    ]),
  ).toEqual([['f', 'g', 'name']]);
});

test('networkx reads the GraphML, with its types', async (context) => {
  const python = process.env.BREAKPOINT_TOOLS_PYTHON;
  if (!python) return context.skip('BREAKPOINT_TOOLS_PYTHON does not name a Python with networkx');
  const out = newPath('graph.graphml');
  expect((await cli(workspace, 'graph', 'project', '--out', out)).stdout).toContain('3 functions and 1 call');
  const script = `import json, sys, networkx
graph = networkx.read_graphml(sys.argv[1])
print(json.dumps([[graph.nodes[caller], data] for caller, _, data in graph.edges(data=True)]))`;
  expect(JSON.parse(execFileSync(python, ['-c', script, out], { encoding: 'utf8' }))).toMatchObject([
    [
      { path: 'a<&>é.py', qualname: 'f', cyclomatic: 1, harmonic: 0.5 },
      { resolution: 'name', is_static: true },
    ],
  ]);
});

test('an unknown repository is bad input', async () => {
  expect(await cli(workspace, 'graph', 'other')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Use one of: project'),
  });
});
