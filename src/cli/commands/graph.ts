import { Option } from 'commander';
import { counted } from '../../core/wording.js';
import { callGraph, type GraphOptions } from '../../index.js';
import { writeAtomically } from '../../store/atomic.js';
import { prepareOutput } from '../../store/outputs.js';
import { defineCommand } from '../command.js';
import { jobsFlag } from '../flags.js';

export const graphCommand = defineCommand<Omit<GraphOptions, 'repo'> & { out?: string }>({
  usage: 'graph <repo>',
  summary: "export a repository's call graph, with every metric, as GraphML or graphology JSON",
  flags: [
    new Option('--format <format>', '(default: graphology for --json or a .json file, else graphml)').choices(
      ['graphml', 'graphology'],
    ),
    new Option('--observed', 'add the calls that only the tests have shown, after screen'),
    new Option('--out <file>', 'write the graph to a file'),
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
