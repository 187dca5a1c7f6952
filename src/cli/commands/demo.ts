import { Option } from 'commander';
import { flagOf } from '../../core/checks.js';
import { packagePath } from '../../core/package.js';
import { counted, shellWord } from '../../core/wording.js';
import * as breakpoint from '../../index.js';
import type { RateRow } from '../../study/rate-table.js';
import { type CommonFlags, defineCommand, stageOf } from '../command.js';
import { describeProblems } from '../corrupt-text.js';
import { describeRuns, problemsWith } from '../eval-text.js';
import { jobsFlag, sandboxFlag } from '../flags.js';
import { modelFlags } from '../model-flags.js';

type DemoFlags = Partial<breakpoint.EvaluateOptions> & CommonFlags;

/** Only a model can repair the removals. `search` can repair some mutants, so the report has curves without a key. */
const SETS = {
  removals: { set: 'demo', method: 'remove', perBin: 1, where: 'failing_tests >= 5' },
  // The tests of toolz take half the time of those of itsdangerous.
  mutants: { set: 'demo-bugs', method: 'mutate', perBin: 8, where: "failing_tests >= 2 AND repo = 'toolz'" },
} as const;
/** A long function has more possible edits than a small budget can try, so these budgets give a sloping curve. */
const SEARCH_BUDGETS = [1, 4];

function describeImports({ repo, tests, imported }: breakpoint.ScreenResult['repos'][number]): string {
  return `${repo}: ${counted(tests, 'test')} import ${counted(imported.length, 'source file')} from the work tree, such as ${imported[0]}\n`;
}

function commandFor({ workspace }: DemoFlags, line: string): string {
  // After `npm start` in a clone, the command is not on the PATH, but npx finds it.
  const command = process.env.npm_lifecycle_event === 'start' ? 'npx breakpoint' : 'breakpoint';
  return `${command} ${line}${workspace ? ` --workspace ${shellWord(workspace)}` : ''}`;
}

/**
 * The demo's packages are pinned and known to be harmless, so they may run on a machine that has no sandbox.
 * Code from a model always needs a sandbox. We check for the key and the sandbox first, before minutes of work.
 */
async function withSandbox(flags: DemoFlags): Promise<DemoFlags> {
  const [{ configureAgent, kindOf }, { chooseSandbox, findSandbox, sandboxChoice }] = await Promise.all([
    import('../../agents/agents.js'),
    import('../../sandbox/choose.js'),
  ]);
  const { agent, sandbox, onEvent } = flags;
  if (agent !== undefined && !kindOf(configureAgent(agent, flags).spec).isTrusted)
    await chooseSandbox(sandbox, true);
  if (sandboxChoice(sandbox) !== 'auto' || !Array.isArray(await findSandbox('auto'))) return flags;
  const message =
    "This machine has no sandbox, so the demo's own packages run without one. Other commands that run code will need --sandbox none.";
  onEvent?.({ type: 'notice', message });
  return { ...flags, sandbox: 'none' };
}

async function makeProblems(
  flags: DemoFlags,
  repos: string[],
  { set, method, perBin, where }: (typeof SETS)[keyof typeof SETS],
): Promise<breakpoint.CorruptResult> {
  const stage = stageOf(flags);
  // Keep the set of an earlier demo. Repositories that were added since then would change the bins, and `select`
  // refuses to change a set.
  if (!(await breakpoint.status(stage)).sets.some(({ set_name }) => set_name === set)) {
    const sql = `SELECT function_id FROM functions\nWHERE ${where} AND repo IN ('${repos.join("', '")}')`;
    await breakpoint.select({ ...stage, set, sql, stratify: ['difficulty'], bins: 5, perBin });
  }
  return breakpoint.corrupt({ ...stage, sandbox: flags.sandbox, set, method });
}

async function runAgents({ agent, ...flags }: DemoFlags): Promise<breakpoint.SweepResult> {
  const { removals, mutants } = SETS;
  const budgets = SEARCH_BUDGETS.map((testBudget) => ({ testBudget }));
  // These suites have no flaky tests, so one run is enough for a grade.
  const stage = { ...stageOf(flags), sandbox: flags.sandbox, gradeRuns: 1 };
  const sweeps = await Promise.all([
    breakpoint.sweep({ ...stage, set: removals.set, agents: ['oracle', 'noop'] }),
    breakpoint.sweep({ ...stage, set: mutants.set, agents: ['search'], mode: 'targeted', budgets }),
  ]);
  for (const { set } of agent === undefined ? [] : [removals, mutants])
    sweeps.push(await breakpoint.sweep({ ...flags, set, agents: [agent as string] }));
  return { runs: sweeps.flatMap(({ runs }) => runs), failures: sweeps.flatMap(({ failures }) => failures) };
}

