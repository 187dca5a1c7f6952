// One repository of up to 100,000 functions, made of renamed copies of Django.
// Arguments: the numbers of copies to try. Default: 1, 3 and 11.

import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { seededOrder } from '../../../src/core/random.js';
import { measureGraph } from '../../../src/difficulty/features/families.js';
import type { Repo } from '../../../src/schema/subjects.js';
import type { Edge } from '../../../src/stats/graph/adjacency.js';
import { describeMachine, printTable } from '../engine/setup.js';
import {
  addToNewWorkspace,
  benchPath,
  checkOut,
  DJANGO,
  emptied,
  storedGraph,
  timeAnalyze,
} from './setup.js';

function writeCopies(tree: string, paths: readonly string[], copies: number): string {
  const folder = emptied(benchPath('copies'));
  for (const path of paths) {
    const text = readFileSync(join(tree, path), 'utf8');
    for (let copy = 0; copy < copies; copy++) {
      const renamed = (old: string): string => old.replace(/\bdjango\b/g, `django${copy}`);
      const target = join(folder, renamed(path));
      mkdirSync(dirname(target), { recursive: true });
      // No two copies may be equal, or one extraction would serve them all.
      writeFileSync(target, `${renamed(text)}\n# ${copy}\n`);
    }
  }
  return folder;
}

async function timeCentralities(
  nodeCount: number,
  edges: readonly Edge[],
): Promise<{ seconds: number; sampled: boolean }> {
  const start = performance.now();
  const [first] = await measureGraph({ size: nodeCount, edges, threads: availableParallelism() });
  return { seconds: (performance.now() - start) / 1000, sampled: first?.betweenness_sampled ?? false };
}

/** The copies hardly call each other, which makes all-pairs passes easy. This ties them into one graph. */
function tiedTogether(edges: readonly Edge[]): Edge[] {
  const drawn = seededOrder(edges, 0, String).slice(0, edges.length / 100);
  return [
    ...edges,
    ...drawn.map(([caller], index): Edge => [caller, drawn[(index + 1) % drawn.length]?.[1] ?? caller]),
  ];
}

export async function run(args: string[]): Promise<void> {
  describeMachine();
  const original = await addToNewWorkspace('speed', { sources: [DJANGO] });
  const repo = original.repos[0] as Repo;
  const tree = checkOut(original.workspace, repo);
  const rows = [];
  for (const copies of args.length ? args.map(Number) : [1, 3, 11]) {
    const { workspace } = await addToNewWorkspace('scale', {
      sources: [writeCopies(tree, repo.source_files, copies)],
    });
    const whole = await timeAnalyze(workspace);
    const { functions, edges } = await storedGraph(workspace, 'copies');
    const allPairs = await timeCentralities(functions.length, edges);
    rows.push({
      functions: functions.length,
      calls: edges.length,
      'analyze s': whole.seconds,
      'peak MB': Math.round(whole.megabytes),
      'centralities s': allPairs.seconds,
      'the rest, ms per function': ((whole.seconds - allPairs.seconds) * 1000) / functions.length,
      sampled: allPairs.sampled,
      'centralities s, copies tied': (await timeCentralities(functions.length, tiedTogether(edges))).seconds,
    });
  }
  printTable(rows);
}
