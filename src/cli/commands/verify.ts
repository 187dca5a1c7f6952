import { groupBy } from '../../core/collections.js';
import { printable } from '../../core/printable.js';
import { counted } from '../../core/wording.js';
import { type VerifyOptions, type VerifyResult, verify } from '../../index.js';
import { defineCommand } from '../command.js';
import { jobsFlag, sandboxFlag } from '../flags.js';

function describe({ set, problems, held, broken, notices = [] }: VerifyResult): string {
  const causes = [...groupBy(broken, ({ repo, reason, detail }) => `${repo}, ${reason}: ${detail}`)].flatMap(
    ([cause, own]) => [cause, ...own.map(({ problem_id, qualname }) => `  ${problem_id}  ${qualname}`)],
  );
  const summary = `${set}: ${held.toLocaleString('en-US')} of ${counted(problems, 'problem')} ${held === 1 ? 'holds' : 'hold'}.`;
  return printable([...causes, summary, ...notices.map(({ message }) => message), ''].join('\n'));
}

export const verifyCommand = defineCommand<VerifyOptions>({
  usage: 'verify <set>',
  summary: "Check that a set's problems still hold",
  description: [
    'Run the whole test suite twice for each problem: with the original code put back, as `oracle` does, ' +
      'and with no repair, as `noop` does. A problem holds if the first run passes and the second fails. ' +
      'No stored attempt or grade is used.',
    'The output lists each problem that does not hold, with the reason. The exit code is then 1.',
  ],
  page: 'reference/bundles.md',
  args: { set: 'The name of the set, or the name that was given to `select --split`.' },
  flags: [sandboxFlag(), jobsFlag()],
  examples: ['verify big'],
  async run([set = ''], flags) {
    const data = await verify({ ...flags, set });
    const { length } = data.broken;
    const problem =
      length > 0 ? `${counted(length, 'problem')} no longer ${length === 1 ? 'holds' : 'hold'}.` : undefined;
    return { data, text: () => describe(data), problem };
  },
});
