// The summary.json of a repeated-sampling study, in the layout of Large Language Monkeys.
import { z } from 'zod';
import { counted } from '../../core/wording.js';
import { faultIn } from '../files/fault.js';
import { checked, hasKeys, onlyEntry, optional, wholeNumber } from '../files/fields.js';
import { checkAttemptCount } from './counts.js';
import type { ReadAttempt, ResultFormat } from './format.js';
import { agentFromPath } from './names.js';

const sample = z.object({
  resolved: optional(z.boolean()),
  test_runs: optional(z.array(z.boolean())),
  /** Only our own export writes these. */
  error: optional(z.string()),
  agent: optional(z.string().min(1)),
  mode: optional(z.string()),
  max_iterations: optional(wholeNumber),
  test_budget: optional(wholeNumber),
  thinking_budget: optional(wholeNumber),
});

const group = z.record(z.string(), z.record(z.string().regex(/^\d{1,9}$/), sample.nullable())).default({});
const summary = z.object({ instances_without_flaky_tests: group, instances_with_flaky_tests: group });

export const samples: ResultFormat = {
  detect: ({ entries }) => Object.keys(summary.shape).some((key) => hasKeys(entries[0], key)),
  read(file, options) {
    const entry = onlyEntry(file.path, file.entries);
    const groups = checked(file.path, entry, summary);
    const [steady, flaky] = [groups.instances_without_flaky_tests, groups.instances_with_flaky_tests];
    const twice = Object.keys(flaky).find((id) => Object.hasOwn(steady, id));
    if (twice)
      throw faultIn(
        file.path,
        `${twice} is listed both with and without flaky tests. Keep only one of the entries.`,
      );
    const instances = Object.entries({ ...steady, ...flaky });
    const numbers = [...new Set(instances.flatMap(([, own]) => Object.keys(own)))];
    checkAttemptCount(file.path, numbers.length * instances.length);
    const run = options.agent ?? agentFromPath(file);
    const named = instances.flatMap(([, own]) => Object.values(own)).find((one) => one?.agent);
    let [crashed, outvoted] = [0, 0];
    const attempts = instances.flatMap(([problem_id, own]) =>
      numbers.map((number): ReadAttempt => {
        const { agent, mode, max_iterations, test_budget, thinking_budget } = own[number] ?? named ?? {};
        const who = {
          agent: options.agent ?? agent ?? run,
          run,
          mode,
          max_iterations,
          test_budget,
          thinking_budget,
          problem_id,
          sample: Number(number),
          line: entry.line,
          is_flaky: Object.hasOwn(flaky, problem_id),
        };
        const { resolved = null, test_runs: votes = null, error = null } = own[number] ?? {};
        if (error !== null) return { ...who, solved: null, error };
        const margin = (votes ?? []).reduce((total, passed) => total + (passed ? 1 : -1), 0);
        const solved = margin === 0 ? resolved : margin > 0;
        crashed += Number(solved === null);
        outvoted += Number(resolved !== null && solved !== resolved);
        return {
          ...who,
          solved: solved ?? false,
          stop_reason: solved === null ? 'crashed' : null,
          grade_runs: votes?.length,
          grade_passes: votes?.filter(Boolean).length,
        };
      }),
    );
    const notes = [
      crashed > 0 &&
        `The file has ${counted(crashed, 'sample')} without a verdict. In this format that means a crash, so each counts as unsolved, with the stop_reason "crashed".`,
      outvoted > 0 &&
        `For ${counted(outvoted, 'sample')}, "resolved" differs from the majority of "test_runs". The majority was used.`,
    ].filter((note) => note !== false);
    return { format: 'repeated-sampling summary', attempts, notAttempted: 0, notes };
  },
};
