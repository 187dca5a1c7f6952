import { printable } from '../../core/printable.js';
import { counted } from '../../core/wording.js';
import { type RegradeOptions, regrade } from '../../index.js';
import { defineCommand, rowsAsText } from '../command.js';
import { gradeRunsFlag } from '../eval-flags.js';
import { jobsFlag, queueFlags, sandboxFlag } from '../flags.js';

export const regradeCommand = defineCommand<RegradeOptions>({
  usage: 'regrade [runs...]',
  summary: "run the tests again on some runs' stored patches, with no model call",
  flags: [gradeRunsFlag(), sandboxFlag(), jobsFlag(), ...queueFlags()],
  examples: ['regrade', 'regrade first', 'regrade first second --grade-runs 11'],
  async run(runs, flags) {
    const data = await regrade({ ...flags, runs });
    const { patches, changed, flagged, brought_forward } = data;
    const text = async (): Promise<string> =>
      [
        await rowsAsText([...changed, ...flagged]),
        `Graded ${counted(patches, 'patch', 'patches')} again, and ${counted(changed.length, 'verdict')} changed.\n`,
        flagged.length > 0 &&
          `A flag is new on ${counted(flagged.length, 'solve')}. See: breakpoint sql flagged-solves\n`,
        brought_forward.length > 0 &&
          printable(`Brought forward to today's grader: ${brought_forward.join(', ')}.\n`),
      ]
        .filter(Boolean)
        .join('');
    return { data, text, failures: data.failures };
  },
});
