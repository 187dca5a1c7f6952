import { Option } from 'commander';
import { analyze } from '../../index.js';
import { defineCommand, rowsAsText } from '../command.js';
import { jobsFlag, queueFlags } from '../flags.js';

export const analyzeCommand = defineCommand({
  usage: 'analyze [repo...]',
  summary: 'Measure functions and build call graphs',
  description: [
    "Compute the metrics and the difficulty of every function, and build each repository's call graph. " +
      "This runs none of the repository's code. The results are in the views `functions` and `calls`.",
  ],
  page: 'reference/repositories.md',
  args: {
    repo: 'The name of a repository. Default: all repositories.',
  },
  flags: [
    new Option(
      '--history',
      "Also fill `changed_on`, the day of each function's last real change, from git or from the package's earlier releases.",
    ),
    jobsFlag(),
    ...queueFlags(),
  ],
  examples: ['analyze', 'analyze toolz', 'analyze --history'],
  async run(repos, flags) {
    const data = await analyze({ ...flags, repos });
    return { data, text: () => rowsAsText(data.repos), failures: data.failures };
  },
});
