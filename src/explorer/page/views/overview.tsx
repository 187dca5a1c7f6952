import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import { sum } from '../../../core/collections.js';
import type { Overview, RepoRow, RunRow, SetRow } from '../../api.js';
import { linkTo, linkToQuery } from '../address.js';
import { dollars, number, percent } from '../numbers.js';
import { Command } from '../parts/command.js';
import { Badge, Bar, Facts, Heading, Section } from '../parts/layout.js';
import { Empty, Pending } from '../parts/notices.js';
import { type Column, Table } from '../parts/table.js';
import { useView, WorkspaceState } from '../server.js';

const OF_RUN = `SELECT attempt_id, run, problem_id, repo, qualname, mode, status, solved, score, cost
FROM results
WHERE run = $run AND set_name = $set
ORDER BY problem_id, sample`;
const PROBLEMS_OF_SET = `SELECT problem_id, function_id, repo, qualname, method, n_corruptions, failing_tests, difficulty
FROM problems
WHERE set_name = $set
ORDER BY difficulty DESC, problem_id`;
const MEMBERS_OF_SET = `SELECT function_id, repo, qualname, stratum, difficulty
FROM set_members
WHERE set_name = $set
ORDER BY difficulty DESC, function_id`;
const BASELINE = 'SELECT repo, outcome, message FROM baselines WHERE repo = $repo';

const count = <Row,>(name: string, title: string, hint?: string): Column<Row> => ({
  name,
  title,
  hint,
  isNumber: true,
});

function Baseline({ repo, baseline }: RepoRow): JSX.Element {
  if (baseline === null) return <span class="muted">not run</span>;
  if (baseline === 'usable') return <span>usable</span>;
  return (
    <a href={linkToQuery(BASELINE, { repo })}>
      <Badge tone="bad">{baseline}</Badge>
    </a>
  );
}

function Progress({ planned, pending }: RunRow): JSX.Element {
  if (pending === 0) return <span class="muted">done</span>;
  return (
    <span class="progress">
      <progress max={planned} value={planned - pending} aria-label="Attempts made" />
      {number(planned - pending)} of {number(planned)}
    </span>
  );
}

const REPOS: Column<RepoRow>[] = [
  { name: 'repo', title: 'Repository', show: ({ repo }) => <a href={linkTo('map', { repo })}>{repo}</a> },
  { name: 'origin', title: 'Origin', show: ({ origin }) => <span class="muted">{origin}</span> },
  { name: 'baseline', title: 'Baseline', show: Baseline },
  count('functions', 'Functions'),
  count('screened', 'Screened', 'Functions whose removal was tried'),
  count('tests', 'Passing tests'),
];

const SETS: Column<SetRow>[] = [
  {
    name: 'set_name',
    title: 'Set',
    show: ({ set_name: set, problems }) => (
      <a href={linkToQuery(problems ? PROBLEMS_OF_SET : MEMBERS_OF_SET, { set })}>{set}</a>
    ),
  },
  { name: 'holds', title: 'Holds' },
  count('members', 'Members'),
  count('problems', 'Problems'),
];

const RUNS: Column<RunRow>[] = [
  {
    name: 'run',
    title: 'Run',
    show: ({ run, set_name: set, is_imported, is_adaptive, with_network }) => (
      <>
        <a href={linkToQuery(OF_RUN, { run, set })}>{run}</a> {is_imported && <Badge>imported</Badge>}
        {is_adaptive && <Badge>adaptive</Badge>}
        {with_network > 0 && <Badge tone="warn">had network access</Badge>}
      </>
    ),
  },
  { name: 'agent', title: 'Agent' },
  { name: 'set_name', title: 'Set' },
  { name: 'pending', title: 'Progress', show: Progress },
  count('graded', 'Graded'),
  count(
    'errors',
    'Errors',
    'Attempts that ended in an infrastructure error. The solve rate leaves them out. The range in brackets shows the rate if they count as unsolved or as solved',
  ),
  count('solved', 'Solved'),
  {
    ...count(
      'solve_rate',
      'Solve rate',
      'Solved / graded. For an adaptive run, an estimate for the whole set',
    ),
    show: ({ solve_rate, solved, graded, errors, is_adaptive, estimate }) => (
      <>
        <Bar share={estimate?.rate ?? solve_rate}>{percent(estimate?.rate ?? solve_rate)}</Bar>
        {estimate && (
          <div title="The 95% interval of the estimate for the whole set">
            estimate ({percent(estimate.low)} to {percent(estimate.high)})
          </div>
        )}
        {errors > 0 && !is_adaptive && (
          <div title="The rate if errors count as unsolved or as solved">
            ({percent(solved / (graded + errors))} to {percent((solved + errors) / (graded + errors))})
          </div>
        )}
      </>
    ),
  },
  {
    ...count('cost', 'Cost', 'The total cost. It is unknown if the cost of any attempt is unknown'),
    show: ({ cost }) => dollars(cost),
  },
];

function Next({ repos, sets, runs, next }: Overview): JSX.Element | null {
  if (repos.length + sets.length + runs.length === 0) {
    return (
      <Empty title="This workspace is empty">
        <p>Add a Python repository that has pytest tests:</p>
        <Command args="add FOLDER" />
        <p>Or run every step on a few real packages. The demo needs no API key:</p>
        <Command args="demo" />
        <p>This page updates while these commands run.</p>
      </Empty>
    );
  }
  // Do not suggest `report`, because the page has its own Figures view. Suggest nothing while a run is in progress.
  if (next === 'breakpoint report' || runs.some(({ pending }) => pending > 0)) return null;
  return (
    <Empty title="The next step">
      <Command args={next.replace(/^breakpoint /, '')} />
    </Empty>
  );
}

export function OverviewView(): JSX.Element {
  const loaded = useView<Overview>('overview');
  const { workspace } = useContext(WorkspaceState);
  if (!loaded.data) return <Pending of={loaded} />;
  const { repos, sets, runs } = loaded.data;
  const table = <Row,>(title: string, columns: Column<Row>[], rows: Row[]) =>
    rows.length > 0 && (
      <Section title={title}>
        <Table label={title} columns={columns} rows={rows} />
      </Section>
    );
  const facts = {
    Repositories: number(repos.length),
    Functions: number(sum(repos.map(({ functions }) => functions ?? 0))),
    Sets: number(sets.length),
    Runs: number(runs.length),
  };
  return (
    <>
      <Heading title="Overview">{workspace}</Heading>
      {repos.length + sets.length + runs.length > 0 && <Facts facts={facts} />}
      <Next {...loaded.data} />
      {table('Runs', RUNS, runs)}
      {table('Sets', SETS, sets)}
      {table('Repositories', REPOS, repos)}
    </>
  );
}
