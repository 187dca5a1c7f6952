// The static call graph against the calls that real test suites make, beside code2flow's.
// Arguments: the packages to measure. Default: all.
import { groupBy, sum } from '../../../src/core/collections.js';
import { analyze } from '../../../src/index.js';
import { checkNone, describeMachine, printTable } from '../engine/setup.js';
import { askPython } from './references.js';
import { addToNewWorkspace, checkOut, type StoredGraph, storedGraph, toolsPython } from './setup.js';
import { SUITES, type Suite, type Trace, traceSuite } from './suites.js';

interface StaticEdge {
  caller: string;
  callee: string;
  resolution: string;
}

interface Result {
  repo: string;
  suite: Suite;
  trace: Trace;
  ours: StaticEdge[];
  peer: StaticEdge[];
}

const keyOf = ({ caller, callee }: Pick<StaticEdge, 'caller' | 'callee'>): string => `${caller} ${callee}`;
const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;

/** Folds a nested caller into its outermost def, and drops nested callees and self-calls, as the trace does. */
function folded({ functions }: StoredGraph, edges: StaticEdge[]): StaticEdge[] {
  const outermost = new Map<string, string>();
  let outer = functions[0];
  for (const row of functions) {
    if (outer?.path !== row.path || outer.end_line < row.start_line) outer = row;
    outermost.set(`${row.path}:${row.start_line}`, `${outer.path}:${outer.start_line}`);
  }
  return edges.flatMap((edge) => {
    const caller = outermost.get(edge.caller);
    return caller && caller !== edge.callee && outermost.get(edge.callee) === edge.callee
      ? { ...edge, caller }
      : [];
  });
}

/** The distinct edges whose callers ran, and how many of those were observed. */
function count(trace: Trace, edges: StaticEdge[]): { testable: number; observed: number } {
  const ran = new Set(trace.ran);
  const testable = new Set(edges.filter(({ caller }) => ran.has(caller)).map(keyOf));
  const observed = trace.edges.filter(([caller, callee]) => testable.has(keyOf({ caller, callee })));
  return { testable: testable.size, observed: observed.length };
}

/** Recall and confirmed, each as the mean over packages. */
function means(results: Result[], edgesOf: (result: Result) => StaticEdge[]): string {
  const counts = results.map((result) => ({
    ...count(result.trace, edgesOf(result)),
    all: result.trace.edges.length,
  }));
  const mean = (shares: number[]): string => percent(sum(shares) / shares.length);
  const confirmed = counts
    .filter(({ testable }) => testable > 0)
    .map(({ observed, testable }) => observed / testable);
  return `${mean(counts.map(({ observed, all }) => observed / all))} / ${mean(confirmed)}`;
}

function rowFor(label: string, results: Result[]): object {
  return {
    package: label,
    'tests passed': sum(results.map(({ trace }) => trace.passed)),
    'observed edges': sum(results.map(({ trace }) => trace.edges.length)),
    'recall / confirmed': means(results, ({ ours }) => ours),
    'without guesses': means(results, ({ ours }) => ours.filter(({ resolution }) => resolution !== 'guess')),
    code2flow: means(results, ({ peer }) => peer),
  };
}

function printByResolution(results: Result[]): void {
  const counts = results.flatMap(({ trace, ours }) =>
    [...groupBy(ours, ({ resolution }) => resolution)].map(([resolution, edges]) => ({
      resolution,
      ...count(trace, edges),
    })),
  );
  const rows = [...groupBy(counts, ({ resolution }) => resolution)].map(([resolution, parts]) => {
    const edges = sum(parts.map(({ testable }) => testable));
    return { resolution, edges, confirmed: percent(sum(parts.map(({ observed }) => observed)) / edges) };
  });
  printTable(rows.sort((a, b) => b.edges - a.edges));
}

export async function run(args: string[]): Promise<void> {
  const names = args.length ? args : Object.keys(SUITES);
  const unknown = names.find((name) => !SUITES[name]);
  if (unknown)
    throw new Error(`There is no suite "${unknown}". Use some of: ${Object.keys(SUITES).join(', ')}.`);
  describeMachine();
  const python = await toolsPython();
  const sources = names.map((name) => `pypi:${name}==${SUITES[name]?.version}`);
  const { workspace, repos } = await addToNewWorkspace('accuracy', { sources });
  checkNone((await analyze({ workspace })).failures);

  const results: Result[] = [];
  for (const repo of repos) {
    const suite = SUITES[repo.name] as Suite;
    const tree = checkOut(workspace, repo);
    const trace = await traceSuite(repo.name, suite, tree, repo.source_files);
    if (trace.edges.length === 0) throw new Error(`The suite of ${repo.name} made no calls.`);
    const graph = await storedGraph(workspace, repo.name);
    const nameOf = (node: number): string =>
      `${graph.functions[node]?.path}:${graph.functions[node]?.start_line}`;
    const ours = graph.edges.map(([caller, callee], index) => ({
      caller: nameOf(caller),
      callee: nameOf(callee),
      resolution: graph.resolutions[index] ?? '',
    }));
    const pairs = await askPython<Trace['edges']>(python, ['peers.py', 'edges'], repo.source_files, tree);
    const peer = pairs.map(([caller, callee]) => ({ caller, callee, resolution: '' }));
    results.push({ repo: repo.name, suite, trace, ours: folded(graph, ours), peer: folded(graph, peer) });
  }

  for (const [label, group] of groupBy(results, ({ suite }) => (suite.heldOut ? 'held out' : 'tuned on'))) {
    printTable([...group.map((result) => rowFor(result.repo, [result])), rowFor(`mean, ${label}`, group)]);
  }
  printTable([rowFor('mean, all', results)]);
  printByResolution(results);
}