async function curveOf(stage: breakpoint.StageOptions, run: string): Promise<RateRow[]> {
  const { sqlString } = await import('../../db/connection.js');
  const where = `run = ${sqlString(run)}`;
  const result = await breakpoint.stats({ ...stage, where, by: ['difficulty'], bins: 5 });
  return result.kind === 'solve_rate' ? result.rows : [];
}

export const demoCommand = defineCommand<DemoFlags>({
  usage: 'demo',
  summary: 'Run every step on two packages from PyPI',
  description: [
    'Run every step, from adding repositories to writing the report, on real packages from PyPI. You ' +
      'need no API key.',
    'The demo adds the packages in `data/demo.toml` and screens them. It then makes two sets, each with ' +
      'five bins of difficulty. The set `demo` has 5 removals. They are attempted by `oracle`, which ' +
      'restores the original code, and by `noop`, which changes nothing. The set `demo-bugs` has 40 ' +
      'mutants. They are attempted by `search`, which tries small edits and is not a language model. It is ' +
      'told which function is broken, and has budgets of 1 and 4 test runs.',
    'The demo ends with the solve rate in each bin of difficulty, the findings of the report, and the ' +
      'command to try your own model.',
    'To evaluate a real model on both sets as well, add --agent. The flags from --base-url to --prices ' +
      'are settings of that model, as in `eval`.',
  ],
  page: 'tutorial.md',
  flags: [
    new Option(
      '--agent <spec>',
      'Also evaluate this model on each set, such as `openai:MODEL` or `anthropic:MODEL`.',
    ),
    ...modelFlags(),
    sandboxFlag(),
    jobsFlag(),
  ],
  examples: ['demo', 'demo --agent openai:my-model --base-url http://localhost:8000/v1'],
  async run(_args, given) {
    const { idleOptions } = await import('../../agents/agents.js');
    const [idle] = idleOptions(given.agent ? [given.agent] : [], given);
    if (idle)
      throw new breakpoint.InputError(
        `${flagOf(idle)} is a setting for a model. Add --agent openai:MODEL, or leave it out.`,
      );
    const flags = await withSandbox(given);
    const added = await breakpoint.add({ ...flags, from: packagePath('data', 'demo.toml') });
    if (added.failures.length) return { data: added, text: () => '', failures: added.failures };
    const repos = added.repos.map(({ repo }) => repo);
    const screened = await breakpoint.screen({ ...flags, repos });
    if (screened.failures.length) return { data: screened, text: () => '', failures: screened.failures };

    const problems = [
      await makeProblems(flags, repos, SETS.removals),
      await makeProblems(flags, repos, SETS.mutants),
    ];
    const { runs, failures } = await runAgents(flags);

    const stage = stageOf(flags);
    const { set } = SETS.mutants;
    const { path: report, findings: all } = await breakpoint.report(stage);
    const findings = all.filter((one) => one.set === set && one.topic !== 'caution');
    // With a model, the curve is that of the model's run on the mutants.
    const shown = runs.findLast(({ set_name }) => set_name === set);
    const curve = shown?.graded ? await curveOf(stage, shown.run) : [];
    const { database } = await breakpoint.status(flags);
    const next = [commandFor(flags, flags.agent ? 'serve' : 'demo --agent openai:MODEL')];
    const text = async (): Promise<string> => {
      const { curveText, findingsText } = await import('../demo-text.js');
      return [
        '',
        screened.repos.map(describeImports).join('') + problems.map(describeProblems).join(''),
        `${await describeRuns(runs)}search is a repair baseline that tries small edits. It is not a language model.\n`,
        curveText(`Solve rate against difficulty, from easy to hard, in the run ${shown?.run}:`, curve),
        `${findingsText(findings)}  Numbers in brackets are 95% intervals.\n`,
        `Report:   ${report}\nDatabase: ${database}\n`,
        flags.agent
          ? `To read the attempts of your model, run:\n  ${next[0]}\n`
          : `To try your own model on the same problems, set OPENAI_API_KEY and run the line below.\nYou can also write anthropic:MODEL, or add --base-url URL for a server of your own.\n  ${next[0]}\n`,
      ].join('\n');
    };
    return {
      data: { repos: screened.repos, problems, runs, curve, findings, report, database, next },
      text,
      failures: [...problems.flatMap((made) => made.failures), ...failures],
      problem: problemsWith(runs)[0],
    };
  },
});
