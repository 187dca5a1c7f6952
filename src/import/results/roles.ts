// What each column of a table of results is for, by its header.
import { InputError } from '../../core/errors.js';
import { snakeCase } from '../../core/snake-case.js';
import { IMPORTED_DETAILS } from '../../schema/result-import.js';
import { faultIn } from '../files/fault.js';
import { faultAt, type Grid } from '../tables/grid.js';
import type { ReadOptions } from './format.js';
import { outcomeOf } from './outcomes.js';

/**
 * Header names for each role, in groups separated by "|". A group is used only if no header matches an earlier group.
 */
const SYNONYMS: Record<string, string> = {
  agent:
    'agent agent_name agent_id model model_name model_id model_name_or_path llm scaffold submission submission_name submission_id | system solver subject subject_id',
  problem_id:
    'problem_id | instance_id task_id item_id question_id | problem instance task item question problem_name task_name | id',
  solved:
    'solved | resolved is_resolved is_solved passed pass success is_success correct is_correct | outcome result verdict | status | response reward | score',
  trials:
    'trials n_trials num_trials n_samples num_samples trial_count | attempts n_attempts num_attempts samples runs n total',
  successes:
    'successes n_successes num_successes n_success success_count n_correct num_correct n_solved num_solved n_resolved n_passed num_passed | passes c',
  run: 'run | run_name run_id',
  sample: 'sample | sample_index sample_number trial epoch repeat repetition rep | attempt seed',
  status: 'status',
  ...Object.fromEntries(Object.keys(IMPORTED_DETAILS).map((name) => [name, name])),
  repo: 'repo | repository repo_name project',
  cost: 'cost | cost_usd usd total_cost instance_cost',
  seconds: 'seconds | duration_s duration_sec duration_seconds time_s',
  input_tokens: 'input_tokens | prompt_tokens tokens_in',
  output_tokens: 'output_tokens | completion_tokens tokens_out',
  is_flaky: 'is_flaky | flaky',
  error: 'error | error_message',
};

/** The columns of each role. Only `agent` can have several, such as a scaffold and a model. */
export type Roles = Map<string, number[]>;

const plainName = (header: string): string => snakeCase(header).replaceAll('_', '');

function candidates(headers: string[], role: string, taken: number[] = []): number[] {
  for (const tier of (SYNONYMS[role] ?? '').split('|')) {
    const names = tier.trim().split(' ').map(plainName);
    const found = [...headers.keys()].filter(
      (at) => !taken.includes(at) && names.includes(headers[at] as string),
    );
    if (found.length) return found;
  }
  return [];
}

export function isLongHeader(cells: string[], { columns = {} }: ReadOptions): boolean {
  const headers = cells.map(plainName);
  const has = (role: string): boolean =>
    candidates(headers, role).length > 0 || headers.includes(plainName(columns[role] ?? '?') || '?');
  return has('problem_id') && ['agent', 'solved', 'successes'].some(has);
}

export const listed = ({ header }: Grid): string =>
  header
    .slice(0, 12)
    .map((name) => JSON.stringify(name))
    .join(', ') + (header.length > 12 ? ' and more' : '');

export function rolesIn(grid: Grid, { columns = {} }: ReadOptions): Roles {
  const headers = grid.header.map(plainName);
  const roles: Roles = new Map();
  for (const [role, header] of Object.entries(columns)) {
    if (!Object.hasOwn(SYNONYMS, role))
      throw new InputError(
        `--column cannot set "${role}". Use agent, problem_id, solved, trials, successes, run, sample, or a detail such as repo or cost.`,
      );
    const at = grid.header.includes(header)
      ? grid.header.indexOf(header)
      : headers.indexOf(plainName(header));
    if (at < 0)
      throw faultIn(
        grid.file,
        `there is no column "${header}" for --column. The columns are ${listed(grid)}.`,
      );
    roles.set(role, [at]);
  }
  for (const role of Object.keys(SYNONYMS)) {
    const found = roles.has(role) ? [] : candidates(headers, role, [...roles.values()].flat());
    if (found.length > 1 && role !== 'agent') {
      const [first, second] = found.map((at) => grid.header[at]);
      throw faultIn(
        grid.file,
        `both "${first}" and "${second}" could be the column ${role}. Choose one, as in --column "${role}=${first}".`,
      );
    }
    if (found.length) roles.set(role, found);
  }
  return roles;
}

/** Columns with these names often mean only that the job ran, not that the problem was solved. */
const VAGUE = /^(status|outcome|result|(is)?success)$/;

const LIKE_OUTCOME = /(score|reward|accuracy|match|result|outcome|pass(ed)?|correct|solved|grade)$/;

/** Where two columns could each be the outcome and they disagree, we cannot tell which one is meant. */
export function checkOutcomesAgree(grid: Grid, roles: Roles): void {
  const [chosen = -1] = roles.get('solved') ?? [];
  const headers = grid.header.map(plainName);
  const own = headers[chosen] as string;
  const names = (SYNONYMS.solved as string).split(/[ |]+/).map(plainName);
  const isVague = VAGUE.test(own);
  const isClear = /^(is)?(re)?solved$/.test(own);
  for (const [other, header] of headers.entries()) {
    // A response may be the model's answer, such as "yes".
    const couldBeOutcome =
      (names.includes(header) && header !== 'response') || (isVague && LIKE_OUTCOME.test(header));
    if (other === chosen || !couldBeOutcome || (header === 'status' && isClear)) continue;
    const numbers = grid.rows.map((cells) => Number.parseFloat((cells[other] as string).replace(',', '.')));
    const most = numbers.reduce((top, number) => Math.max(top, number || 0), 1);
    const row = grid.rows.findIndex((cells, at) => {
      const [first, second] = [chosen, other].map((column) => outcomeOf(cells[column] as string));
      const isPartial =
        isVague && (most === 1 || /score|reward|accuracy/.test(header)) && (numbers[at] as number) < most;
      return first === true
        ? second === false || isPartial
        : first === false && second === true && most === 1;
    });
    if (row < 0) continue;
    const [a, b] = [chosen, other].map((at) => grid.header[at]);
    throw faultAt(
      grid,
      row,
      `"${a}" is ${grid.rows[row]?.[chosen]} and "${b}" is ${grid.rows[row]?.[other]}, and either could be the outcome. Choose one, with --column "solved=${a}" or --column "solved=${b}".`,
    );
  }
}
