// The overview's table of runs.
import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import { counted } from '../../../core/wording.js';
import { percent, span } from '../../../figures/tables/sheet.js';
import { type Overview, RATES_BY, type RunRow } from '../../api.js';
import { amend, linkToQuery } from '../address.js';
import { dollars, number } from '../numbers.js';
import { WorkspaceState } from '../server.js';
import { Command } from './command.js';
import { Badge, Bar, Choice, Section } from './layout.js';
import { type Column, numberColumn, Table } from './table.js';

const OF_RUN = `SELECT attempt_id, run, problem_id, set_name, repo, qualname, mode, status, solved, score, cost
FROM results
WHERE run = $run AND set_name = $set
ORDER BY problem_id, sample`;

/** In the order of the table. */
const STATES = ['running', 'stopped', 'done'] as const;

type Row = RunRow & { state: (typeof STATES)[number]; hasModes: boolean };

function stateOf({ mark, pending, is_adaptive, estimate }: RunRow, running: string[]): Row['state'] {
  if (running.includes(mark)) return 'running';
  // An adaptive run plans one problem at a time, and gets its estimate at the end.
  return pending > 0 || (is_adaptive && !estimate) ? 'stopped' : 'done';
}

function Progress({ state, planned, pending, is_adaptive }: Row): JSX.Element {
  if (state === 'done') return <span class="muted">done</span>;
  const made = planned - pending;
  const count = is_adaptive ? `${number(made)} made` : `${number(made)} of ${number(planned)}`;
  if (state === 'running') {
    return (
      <span class="progress">
        <progress max={planned} {...(!is_adaptive && { value: made })} aria-label="Attempts made" />
        {count}
      </span>
    );
  }
  return (
    <span
      class="progress"
      title="No command is working on this run. Run its eval command again to continue it."
    >
      <Badge tone="warn">stopped</Badge> {count}
    </span>
  );
}

const Rate = ({ rate, counts }: Row): JSX.Element => (
  <>
    <Bar share={rate}>{percent(rate)}</Bar>
    {typeof counts?.lowest === 'number' && (
      <div class="muted" title="The rate if errors count as unsolved, and if they count as solved">
        {span(counts.lowest, counts.highest ?? null)} with errors
      </div>
    )}
  </>
);

function intervalOf({ counts, estimate }: Row): string {
  const { low = null, high = null } = counts ?? estimate ?? {};
  return `${span(low, high)}${estimate ? ' (estimate)' : ''}`;
}

const ADAPTIVE =
  'The run chose its problems from its earlier outcomes, so solved / graded is biased toward 50%. Its rate is an estimate for the whole set.';

const Name = ({ run, set_name: set, agent, mode, hasModes, is_imported, is_adaptive, had_network }: Row) => (
  <>
    <a href={linkToQuery(OF_RUN, { run, set })}>{run}</a> {is_imported && <Badge>imported</Badge>}{' '}
    {is_adaptive && <Badge hint={ADAPTIVE}>adaptive</Badge>}{' '}
    {had_network && <Badge tone="warn">had network access</Badge>}
    <div class="muted">
      {[!run.includes(agent) && agent, hasModes && `mode ${mode}`].filter(Boolean).join(', ')}
    </div>
  </>
);

const COLUMNS: Column<Row>[] = [
  { name: 'run', title: 'Run', show: Name },
  { name: 'set_name', title: 'Set' },
  { name: 'state', title: 'Progress', show: Progress },
  numberColumn('graded', 'Graded'),
  numberColumn(
    'errors',
    'Errors',
    'Attempts that ended in an infrastructure error. The solve rate leaves them out',
  ),
  numberColumn('solved', 'Solved'),
  {
    ...numberColumn(
      'rate',
      'Solve rate',
      'The mean over problems. For an adaptive run, an estimate for the whole set',
    ),
    show: Rate,
  },
  {
    ...numberColumn('low', '95% interval', 'The Wilson interval, or that of the estimate'),
    show: intervalOf,
  },
  {
    ...numberColumn('cost', 'Cost', 'The total cost. It is unknown if the cost of any attempt is unknown'),
    show: ({ cost }) => dollars(cost),
  },
];

/** Unfinished runs come first. Within a set, the best run comes first. */
const inOrder = (a: Row, b: Row): number =>
  STATES.indexOf(a.state) - STATES.indexOf(b.state) ||
  Number(a.is_imported) - Number(b.is_imported) ||
  a.set_name.localeCompare(b.set_name) ||
  (b.rate ?? -1) - (a.rate ?? -1);

export function RunsTable({ runs, notices, set }: Overview & { set: string | undefined }): JSX.Element {
  const { running } = useContext(WorkspaceState);
  const sets = [...new Set(runs.map(({ set_name }) => set_name))];
  const rows = runs
    .filter(({ set_name }) => set === undefined || set_name === set)
    .map((row) => ({
      ...row,
      low: (row.counts ?? row.estimate)?.low,
      state: stateOf(row, running),
      hasModes: runs.some(({ run, mode }) => run === row.run && mode !== row.mode),
    }))
    .sort(inOrder);
  return (
    <Section title="Runs">
      {(sets.length > 1 || set !== undefined) && (
        <div class="controls">
          <Choice label="Set" value={set} options={sets} none="all" onChange={(set) => amend({ set })} />
        </div>
      )}
      <Table label="Runs" columns={COLUMNS} rows={rows} />
      <details class="notices">
        <summary>
          Where these rates come from{notices.length > 0 && `, and ${counted(notices.length, 'caution')}`}
        </summary>
        <Command args={`stats --by ${RATES_BY}`} />
        {notices.map((notice) => (
          <p key={notice}>{notice}</p>
        ))}
      </details>
    </Section>
  );
}
