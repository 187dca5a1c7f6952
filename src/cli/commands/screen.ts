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
  summary: 'Find the tests that check each function',
  description: [
    "Find which tests run each function, and which tests fail when the function's body is removed. The " +
      'counts go into the columns `covering_tests` and `failing_tests` of the view `functions`.',
    "The command first builds each repository's Python environment. It then runs the tests on the " +
      'unchanged code, which gives the baseline.',
  ],
  page: 'reference/repositories.md',
  args: {
    repo: 'The name of a repository. Default: all repositories.',
  },
  flags: [
    new Option(
      '--sql <query>',
      'Screen only the functions whose `function_id` this query returns. Default: all functions.',
    ),
    paramFlag(),
    new Option('--baseline-only', 'Only build the environments and run the baselines.'),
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
