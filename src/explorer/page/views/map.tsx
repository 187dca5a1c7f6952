import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { counted, shellWord } from '../../../core/wording.js';
import { CENTRALITIES, COMPLEXITIES, type DifficultyMap, type Region, type RegionRow } from '../../api.js';
import { amend, linkTo, linkToQuery, type Params } from '../address.js';
import { decimal, percent } from '../numbers.js';
import { loadVega } from '../parts/chart.js';
import { Command, Copyable } from '../parts/command.js';
import { Choice, Heading, Section } from '../parts/layout.js';
import { BOUNDS, type Bounds, MapChart } from '../parts/map-chart.js';
import { Empty, Note, Pending } from '../parts/notices.js';
import { type Column, PagedTable, type Position } from '../parts/table.js';
import { useView } from '../server.js';

const NO_BOUNDS = Object.fromEntries([...BOUNDS, 'page'].map((name) => [name, undefined]));

const columnsOf = (x: string, y: string): Column<RegionRow>[] => [
  {
    name: 'qualname',
    title: 'Function',
    show: (row) => <a href={linkTo('function', { id: row.function_id })}>{row.qualname}</a>,
  },
  { name: 'repo', title: 'Repository' },
  { name: 'path', title: 'File', show: ({ path }) => <span class="muted">{path}</span> },
  { name: 'x', title: x, isNumber: true },
  { name: 'y', title: y, isNumber: true },
  { name: 'difficulty', title: 'Difficulty', isNumber: true, show: (row) => decimal(row.difficulty) },
  {
    name: 'failing_tests',
    title: 'Failing tests',
    hint: 'Tests that fail when the body of the function is removed',
    isNumber: true,
  },
  { name: 'graded', title: 'Attempts', isNumber: true },
  { name: 'solve_rate', title: 'Solve rate', isNumber: true, show: (row) => percent(row.solve_rate) },
];

/** Inputs for selecting a region with the keyboard instead of by dragging. */
function Range({ metric, axis, params }: { metric: string; axis: string; params: Params }): JSX.Element {
  const end = (name: string, word: string): JSX.Element => (
    <input
      type="number"
      step="any"
      placeholder={word}
      aria-label={`${metric} ${word}`}
      value={params[name] ?? ''}
      onInput={({ currentTarget }) =>
        currentTarget.validity.badInput ||
        amend({ [name]: currentTarget.value || undefined, page: undefined }, { minor: true })
      }
    />
  );
  return (
    <div class="field range">
      <span>{metric}</span>
      {end(`${axis}0`, 'from')}
      {end(`${axis}1`, 'to')}
    </div>
  );
}

function MakeSet({ sql }: { sql: string }): JSX.Element {
  const [name, setName] = useState('');
  // A name that starts with a dash would be read as a flag.
  const set = shellWord(name.replace(/^[\s-]+/, '').trim() || 'region');
  // Double quotes are easier to read around SQL. We use them if the shell would expand nothing inside them.
  const quoted = /["$`\\!]/.test(sql) ? shellWord(sql) : `"${sql}"`;
  return (
    <>
      <div class="field">
        <span>
          Query · <a href={linkToQuery(sql)}>open it</a>
        </span>
        <Copyable text={sql} label="query" />
      </div>
      <label class="field">
        <span>Make it a set, named</span>
        <input placeholder="region" onInput={(event) => setName(event.currentTarget.value)} />
      </label>
      <Command args={`select ${set} --sql ${quoted}`} />
    </>
  );
}

export function MapView({ params }: { params: Params }): JSX.Element {
  const { x = COMPLEXITIES[0], y = CENTRALITIES[0] } = params;
  const { repo, run, sort = 'difficulty', descending = 'true', page } = params;
  const bounds: Bounds = useMemo(
    () =>
      Object.fromEntries(
        BOUNDS.flatMap((name) =>
          Number.isFinite(Number(params[name] || 'none')) ? [[name, Number(params[name])]] : [],
        ),
      ),
    BOUNDS.map((name) => params[name]),
  );
  const map = useView<DifficultyMap>('map', { x, y, repo, run });
  const region = useView<Region>('region', { x, y, repo, run, ...bounds, sort, descending, page });
  void loadVega();
  if (!map.data) return <Pending of={map} />;
  const { points, repos, unanalysed, own, runs } = map.data;
  if (repos.length === 0) {
    return (
      <>
        <Heading title="Difficulty map" />
        <Empty title="There are no functions to map yet">
          <p>Add a repository, then measure its functions:</p>
          <Command args="add FOLDER" />
          <Command args="analyze" />
        </Empty>
      </>
    );
  }
  const brush = (to: Bounds): void => amend({ ...NO_BOUNDS, ...to }, { minor: true });
  const move = ({ sort, page }: Position): void =>
    amend({ sort: sort?.column, descending: sort?.descending, page: page || undefined }, { minor: true });
  const isBrushed = Object.keys(bounds).length > 0;
  const isRated = points.some(({ graded }) => graded > 0);
  return (
    <>
      <Heading title="Difficulty map">
        Drag over a region to list its functions and make them a set. Click a point to open it.
      </Heading>
      {unanalysed.length > 0 && (
        <>
          <Note>
            These repositories have not been analysed, so they are not shown: {unanalysed.join(', ')}. If you
            make a set now, it may include their functions too.
          </Note>
          <Command args="analyze" />
        </>
      )}
      <div class="map">
        <div class="card">
          <div class="controls">
            <Choice
              label="Complexity"
              value={x}
              options={[...COMPLEXITIES, ...own]}
              onChange={(x) => amend({ x, x0: null, x1: null, page: null })}
            />
            <Choice
              label="Centrality"
              value={y}
              options={[...CENTRALITIES, ...own]}
              onChange={(y) => amend({ y, y0: null, y1: null, page: null })}
            />
            <Choice
              label="Repository"
              value={repo}
              options={repos}
              none="all"
              onChange={(repo) => amend({ repo, page: null })}
            />
            {runs.length > 0 && (
              <Choice
                label="Solve rate of"
                value={run}
                options={runs}
                none="all agents"
                onChange={(run) => amend({ run })}
              />
            )}
          </div>
          {points.length > 0 && (
            <MapChart points={points} x={map.data.x} y={map.data.y} bounds={bounds} onBrush={brush} />
          )}
          <p class="caption">
            {isRated
              ? `Colour shows the solve rate over all graded attempts at problems with one corruption${run === undefined ? ', without oracle and noop' : ''}. Grey points have no such attempts.`
              : 'Colour will show the solve rate, once an agent other than oracle and noop has attempted these functions.'}{' '}
            {map.data.notices.join(' ')}
          </p>
        </div>
        <aside class="card region" aria-label="Region">
          <header>
            <h2 role="status">{region.data && counted(region.data.total, 'function')}</h2>
            {isBrushed && (
              <button type="button" class="link" onClick={() => brush({})}>
                Clear the region
              </button>
            )}
          </header>
          <Range metric={x} axis="x" params={params} />
          <Range metric={y} axis="y" params={params} />
          {region.data && <MakeSet sql={region.data.sql} />}
        </aside>
      </div>
      <Section title={isBrushed ? 'Functions in the region' : 'Functions'}>
        {region.data ? (
          <PagedTable
            label="Functions"
            columns={columnsOf(x, y)}
            {...region.data}
            sort={{ column: sort, descending: descending === 'true' }}
            isBusy={region.isLoading}
            onMove={move}
          />
        ) : (
          <Pending of={region} />
        )}
      </Section>
    </>
  );
}
