import { analyze } from '../../index.js';
import { defineCommand, rowsAsText } from '../command.js';
import { jobsFlag, queueFlags } from '../flags.js';

export const analyzeCommand = defineCommand({
  usage: 'analyze [repo...]',
  summary: 'measure every function and build the call graph, without running any code',
  flags: [jobsFlag(), ...queueFlags()],
  examples: ['analyze', 'analyze toolz'],
  async run(repos, flags) {
    const data = await analyze({ ...flags, repos });
    return { data, text: () => rowsAsText(data.repos), failures: data.failures };
  },
});
