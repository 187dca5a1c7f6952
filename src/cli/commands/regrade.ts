import { counted } from '../../core/wording.js';
import { type RegradeOptions, regrade } from '../../index.js';
import { defineCommand, rowsAsText } from '../command.js';
import { gradeRunsFlag } from '../eval-flags.js';
import { jobsFlag, queueFlags, sandboxFlag } from '../flags.js';

export const regradeCommand = defineCommand<RegradeOptions>({
  usage: 'regrade <runs...>',
  summary: "run the tests again on some runs' stored patches, with no model call",
  flags: [gradeRunsFlag(), sandboxFlag(), jobsFlag(), ...queueFlags()],
  examples: ['regrade first', 'regrade first second --grade-runs 11'],
  async run(runs, flags) {
    const data = await regrade({ ...flags, runs });
    const text = async (): Promise<string> =>
      `${await rowsAsText(data.changed)}Graded ${counted(data.patches, 'patch', 'patches')} again, and ${counted(data.changed.length, 'verdict')} changed.\n`;
    return { data, text, failures: data.failures };
  },
});
