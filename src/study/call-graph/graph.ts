// A repository's functions and calls, with the numbers that give each function its size and its colour.
import { InputError } from '../../core/errors.js';
import { someNames } from '../../core/wording.js';
import { type Connection, sqlString } from '../../db/connection.js';
import { rowsOf } from '../../db/read.js';
import { isReason, type Reason } from '../../stats/reason.js';
import { type AgentOptions, openChosen } from '../agent-list.js';
import { evenPart } from '../coverage.js';
import { asNumber, describe, expressionIn } from '../expressions.js';
import { messagesOf, type Notice, noticesOf } from '../notices.js';
import { openResults } from '../open-study.js';
import { ratesBy } from '../rates.js';
import type { StudyFilters } from '../study.js';
import { chooseRepo, type MarkedProblem, problemNamed } from './choice.js';

export interface CallGraphOptions {
  /** For `call-graph`. Default: the repository of `problem`, or else the one with the most problems. */
  repo?: string | undefined;
  /** For `call-graph`: show only this file or folder, given from the repository's root. */
  module?: string | undefined;
  /** For `call-graph`: `solve_rate`, or a column or SQL expression of `functions`. Default: `predicted_difficulty`. */
  colour?: string | undefined;
  /** For `call-graph`: mark the functions of the problem whose id starts with this text. */
  problem?: string | undefined;
}

export interface GraphFunction {
  id: string;
  path: string;
  qualname: string;
  size: number;
  /** Null if the function has no value to colour it by. */
  value: number | null;
  /** The weight of `value` in a mean over several functions. For a rate, it counts pairs of agent and problem. */
  weight: number;
  /** The attempts that its rate counts. */
  attempts: number;
}

export interface Call {
  caller: string;
  callee: string;
  is_static: boolean;
}

export interface CallGraph {
  repo: string;
  module: string | undefined;
  functions: GraphFunction[];
  /** Every call of the repository, including those outside `module`. */
  calls: Call[];
  problem: MarkedProblem | undefined;
  /** The columns or expressions. */
  size: string;
  colour: string;
  /** Set if the colour is a rate. */
  rate?: { name: string; solvers: string[] };
  notices: Notice[];
}

export const SOLVE_RATE = 'solve_rate';

/** A problem with several corruptions says little about the difficulty of any one function. */
const RATED = 'NOT is_check AND n_corruptions = 1 AND function_id IN (SELECT id FROM graph_functions)';

async function withRates(
  index: Connection,
  graph: CallGraph,
  filters: StudyFilters & AgentOptions,
): Promise<CallGraph | Reason> {
  const hasAttempts = (await rowsOf(index, "FROM results WHERE status = 'graded' LIMIT 1")).length > 0;
  const results = hasAttempts ? await openResults(index) : undefined;
  if (!results || (await rowsOf(index, `FROM ${results.name} WHERE ${RATED} LIMIT 1`)).length === 0)
    return {
      reason: `no agent has attempted a problem with one corruption in ${graph.module ?? graph.repo}, and oracle and noop do not count. Run "breakpoint eval", or choose another --colour`,
    };
  const { study, agents } = await openChosen(results, { ...filters, within: RATED });
  const { part, notices } = await evenPart(study);
  const groups = new Map((await ratesBy(part, { by: ['function_id'] })).map((one) => [one.keys[0], one]));
  const solvers = await rowsOf<{ solver: string }>(
    index,
    `SELECT DISTINCT solver FROM ${part.attempts()} WHERE y IS NOT NULL ORDER BY 1`,
  );
  const all = [...notices, ...study.notices];
  return {
    ...graph,
    functions: graph.functions.map((one) => {
      const { rates: [found] = [], counts } = groups.get(one.id) ?? {};
      return {
        ...one,
        value: found?.rate ?? null,
        weight: found?.cells ?? 0,
        attempts: counts?.counted ?? 0,
      };
    }),
    rate: { name: study.rateName, solvers: solvers.map(({ solver }) => agents.nameOf(solver)) },
    notices: [...all, ...noticesOf(['filter', agents.keyFor(messagesOf(all).join(' '))])],
  };
}

async function noModule(index: Connection, repo: string, module: string): Promise<InputError> {
  const paths = await rowsOf<{ path: string }>(
    index,
    `SELECT DISTINCT path FROM functions WHERE repo = $repo ORDER BY jaro_winkler_similarity(path, $module) DESC, path LIMIT 3`,
    { repo, module },
  );
  return new InputError(
    `${repo} has no functions in ${JSON.stringify(module)}. Give --module a file or a folder from the repository's root, such as ${someNames(paths.map(({ path }) => path))}.`,
  );
}

export async function readCallGraph(
  index: Connection,
  options: CallGraphOptions & StudyFilters & AgentOptions & { metric?: string | undefined },
): Promise<CallGraph | Reason> {
  const { colour: wanted = 'predicted_difficulty', metric = 'cyclomatic' } = options;
  if (wanted !== SOLVE_RATE && options.where !== undefined)
    throw new InputError(
      '--where chooses the attempts for a rate, and this call graph shows no rate. Add --colour solve_rate, or remove --where. To draw a part of the repository, use --module.',
    );
  const problem = options.problem === undefined ? undefined : await problemNamed(index, options.problem);
  const repo = await chooseRepo(index, options, problem);
  if (typeof repo !== 'string') return repo;

  const view = await describe(index, 'functions');
  const size = await expressionIn(view, metric, '--metric');
  const colour = wanted === SOLVE_RATE ? undefined : await expressionIn(view, wanted, '--colour');
  const module = options.module?.replace(/^\.(\/|$)|\/+$/g, '') || undefined;
  await index.run(`CREATE OR REPLACE TEMP TABLE graph_functions AS
    SELECT function_id AS id, path, qualname, start_line, coalesce(${asNumber(size)}, 0) AS size,
      ${colour ? asNumber(colour) : 'NULL::DOUBLE'} AS value
    FROM functions WHERE repo = ${sqlString(repo)}
      ${module === undefined ? '' : `AND starts_with(path || '/', ${sqlString(`${module}/`)})`}`);
  const functions = await rowsOf<GraphFunction>(
    index,
    `SELECT * EXCLUDE (start_line), (value IS NOT NULL)::INT AS weight, 0 AS attempts
     FROM graph_functions ORDER BY path, start_line, id`,
  );
  if (functions.length === 0) throw await noModule(index, repo, module ?? '');
  if (functions.some((one) => one.size < 0) || functions.every((one) => one.size === 0))
    throw new InputError(
      `${size.name} cannot be the area of a circle, because it is negative for some functions, or is always 0 or NULL. Give --metric a column such as code_line_count.`,
    );
  const calls = await rowsOf<Call>(
    index,
    `SELECT caller_id AS caller, callee_id AS callee, is_static FROM calls
     WHERE repo = $repo AND caller_id <> callee_id ORDER BY ALL`,
    { repo },
  );
  const names = { size: size.name, colour: colour?.name ?? SOLVE_RATE };
  const plain: CallGraph = { repo, module, functions, calls, problem, ...names, notices: [] };
  const graph = colour ? plain : await withRates(index, plain, options);
  if (isReason(graph) || graph.functions.some(({ value }) => value !== null)) return graph;
  return {
    reason: `${graph.colour} is NULL for every function of ${module ?? repo}. Choose another --colour`,
  };
}
