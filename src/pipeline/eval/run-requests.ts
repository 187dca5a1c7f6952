// From one command's flags to the runs that it asks for: each agent, at each budget, in each mode.
import { parse } from 'node:path';
import { configureAgent, kindOf } from '../../agents/agents.js';
import { readInstructions } from '../../agents/instructions.js';
import { type BudgetName, type FixedBudgets, fixedBudgets } from '../../agents/region-budgets.js';
import { TOOL_SETS, type ToolSet, toolsOf, withTraits } from '../../agents/tools/toolset.js';
import { traitsOf } from '../../agents/traits.js';
import { checkChoice, checkWhole } from '../../core/checks.js';
import { sum } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { canonicalJson } from '../../core/hash.js';
import { counted } from '../../core/wording.js';
import { readRows } from '../../db/read.js';
import {
  type AgentConfig,
  type Mode,
  modeSchema,
  type Rules,
  type Trait,
  traitSchema,
} from '../../schema/agent.js';
import { listRecords, readRecord } from '../../store/records.js';
import { namedSet, noProblemsIn } from '../select/sets.js';
import { notify, type Stage } from '../stage.js';
import { type AnswerFiles, type Answers, harnessFor, matchAnswers } from './answers.js';
import { checkUsed, type SweepOptions } from './options.js';

export interface SetProblem {
  problem_id: string;
  method: string;
  repo_id: string;
  n_corruptions: number;
  traits: Trait[];
}

export interface RunRequest {
  /** The name that the user gave, if any. */
  name: string | undefined;
  /** Distinguishes this run from the command's other runs. It is appended to the given name or the default name. */
  suffix: string;
  set_name: string;
  agent: AgentConfig;
  mode: Mode | null;
  rules: Rules;
  /** Undefined if the user gave no number. */
  samples: number | undefined;
  /** With --adaptive, how many of `problems` to attempt. */
  adaptive: number | undefined;
  problems: SetProblem[];
  /** The number of problems in the set, including those that this run cannot attempt. */
  setSize: number;
  /** For `replay:`, the agent's answers. Each of `problems` has at least one. */
  answers: Answers | undefined;
  /** The lines that each region of the set removes, by the problem's id. */
  regionLines: Map<string, number>;
  /** The budgets that do not grow with a region. */
  fixed: BudgetName[];
  fixed_budgets: BudgetName[] | undefined;
}

