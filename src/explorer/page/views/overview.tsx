import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import { sum } from '../../../core/collections.js';
import type { Overview, RepoRow, SetRow } from '../../api.js';
import { linkTo, linkToQuery, type Params } from '../address.js';
import { number } from '../numbers.js';
import { Command } from '../parts/command.js';
import { Badge, Facts, Heading, Section } from '../parts/layout.js';
import { Empty, Pending } from '../parts/notices.js';
import { RunsTable } from '../parts/runs-table.js';
import { type Column, numberColumn, Table } from '../parts/table.js';
import { useView, WorkspaceState } from '../server.js';

// Both lists of problems have the order of the links "Previous" and "Next" on a problem's page.
const PROBLEMS_OF_SET = `SELECT problem_id, set_name, function_id, repo, qualname, method, n_corruptions, failing_tests, difficulty
FROM problems
WHERE set_name = $set
ORDER BY difficulty DESC, problem_id`;
const RESULTS_OF_SET = `SELECT problem_id, set_name, count(solved) AS graded, count(*) FILTER (solved) AS solved
FROM results
WHERE set_name = $set
GROUP BY ALL
ORDER BY problem_id`;
const MEMBERS_OF_SET = `SELECT function_id, repo, qualname, stratum, difficulty
FROM set_members
WHERE set_name = $set
ORDER BY difficulty DESC, function_id`;
const BASELINE = 'SELECT repo, outcome, message FROM baselines WHERE repo = $repo';

function Baseline({ repo, baseline }: RepoRow): JSX.Element {
  if (baseline === null) return <span class="muted">not run</span>;
  if (baseline === 'usable') return <span>usable</span>;
  return (
    <a href={linkToQuery(BASELINE, { repo })}>
      <Badge tone="bad">{baseline}</Badge>
    </a>
  );
}

const REPOS: Column<RepoRow>[] = [
  { name: 'repo', title: 'Repository', show: ({ repo }) => <a href={linkTo('map', { repo })}>{repo}</a> },
  { name: 'origin', title: 'Origin', show: ({ origin }) => <span class="muted">{origin}</span> },
  { name: 'baseline', title: 'Baseline', show: Baseline },
  numberColumn('functions', 'Functions'),
  numberColumn('screened', 'Screened', 'Functions whose removal was tried'),
  numberColumn('tests', 'Passing tests'),
];

const SETS: Column<SetRow>[] = [
  {
    name: 'set_name',
    title: 'Set',
    show: ({ set_name: set, holds, problems }) => {
      const query = holds === 'results' ? RESULTS_OF_SET : problems ? PROBLEMS_OF_SET : MEMBERS_OF_SET;
      return <a href={linkToQuery(query, { set })}>{set}</a>;
    },
  },
  { name: 'holds', title: 'Holds' },
  { ...numberColumn('members', 'Members'), show: ({ members }) => number(members || null) },
  numberColumn('problems', 'Problems'),
];

function Next({ repos, sets, runs, next }: Overview): JSX.Element | null {
  const { running } = useContext(WorkspaceState);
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
  if (next === 'breakpoint report' || running.length > 0) return null;
  return (
    <Empty title="The next step">
      <Command args={next.replace(/^breakpoint /, '')} />
    </Empty>
  );
}

export function OverviewView({ params }: { params: Params }): JSX.Element {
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
    Runs: number(new Set(runs.map(({ run }) => run)).size),
  };
  return (
    <>
      <Heading title="Overview">{workspace}</Heading>
      {repos.length + sets.length + runs.length > 0 && <Facts facts={facts} />}
      <Next {...loaded.data} />
      {runs.length > 0 && <RunsTable {...loaded.data} set={params.set} />}
      {table('Sets', SETS, sets)}
      {table('Repositories', REPOS, repos)}
    </>
  );
}
