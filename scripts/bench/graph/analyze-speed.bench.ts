// A cold and an unchanged `analyze` of Django, against CPython's own parser and against the peers.
// With the argument `quick` it leaves out the peers, which take minutes.
import { sum } from '../../../src/core/collections.js';
import type { Repo } from '../../../src/schema/subjects.js';
import { describeMachine, printTable } from '../engine/setup.js';
import { askPython } from './references.js';
import { addToNewWorkspace, checkOut, copyOf, DJANGO, median, timeAnalyze, toolsPython } from './setup.js';

const ROUNDS = 5;

export async function run(args: string[]): Promise<void> {
  describeMachine();
  const python = await toolsPython();
  const { workspace, repos } = await addToNewWorkspace('speed', { sources: [DJANGO] });
  const repo = repos[0] as Repo;
  const tree = checkOut(workspace, repo);
  const askPeers = <T>(question: string): Promise<T> =>
    askPython<T>(python, ['peers.py', question], repo.source_files, tree);

  // Taking turns, so that a change in the machine's speed falls on both sides.
  const rounds: Record<'ast s' | 'cold s' | 'cold MB' | 'unchanged s', number>[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const copy = copyOf(workspace);
    const ast = await askPeers<number>('ast');
    const cold = await timeAnalyze(copy);
    const unchanged = await timeAnalyze(copy);
    rounds.push({
      'ast s': ast,
      'cold s': cold.seconds,
      'cold MB': Math.round(cold.megabytes),
      'unchanged s': unchanged.seconds,
    });
  }
  printTable(rounds);
  const [ast, cold, unchanged] = (['ast s', 'cold s', 'unchanged s'] as const).map((column) =>
    median(rounds.map((round) => round[column])),
  ) as [number, number, number];
  console.log(
    `${repo.source_files.length} files. Medians: cold ${cold.toFixed(2)} s, which is ${(cold / ast).toFixed(2)} times ` +
      `ast.parse and ast.walk (${ast.toFixed(2)} s); unchanged ${unchanged.toFixed(2)} s.`,
  );
  if (args.includes('quick')) return;

  const peers = await askPeers<Record<string, number>>('pipeline');
  const total = sum(Object.values(peers));
  printTable([{ ...peers, 'total s': total, 'times slower': total / cold }]);
  console.log('code2flow asserts on calls such as (a or b)(x), so it was made to skip them.');
}
