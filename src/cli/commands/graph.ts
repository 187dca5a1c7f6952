import { Option } from 'commander';
import { counted } from '../../core/wording.js';
import type { GraphOptions } from '../../index.js';
import { writeAtomically } from '../../store/atomic.js';
import { prepareOutput } from '../../store/outputs.js';
import { defineCommand } from '../command.js';
import { jobsFlag } from '../flags.js';
import { callGraph } from '../stoppable.js';

export const graphCommand = defineCommand<Omit<GraphOptions, 'repo'> & { out?: string }>({
  usage: 'graph <repo>',
  summary: "Export a repository's call graph",
  description: [
    "Export a repository's call graph as GraphML or as graphology JSON. Each function is a node, with " +
      'its metrics and difficulty. Each call that static analysis found is an edge. The repository is ' +
      'analysed first if necessary.',
  ],
  page: 'reference/exporting.md',
  args: {
    repo: 'The name of the repository.',
  },
  flags: [
    new Option(
      '--format <format>',
      'The output format. Default: `graphology` with --json or for a `.json` file, and otherwise ' +
        '`graphml`.',
    ).choices(['graphml', 'graphology']),
    new Option(
      '--observed',
      'Add the calls that the tests made and static analysis did not find. Run `screen` first. The ' +
        'metrics still come from the static graph.',
    ),
    new Option('--out <file>', 'Write the graph to this file. Default: print it.'),
    jobsFlag(),
  ],
  examples: ['graph toolz --out toolz.graphml', 'graph toolz --observed --out toolz.json'],
  async run([repo = ''], flags) {
    const path = flags.out === undefined ? undefined : prepareOutput(flags.out);
    const wantsJson = path === undefined ? flags.json : /\.json$/i.test(path);
    const format = flags.format ?? (wantsJson ? 'graphology' : 'graphml');
    const { text, nodes, edges } = await callGraph({ ...flags, repo, format });
    if (path === undefined) return { data: undefined, text: () => text };
    writeAtomically(path, text);
    return {
      data: { path, format, nodes, edges },
      text: () => `Wrote ${counted(nodes, 'function')} and ${counted(edges, 'call')} to ${path}\n`,
    };
  },
});
