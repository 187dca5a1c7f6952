// A row for each attempt.
import { faultAt, type Grid, isBlank } from '../tables/grid.js';
import { Details } from './details.js';
import type { ReadAttempt, ReadOptions, ReadResults } from './format.js';
import { nameAt } from './names.js';
import { notAnOutcome, outcomeOf } from './outcomes.js';
import type { Roles } from './roles.js';
import { checkNoSummary, maySumUp } from './summaries.js';

export const unclaimed = (grid: Grid, roles: Roles): number[] => {
  const taken = [...roles.values()].flat();
  return [...grid.header.keys()].filter((at) => !taken.includes(at));
};

/** The agent, problem and run of one row. */
export function whoTried(
  grid: Grid,
  roles: Roles,
  row: number,
  agent: string,
): Pick<ReadAttempt, 'agent' | 'problem_id' | 'run' | 'line'> {
  const [agents, runs] = [roles.get('agent'), roles.get('run')];
  const run = runs && nameAt(grid, row, runs);
  return {
    agent: agents ? nameAt(grid, row, agents) : agent,
    problem_id: nameAt(grid, row, roles.get('problem_id') ?? []),
    ...(run === undefined ? {} : { run }),
    line: grid.lines[row] as number,
  };
}

export function readLong(grid: Grid, given: Roles, agent: string, options: ReadOptions): ReadResults {
  const roles = new Map(given);
  const isNumbered = (role: string): boolean =>
    grid.rows.every((cells) => /^\d{1,9}(?:[.,]0+)?$/.test(cells[roles.get(role)?.[0] ?? -1] ?? ''));
  // If the runs are only numbered 1, 2, 3 and so on, they are repetitions, so we read them as samples.
  if (isNumbered('run') && !roles.has('sample') && !options.columns?.run) {
    roles.set('sample', roles.get('run') ?? []);
    roles.delete('run');
  }
  if (!isNumbered('sample')) roles.delete('sample');
  const [solved = -1, sample, status] = ['solved', 'sample', 'status'].map((role) => roles.get(role)?.[0]);
  roles.delete('status');
  const details = new Details(grid, roles, unclaimed(grid, roles), options);

  const attempts: ReadAttempt[] = [];
  grid.rows.forEach((cells, row) => {
    const who = whoTried(grid, roles, row, agent);
    const outcome = outcomeOf(cells[solved] as string);
    if (outcome === undefined)
      throw faultAt(grid, row, notAnOutcome(grid.header[solved], cells[solved] as string));
    const rest = details.of(row);
    const statusCell = cells[status ?? -1] ?? '';
    const said = isBlank(statusCell) ? undefined : outcomeOf(statusCell);
    const hasMessage = typeof rest.error === 'string' && outcomeOf(rest.error) !== false;
    const isError =
      outcome === 'error' ||
      (outcome !== true && said === 'error') ||
      (outcome === 'not attempted' && hasMessage);
    if (!isError && (outcome === 'not attempted' || (outcome === false && said === 'not attempted'))) return;
    const attempt: ReadAttempt = Object.assign(rest, who, { solved: isError ? null : outcome === true });
    if (sample !== undefined) attempt.sample = Number.parseInt(cells[sample] as string, 10);
    attempts.push(attempt);
  });
  const names = new Set<string>();
  for (const attempt of attempts) names.add(attempt.agent).add(attempt.problem_id);
  if ([...names].some(maySumUp))
    checkNoSummary(
      grid.file,
      attempts.map((one) => ({ ...one, trials: 1, successes: Number(one.solved) })),
      false,
    );
  return {
    format: 'long table',
    attempts,
    extraColumns: details.extraColumns,
    notAttempted: grid.rows.length - attempts.length,
    notes: [],
  };
}
