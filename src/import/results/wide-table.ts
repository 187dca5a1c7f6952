// A matrix: a row for each problem and a column for each agent, or the other way round.
import { faultIn } from '../files/fault.js';
import { faultAt, type Grid, isUnnamed } from '../tables/grid.js';
import { Details } from './details.js';
import type { ReadAttempt, ReadOptions, ReadResults } from './format.js';
import { unclaimed } from './long-table.js';
import { nameAt } from './names.js';
import { notAnOutcome, outcomeOf } from './outcomes.js';
import type { Roles } from './roles.js';
import { isSummary } from './summaries.js';

/** In a matrix, a column with one of these names is more likely to be an agent or a problem. */
const NOT_IN_A_MATRIX = ['solved', 'trials', 'successes', 'run', 'sample', 'status'];

export function readWide(grid: Grid, given: Roles, options: ReadOptions): ReadResults {
  const roles = new Map([...given].filter(([role]) => !NOT_IN_A_MATRIX.includes(role)));
  const byProblem = options.rows ? options.rows === 'problems' : roles.has('problem_id');
  const label = byProblem ? 'problem_id' : 'agent';
  const labels = roles.get(label) ?? [0];
  roles.delete(byProblem ? 'agent' : 'problem_id');
  roles.set(label, labels);
  const details = new Details(grid, roles, [], options);
  const columns = unclaimed(grid, roles).filter(
    (at) => at > Math.min(...labels) || !isUnnamed(grid.header[at] as string),
  );
  const odd = columns.find(
    (at) =>
      isSummary(grid.header[at] as string) ||
      (grid.header[at] === '' && grid.rows.some((cells) => cells[at])),
  );
  if (odd !== undefined)
    throw faultIn(
      grid.file,
      `column ${odd + 1}, ${JSON.stringify(grid.header[odd])}, names no ${byProblem ? 'agent' : 'problem'}. Name it or remove it.`,
    );

  const attempts: ReadAttempt[] = [];
  let notAttempted = 0;
  grid.rows.forEach((cells, row) => {
    const [name, rest] = [nameAt(grid, row, labels), details.of(row)];
    if (isSummary(name))
      throw faultAt(grid, row, `"${name}" looks like a summary of other rows. Remove the line.`);
    for (const at of columns) {
      const [header, outcome] = [grid.header[at] as string, outcomeOf(cells[at] as string)];
      if (outcome === undefined)
        throw faultAt(
          grid,
          row,
          `the table was read as a matrix, but ${notAnOutcome(header, cells[at] as string)} If each row is one attempt, name its outcome with --column solved=HEADER.`,
        );
      if (outcome === 'not attempted') notAttempted += Number(header !== '');
      else {
        const [agent, problem_id] = byProblem ? [header, name] : [name, header];
        const solved = outcome === 'error' ? null : outcome;
        attempts.push({ ...rest, agent, problem_id, solved, line: grid.lines[row] as number });
      }
    }
  });
  const notes = [
    `Each row was read as ${byProblem ? 'a problem, and each other column as an agent' : 'an agent, and each other column as a problem'}.`,
  ];
  return { format: 'wide table', attempts, notAttempted, notes };
}
