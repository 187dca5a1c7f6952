import { Option } from 'commander';
import { type ScreenOptions, type ScreenResult, screen } from '../../index.js';
import { defineCommand, rowsAsText } from '../command.js';
import { jobsFlag, paramFlag, queueFlags, sandboxFlag } from '../flags.js';

function summarize({ repo, tests, functions, detected, outcomes }: ScreenResult['repos'][number]): object {
  const { not_covered = 0, timeout = 0, crashed = 0 } = outcomes;
  return { repo, tests, functions, detected, not_covered, timeout, crashed };
}

export const screenCommand = defineCommand<ScreenOptions & { param?: Record<string, string> }>({
  usage: 'screen [repo...]',
  summary: 'find which tests run each function, and which fail without its body',
  flags: [
    new Option('--sql <query>', 'only the functions whose function_id this query returns'),
    paramFlag(),
    new Option('--baseline-only', 'stop after the environments and baselines'),
    sandboxFlag(),
    jobsFlag(),
    ...queueFlags(),
  ],
  examples: ['screen', 'screen toolz --sql "SELECT function_id FROM functions WHERE cyclomatic > 3"'],
  async run(repos, flags) {
    const data = await screen({ ...flags, repos, params: flags.param });
    const rows = data.repos.map((row) =>
      flags.baselineOnly ? { repo: row.repo, tests: row.tests } : summarize(row),
    );
    return { data, text: () => rowsAsText(rows), failures: data.failures };
  },
});
