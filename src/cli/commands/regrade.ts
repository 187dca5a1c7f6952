import { printable } from '../../core/printable.js';
import { counted } from '../../core/wording.js';
import { type RegradeOptions, regrade } from '../../index.js';
import { defineCommand, rowsAsText } from '../command.js';
import { gradeRunsFlag } from '../eval-flags.js';
import { jobsFlag, queueFlags, sandboxFlag } from '../flags.js';

export const regradeCommand = defineCommand<RegradeOptions>({
  usage: 'regrade [runs...]',
  summary: 'Grade stored patches again',
  description: [
    'Run the tests again on the patches that some runs stored. This calls no agent. The output lists ' +
      'the verdicts that changed and the solves that have a new flag.',
    'Use it to look for flaky verdicts, or to update runs that an earlier version of the grader graded.',
  ],
  page: 'reference/evaluation.md',
  args: {
    runs: 'The names of the runs. Default: every run that an earlier version of the grader graded.',
  },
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
          `${counted(flagged.length, 'solve')} got a new flag. See: breakpoint sql flagged-solves\n`,
        brought_forward.length > 0 &&
          printable(`Updated to the current version of the grader: ${brought_forward.join(', ')}.\n`),
      ]
        .filter(Boolean)
        .join('');
    return { data, text, failures: data.failures };
  },
});