/** The agent's label in a run name. A command line would be too long, and a module's path may be private. */
export function labelOf({ spec, command }: AgentConfig): string {
  return command ? 'command' : spec.replace(/^module:.*\//, 'module:');
}

function rulesFor({ tool_set }: AgentConfig, options: SweepOptions, problems: SetProblem[]): Rules {
  const namesIn = (sets: ToolSet[]): string[] =>
    [...new Set(sets.flatMap(toolsOf))].map(({ schema }) => schema.name);
  const own = TOOL_SETS[tool_set ?? ''];
  const offered = own ? namesIn(problems.map(({ traits }) => withTraits(own, traits))) : [];
  const known = namesIn(
    Object.values(TOOL_SETS).flatMap((set) => [set, withTraits(set, traitSchema.options)]),
  );
  // An agent that does not use our tools makes no tool calls that the rules could check.
  const checked = (names: string[] = [], flag: string, choices = offered): string[] =>
    tool_set === null ? [] : [...new Set(names)].map((name) => checkChoice(name, flag, choices));
  const rules = {
    expected_tools: checked(options.expectTools, '--expect-tools').sort(),
    forbidden_tools: checked(options.forbidTools, '--forbid-tools', known).sort(),
    tool_order: checked(options.toolOrder, '--tool-order'),
  };
  const both = rules.forbidden_tools.find((name) =>
    [...rules.expected_tools, ...rules.tool_order].includes(name),
  );
  if (both) throw new InputError(`${both} is both expected and forbidden. Take it out of one list.`);
  return rules;
}

/** One configuration for each budget. An agent that ignores budgets gets only one configuration. */
function configsOf(
  spec: string,
  options: SweepOptions,
): { agent: AgentConfig; budget: string; fixed: FixedBudgets }[] {
  const budgets = options.budgets?.length ? options.budgets : [{}];
  const all = budgets.map((budget) => {
    const agent = configureAgent(spec, { ...options, ...budget });
    return { agent, fixed: fixedBudgets(agent, { ...options, ...budget }) };
  });
  const distinct = [...new Map(all.map((one) => [canonicalJson(one.agent), one])).values()];
  return distinct.map(({ agent, fixed }) => {
    const budget = `-${agent.max_iterations === null ? 'tests' : `${agent.max_iterations}x`}${agent.test_budget}`;
    return { agent, fixed, budget: distinct.length > 1 ? budget : '' };
  });
}

/** Gives the text of --instructions to the agents that read a brief. The file is read once, because it may be a pipe. */
function withInstructions<T extends { agent: AgentConfig }>(stage: Stage, configs: T[], file?: string): T[] {
  if (file === undefined) return configs;
  const instructions = readInstructions(file);
  const reads = ({ agent }: T): boolean => kindOf(agent.spec).takes.includes('instructions');
  const others = new Set(configs.filter((one) => !reads(one)).map(({ agent }) => agent.spec));
  if (others.size > 0)
    notify(
      stage,
      `--instructions applies only to agents that read a brief, so not to ${[...others].join(' or ')}.`,
    );
  return configs.map((one) => (reads(one) ? { ...one, agent: { ...one.agent, instructions } } : one));
}

/** A default run name shows the file of instructions, so that the runs of several prompts are easy to tell apart. */
function fileSuffix({ instructions }: AgentConfig, options: SweepOptions): string {
  if (instructions === undefined || options.run !== undefined) return '';
  const words = parse(options.instructions ?? '').name.match(/[\p{L}\p{M}\p{N}_]+/gu) ?? ['instructions'];
  return `-${[...words.join('-')].slice(0, 30).join('')}`;
}

async function problemsOf({ workspace }: Stage, set: string): Promise<SetProblem[]> {
  const problems = await readRows<Omit<SetProblem, 'traits'> & { may_have_traits: boolean }>(
    workspace,
    `SELECT DISTINCT problem_id, c.method, p.repo_id, c.n_corruptions,
       c.relation IS NOT DISTINCT FROM 'region' OR len(c.held_out) > 0 AS may_have_traits FROM stored.set_problems p
     JOIN stored.candidates c ON c.id = p.problem_id WHERE set_name = $set ORDER BY problem_id`,
    { set },
  );
  if (problems.length === 0) throw new InputError(noProblemsIn(namedSet(workspace, set)));
  return problems.map(({ may_have_traits, ...row }) => ({
    ...row,
    traits: may_have_traits ? traitsOf(readRecord(workspace, 'candidate', row.problem_id)) : [],
  }));
}

async function regionLinesOf(
  { workspace }: Stage,
  set: string,
  problems: SetProblem[],
): Promise<Map<string, number>> {
  if (!problems.some(({ traits }) => traits.includes('region'))) return new Map();
  const rows = await readRows<{ problem_id: string; removed_lines: number }>(
    workspace,
    "SELECT problem_id, removed_lines FROM problems WHERE set_name = $set AND relation = 'region'",
    { set },
  );
  return new Map(rows.map(({ problem_id, removed_lines }) => [problem_id, removed_lines]));
}

/** Each requested mode, with the problems that it applies to. The `remove` brief is true only for removals. */
function modesOf(
  stage: Stage,
  mode: Mode | 'all' | null,
  all: SetProblem[],
  limit: number | undefined,
): [Mode | null, SetProblem[]][] {
  const removals = (problems: SetProblem[], wanted = true): SetProblem[] =>
    problems.filter(({ method }) => (method === 'remove') === wanted);
  const chosen = (mode === 'remove' ? removals(all) : all).slice(0, limit);
  if (chosen.length === 0)
    throw new InputError('This set has bugs and no removals. Use --mode targeted or --mode discovery.');
  const bugs = removals(all, false).length;
  if (mode === 'remove' && bugs)
    notify(stage, `--mode remove leaves out ${counted(bugs, 'problem')} with a bug.`);
  if (mode !== 'all') return [[mode, chosen]];
  const each: [Mode, SetProblem[]][] = [
    ['remove', removals(chosen)],
    ['targeted', removals(chosen, false)],
    ['discovery', chosen],
  ];
  return each.filter(([, problems]) => problems.length > 0);
}

function warnOfBudget(stage: Stage, { agent, problems }: RunRequest): void {
  if (agent.tool_set !== 'breakpoint' || kindOf(agent.spec).isTrusted) return;
  const most = Math.min(agent.test_budget ?? 0, agent.max_iterations ?? 0);
  const beyond = problems.filter(
    ({ n_corruptions, traits }) => n_corruptions > most && !traits.includes('region'),
  ).length;
  if (beyond === 0) return;
  notify(
    stage,
    `${labelOf(agent)} can replace at most ${counted(most, 'function')}, because each replacement uses one test run. More functions than that are broken in ${counted(beyond, 'problem')}. Raise the budget, or use --tools swe.`,
  );
}

/** A problem without an answer is not attempted, so it does not count as a failure. */
function answeredAmong(
  stage: Stage,
  { spec }: AgentConfig,
  problems: SetProblem[],
  answers: Answers,
): SetProblem[] {
  const answered = problems.filter(({ problem_id }) => answers.has(problem_id));
  if (answered.length < problems.length)
    notify(
      stage,
      `${spec} has no answer to ${problems.length - answered.length} of ${counted(problems.length, 'problem')}. A problem without an answer is not attempted, and the solve rate leaves it out.`,
    );
  return answered;
}

/** A run stores its plan as one record, which holds a line for each attempt. */
const MOST_ATTEMPTS = 1_000_000;

function checkPlannable(requests: RunRequest[]): void {
  // A replayed agent has only the samples that its file holds.
  const attempts = sum(
    requests.map(({ problems, samples = 1, answers }) => problems.length * (answers ? 1 : samples)),
  );
  if (attempts > MOST_ATTEMPTS)
    throw new InputError(
      `This would plan ${counted(attempts, 'attempt')}, and the limit for one command is ${counted(MOST_ATTEMPTS, 'attempt')}. Lower --samples, or choose fewer problems with --limit.`,
    );
}

export async function requestRuns(
  stage: Stage,
  options: SweepOptions,
  files: AnswerFiles,
): Promise<RunRequest[]> {
  const { name: set_name } = namedSet(stage.workspace, options.set);
  if (options.agents.length === 0) throw new InputError('Name an agent with --agent.');
  checkUsed(options.agents, options);
  const replayed = new Map(
    [...(await matchAnswers(stage, set_name, files))].map(([name, answers]) => [`replay:${name}`, answers]),
  );
  const specs = [...new Set(options.agents.filter((spec) => !files.has(spec))), ...replayed.keys()];
  const configs = withInstructions(
    stage,
    specs.flatMap((spec) => configsOf(spec, options)),
    options.instructions,
  );
  const setsNetwork = options.network === false || options.openNetwork || options.allowHost?.length;
  if (setsNetwork && configs.some(({ agent }) => !agent.command && !kindOf(agent.spec).isTrusted))
    notify(
      stage,
      '--no-network, --allow-host and --open-network apply only to a command agent. For other agents, the column had_network shows whether they had network access.',
    );
  const given =
    options.mode === undefined ? null : checkChoice(options.mode, '--mode', [...modeSchema.options, 'all']);
  const samples = checkWhole(options.samples, '--samples');
  const limit = checkWhole(options.limit, '--limit');
  const all = await problemsOf(stage, set_name);
  const regionLines = await regionLinesOf(stage, set_name, all);
  const modes = modesOf(stage, given, all, limit);
  const runs = replayed.size > 0 ? listRecords(stage.workspace, 'run') : [];
  const requests = configs.flatMap(({ agent: config, budget, fixed }) =>
    modes.flatMap(([mode, chosen]) => {
      const answers = replayed.get(config.spec);
      const agent = answers ? { ...config, harness: harnessFor(config, answers, runs) } : config;
      const problems = answers ? answeredAmong(stage, agent, chosen, answers) : chosen;
      if (problems.length === 0) return [];
      const who = options.run === undefined || specs.length > 1 ? `-${labelOf(agent)}` : '';
      const suffix = `${who}${fileSuffix(agent, options)}${budget}${given === 'all' ? `-${mode}` : ''}`;
      const rules = rulesFor(agent, options, problems);
      const fixed_budgets = regionLines.size > 0 && fixed.atDefault.length > 0 ? fixed.atDefault : undefined;
      const request = {
        name: options.run,
        suffix,
        set_name,
        agent,
        mode,
        rules,
        samples,
        adaptive: options.adaptive,
        problems,
        setSize: all.length,
        answers,
        regionLines,
        fixed: fixed.all,
        fixed_budgets,
      };
      warnOfBudget(stage, request);
      return request;
    }),
  );
  if (requests.length === 0)
    throw new InputError('None of the chosen problems has an answer. Leave out --limit and --mode.');
  checkPlannable(requests);
  return requests;
}
