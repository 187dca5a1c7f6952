// Detects the layout of a table of results from its header. This works the same for every type of file.
import { faultIn } from '../files/fault.js';
import type { Grid } from '../tables/grid.js';
import { readCounts } from './count-table.js';
import type { ReadOptions, ReadResults } from './format.js';
import { readLong } from './long-table.js';
import { checkOutcomesAgree, listed, type Roles, rolesIn } from './roles.js';
import { readWide } from './wide-table.js';

/** If there is a column of trials, "solved" could be a count of successes or a single outcome. This decides which. */
function settleCounts(grid: Grid, roles: Roles, options: ReadOptions): void {
  const [[trials] = [], [solved] = []] = [roles.get('trials'), roles.get('solved')];
  if (trials !== undefined && solved !== undefined && !roles.has('successes') && !options.columns?.solved) {
    const exceedsOne = (at: number): boolean =>
      grid.rows.some((cells) => Number.parseFloat(cells[at] as string) > 1);
    if (exceedsOne(solved)) roles.set('successes', [solved]);
    else if (exceedsOne(trials) && /trial|sample/i.test(grid.header[trials] as string)) {
      const header = grid.header[solved];
      throw faultIn(
        grid.file,
        `"${header}" could be the number of successes out of "${grid.header[trials]}", or a single outcome. Pass --column "successes=${header}" or --column "solved=${header}".`,
      );
    }
  }
  if (roles.has('trials') && roles.has('successes') && !options.columns?.solved) {
    const [outcome, count] = [solved, roles.get('successes')?.[0]].map((at) => grid.header[at ?? -1]);
    const areTrials = /trial|sample|attempt|run/i.test(grid.header[trials as number] as string);
    if (outcome === undefined || outcome === count || areTrials || options.columns?.successes) return;
    throw faultIn(
      grid.file,
      `it has the outcome column "${outcome}", and "${count}" could count either successful trials or passed tests. Pass --column "solved=${outcome}" or --column "successes=${count}".`,
    );
  }
  roles.delete('trials');
  roles.delete('successes');
}

function readLayout(grid: Grid, roles: Roles, stem: string, options: ReadOptions): ReadResults {
  const [hasAgent, hasProblem] = [roles.has('agent'), roles.has('problem_id')];
  const hasOutcome = roles.has('solved') || roles.has('successes');
  if (options.rows || (!hasOutcome && hasAgent !== hasProblem)) return readWide(grid, roles, options);
  if (!hasProblem) {
    const next = hasOutcome
      ? 'Name the problem column with --column problem_id=HEADER.'
      : 'For a matrix, pass --rows problems or --rows agents. Otherwise name the columns, as in --column problem_id=HEADER.';
    throw faultIn(
      grid.file,
      `the problem column was not recognised. The columns are ${listed(grid)}. ${next}`,
    );
  }
  if (!hasOutcome)
    throw faultIn(
      grid.file,
      `the outcome column was not recognised. The columns are ${listed(grid)}. Name the outcome column with --column solved=HEADER.`,
    );
  if (!roles.has('successes') && !options.columns?.solved) checkOutcomesAgree(grid, roles);
  const agent = options.agent ?? stem;
  const read = (roles.has('successes') ? readCounts : readLong)(grid, roles, agent, options);
  const agents = (roles.get('agent') ?? []).map((at) => `"${grid.header[at]}"`);
  if (agents.length > 1)
    read.notes.push(
      `Agents are named by ${agents.join(' and ')} together. To use only one column, pass --column agent=HEADER.`,
    );
  if (hasAgent || options.agent !== undefined) return read;
  // If we failed to recognise the agent column, rows from different agents would look like samples of one agent.
  if (
    !roles.has('sample') &&
    !roles.has('successes') &&
    new Set(read.attempts.map(({ run, problem_id }) => `${run}\n${problem_id}`)).size < read.attempts.length
  )
    throw faultIn(
      grid.file,
      `some problems appear more than once, and no agent column was recognised. The columns are ${listed(grid)}. Pass --column agent=HEADER, or pass --agent NAME if all rows are samples of one agent.`,
    );
  if (roles.has('run') && read.attempts.some(({ run }) => run !== undefined))
    for (const attempt of read.attempts) attempt.agent = attempt.run ?? agent;
  else {
    read.isNamedAfterFile = true;
    read.notes.push(
      `No column names the agent, so the agent was named "${agent}", after the file. Use --agent to give another name.`,
    );
  }
  return read;
}

export function readTable(grid: Grid, stem: string, options: ReadOptions): ReadResults {
  if (grid.rows.length === 0)
    throw faultIn(grid.file, `there are no rows under its header, ${listed(grid)}.`);
  const roles = rolesIn(grid, options);
  settleCounts(grid, roles, options);
  if (options.agent !== undefined && (roles.has('agent') || !(roles.has('solved') || roles.has('successes'))))
    throw faultIn(
      grid.file,
      'it names its own agents, so --agent does not apply. Leave out --agent, or use --run to name the run.',
    );
  return readLayout(grid, roles, stem, options);
}
