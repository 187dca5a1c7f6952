import { Option } from 'commander';
import { packagePath } from '../../core/package.js';
import { counted, shellWord } from '../../core/wording.js';
import * as breakpoint from '../../index.js';
import { type CommonFlags, defineCommand } from '../command.js';
import { jobsFlag, sandboxFlag } from '../flags.js';
import { modelFlags } from '../model-flags.js';
import { describeProblems } from './corrupt.js';
import { describeRuns, problemWith } from './eval.js';

type DemoFlags = Partial<breakpoint.EvaluateOptions> & CommonFlags;

const SET = 'demo';

function describeImports({ repo, tests, imported }: breakpoint.ScreenResult['repos'][number]): string {
  return `${repo}: ${counted(tests, 'test')} import ${counted(imported.length, 'source file')} from the work tree, such as ${imported[0]}\n`;
}

function nextSteps({ workspace }: DemoFlags): string[] {
  // In a clone the command is not on the PATH, but npx finds it.
  const command = process.env.npm_lifecycle_event === 'start' ? 'npx breakpoint' : 'breakpoint';
  const place = workspace ? ` --workspace ${shellWord(workspace)}` : '';
  return [
    'sql hardest',
    'sql solve-rate-by-difficulty',
    `eval ${SET} --agent openai:MODEL --base-url URL`,
  ].map((line) => `${command} ${line}${place}`);
}

/** A missing key or sandbox should be told before minutes of work. */
async function checkAgent({ agent, sandbox = 'auto', ...flags }: DemoFlags): Promise<void> {
  if (agent === undefined) return;
  const [{ configureAgent, kindOf }, { chooseSandbox }] = await Promise.all([
    import('../../agents/agents.js'),
    import('../../sandbox/choose.js'),
  ]);
  if (!kindOf(configureAgent(agent, flags).spec).isTrusted) await chooseSandbox(sandbox, true, () => {});
}

export const demoCommand = defineCommand<DemoFlags>({
  usage: 'demo',
  summary: 'run the whole flow on real packages from PyPI, with no key',
  flags: [
    new Option('--agent <spec>', 'also evaluate a real model, such as openai:MODEL'),
    ...modelFlags(),
    sandboxFlag(),
    jobsFlag(),
  ],
  examples: ['demo', 'demo --agent openai:my-model --base-url http://localhost:8000/v1'],
  async run(_args, flags) {
    await checkAgent(flags);
    const added = await breakpoint.add({ ...flags, from: packagePath('data', 'demo.toml') });
    if (added.failures.length) return { data: added, text: () => '', failures: added.failures };
    const repos = added.repos.map(({ repo }) => repo);
    const screened = await breakpoint.screen({ ...flags, repos });
    if (screened.failures.length) return { data: screened, text: () => '', failures: screened.failures };

    // Sets are frozen, and repositories added since the last demo would move its bins.
    if (!(await breakpoint.status(flags)).sets.some(({ set_name }) => set_name === SET)) {
      const sql = `SELECT function_id FROM functions\nWHERE failing_tests >= 5 AND repo IN ('${repos.join("', '")}')`;
      await breakpoint.select({ ...flags, set: SET, sql, stratify: ['difficulty'], bins: 5, perBin: 6 });
    }
    const problems = await breakpoint.corrupt({ ...flags, set: SET });
    const runs: breakpoint.EvaluateResult[] = [];
    for (const agent of new Set(['oracle', 'noop', flags.agent ?? 'noop']))
      runs.push(await breakpoint.evaluate({ ...flags, set: SET, agent }));

    const { path: report } = await breakpoint.report(flags);
    const { database } = await breakpoint.status(flags);
    const next = nextSteps(flags);
    const text = async (): Promise<string> =>
      [
        '',
        screened.repos.map(describeImports).join('') + describeProblems(problems),
        await describeRuns(runs),
        `Report:   ${report}\nDatabase: ${database}\n`,
        `Try next:\n${next.map((line) => `  ${line}\n`).join('')}`,
      ].join('\n');
    return {
      data: { repos: screened.repos, problems, runs, report, database, next },
      text,
      failures: [...problems.failures, ...runs.flatMap((run) => run.failures)],
      problem: runs.map(problemWith).find(Boolean),
    };
  },
});
