import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { CENTRALITIES, COMPLEXITIES, type DifficultyMap, type MapRow } from '../../api.js';
import { amend, keepInHeader, linkTo, type Params } from '../address.js';
import { BOUNDS, type Box, boxIn, isBox } from '../map/box.js';
import { MapChart } from '../map/chart.js';
import { hasRates } from '../map/marks.js';
import { BoxPanel } from '../map/panel.js';
import { decimal, percent } from '../numbers.js';
import { Command } from '../parts/command.js';
import { Choice, Heading, Section } from '../parts/layout.js';
import { Empty, Note, Pending } from '../parts/notices.js';
import { type Column, PagedTable, type Position } from '../parts/table.js';
import { useView } from '../server.js';

const columnsOf = (x: string, y: string): Column<MapRow>[] => [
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

function captionOf({ points, corruptions, runs }: DifficultyMap, run: string | undefined): string {
  if (!hasRates(points)) {
    if (runs.length === 0)
      return 'Colour will show the solve rate, once an agent has attempted these functions.';
    return run === undefined
      ? 'No function on this map has attempts that can be pooled. The runs of oracle and noop are never pooled. Choose a run to see its solve rates.'
      : 'This run has no such graded attempt at a function on this map.';
  }
  const whose = run === undefined ? 'all agents but oracle and noop' : 'this run';
  const problems =
    corruptions === 'one'
      ? 'one corruption.'
      : 'several corruptions. An attempt counts for each function that its problem breaks.';
  return `Colour shows the solve rate of ${whose} on problems with ${problems} Grey points have no attempts that count.`;
}

function Controls({ map, params }: { map: DifficultyMap; params: Params }): JSX.Element {
  const { own, repos, runs, corruptionChoices } = map;
  return (
    <div class="controls">
      <Choice
        label="Complexity"
        value={params.x ?? COMPLEXITIES[0]}
        options={[...COMPLEXITIES, ...own]}
        onChange={(x) => amend({ x, x0: null, x1: null, page: null })}
      />
      <Choice
        label="Centrality"
        value={params.y ?? CENTRALITIES[0]}
        options={[...CENTRALITIES, ...own]}
        onChange={(y) => amend({ y, y0: null, y1: null, page: null })}
      />
      <Choice
        label="Repository"
        value={params.repo}
        options={repos}
        none="all"
        onChange={(repo) => amend({ repo, page: null })}
      />
      {runs.length > 0 && (
        <Choice
          label="Solve rate of"
          value={params.run}
          options={runs}
          none="all agents"
          onChange={(run) => amend({ run })}
        />
      )}
      {corruptionChoices.length > 1 && (
        <Choice
          label="Corruptions"
          value={map.corruptions}
          options={corruptionChoices}
          onChange={(corruptions) => amend({ corruptions })}
        />
      )}
    </div>
  );
}

export function MapView({ params }: { params: Params }): JSX.Element {
  const { x = COMPLEXITIES[0], y = CENTRALITIES[0] } = params;
  const { repo, run, corruptions, sort = 'difficulty', descending = 'true', page } = params;
  const box = boxIn(params);
  const [dragged, setDragged] = useState<Box>();
  const loaded = useView<DifficultyMap>('map', {
    x,
    y,
    repo,
    run,
    corruptions,
    ...box,
    sort,
    descending,
    page,
  });
  const map = loaded.data;
  useLayoutEffect(() => {
    if (map && !loaded.isLoading) keepInHeader();
  }, [params, loaded.isLoading]);
  if (!map) return <Pending of={loaded} />;
  if (map.repos.length === 0) {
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
  const choose = (to: Box): void => {
    if (BOUNDS.some((name) => to[name] !== box[name]))
      amend({ x0: to.x0, x1: to.x1, y0: to.y0, y1: to.y1, page: null });
  };
  const move = ({ sort, page }: Position): void =>
    amend({ sort: sort?.column, descending: sort?.descending, page: page || undefined }, { minor: true });
  const isBusy = loaded.isLoading || dragged !== undefined;
  return (
    <>
      <Heading title="Difficulty map">
        Drag over a region to list its functions and make them a set. Drag the box to move it. Click a point
        to open it.
      </Heading>
      {map.unanalysed.length > 0 && (
        <>
          <Note>
            These repositories have not been analysed, so they are not shown: {map.unanalysed.join(', ')}. If
            you make a set now, it may include their functions too.
          </Note>
          <Command args="analyze" />
        </>
      )}
      <div class="map">
        <div class="card">
          <Controls map={map} params={params} />
          {map.points.length > 0 && (
            <MapChart map={map} box={dragged ?? box} onDrag={setDragged} onChoose={choose} />
          )}
          <p class="caption">{[captionOf(map, run), ...map.notices].join(' ')}</p>
        </div>
        <BoxPanel {...{ map, params, isBusy }} onClear={isBox(box) ? () => choose({}) : undefined} />
      </div>
      <Section title={isBox(box) ? 'Functions in the region' : 'Functions'}>
        <PagedTable
          label="Functions"
          columns={columnsOf(map.x, map.y)}
          {...map.selected}
          sort={{ column: sort, descending: descending === 'true' }}
          isBusy={isBusy}
          onMove={move}
        />
      </Section>
    </>
  );
}
