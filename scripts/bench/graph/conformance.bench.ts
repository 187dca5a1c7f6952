// Every function and metric of the corpus against CPython's ast, radon and networkx. Fails on any difference.
// Arguments: the repositories to check. Default: all of data/corpus.toml.
import { join } from 'node:path';
import { groupBy, sum } from '../../../src/core/collections.js';
import { packagePath } from '../../../src/core/package.js';
import { analyze } from '../../../src/index.js';
import { checkNone, describeMachine, printTable } from '../engine/setup.js';
import { centralityDifferences, metricDifferences } from './references.js';
import { addToNewWorkspace, checkOut, storedGraph, toolsPython } from './setup.js';

export async function run(args: string[]): Promise<void> {
  describeMachine();
  const python = await toolsPython();
  const { workspace, repos } = await addToNewWorkspace('corpus', { from: packagePath('data/corpus.toml') });
  const analysis = await analyze({ workspace, repos: args });
  checkNone(analysis.failures);

  const rows: Record<string, string | number>[] = [];
  const differences: string[] = [];
  for (const repo of repos.filter(({ name }) => args.length === 0 || args.includes(name))) {
    const tree = checkOut(workspace, repo);
    const { functions, edges } = await storedGraph(workspace, repo.name);
    const byPath = groupBy(functions, ({ path }) => path);
    const metrics = await metricDifferences(
      python,
      new Map(repo.source_files.map((path) => [join(tree, path), byPath.get(path) ?? []])),
    );
    const centralities = await centralityDifferences(python, functions, edges);
    differences.push(
      ...[...metrics.differences, ...centralities].map((difference) => `${repo.name}: ${difference}`),
    );
    rows.push({
      repo: repo.name,
      files: repo.source_files.length,
      'not Python': metrics.unparsed.length,
      functions: functions.length,
      calls: edges.length,
      'metrics that differ': metrics.differences.length,
      'centralities that differ': centralities.length,
    });
  }
  printTable(rows);
  const total = (column: string): string => `${sum(rows.map((row) => Number(row[column])))} ${column}`;
  console.log(
    `${rows.length} repositories, ${total('files')}, ${total('functions')}, ${total('calls')}: ${differences.length} differences`,
  );
  if (differences.length) throw new Error(differences.slice(0, 20).join('\n'));
}
