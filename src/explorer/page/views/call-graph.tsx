import type { JSX } from 'preact';
import type { CallGraphChoices } from '../../api.js';
import { amend, linkTo, type Params } from '../address.js';
import { Command } from '../parts/command.js';
import { DrawnFigure } from '../parts/drawn-figure.js';
import { GraphPicture } from '../parts/graph-picture.js';
import { Choice, Heading } from '../parts/layout.js';
import { Empty, Pending } from '../parts/notices.js';
import { useView } from '../server.js';

/** The repository, and each folder down to the module, as links. */
function Trail({ repo, params }: { repo: string; params: Params }): JSX.Element {
  const parts = params.module?.split('/') ?? [];
  return (
    <nav class="trail" aria-label="Path">
      {[repo, ...parts].map((name, depth) => (
        <a
          key={depth}
          href={linkTo('graph', { ...params, module: parts.slice(0, depth).join('/') || undefined })}
          aria-current={depth === parts.length ? 'page' : undefined}
        >
          {name}
        </a>
      ))}
    </nav>
  );
}

export function CallGraphView({ params }: { params: Params }): JSX.Element {
  const loaded = useView<CallGraphChoices>('call-graph');
  if (!loaded.data) return <Pending of={loaded} />;
  const { repos, columns } = loaded.data;
  const { repo = repos[0]?.repo, module, problem, colour, metric } = params;
  if (repo === undefined)
    return (
      <>
        <Heading title="Call graph" />
        <Empty title="No repository has been analysed yet">
          <p>Add a Python repository, and build its call graph:</p>
          <Command args="add FOLDER" />
          <Command args="analyze" />
        </Empty>
      </>
    );
  const { sets = [], agents = [] } = repos.find((one) => one.repo === repo) ?? {};
  const isRate = colour === 'solve_rate';
  const attempts = isRate
    ? { set: params.set, agents: params.agent === undefined ? undefined : [params.agent] }
    : {};
  const options = { repo, module, problem, colour, metric, ...attempts };
  const choice = (label: string, name: string, names: string[], usual?: string): JSX.Element => (
    <Choice
      label={label}
      options={names}
      none={usual ? undefined : 'all'}
      value={params[name] ?? usual}
      onChange={(value) => amend({ [name]: value === usual ? null : value })}
    />
  );
  return (
    <>
      <Heading title="Call graph" />
      <div class="controls">
        <Choice
          label="Repository"
          value={repo}
          options={repos.map((one) => one.repo).sort()}
          onChange={(name) => location.assign(linkTo('graph', { repo: name, colour, metric }))}
        />
        {choice('Colour', 'colour', ['solve_rate', ...columns], 'predicted_difficulty')}
        {isRate && choice('Set', 'set', sets)}
        {isRate && choice('Agent', 'agent', agents)}
        {choice('Size', 'metric', columns, 'cyclomatic')}
      </div>
      <div class="card">
        <div class="controls">
          <Trail repo={repo} params={params} />
          {problem !== undefined && (
            <span class="aside">
              Blue marks <a href={linkTo('problem', { id: problem })}>the problem {problem}</a>.
            </span>
          )}
          {(problem ?? params.function) !== undefined && (
            <button type="button" onClick={() => amend({ problem: null, function: null, path: null })}>
              Remove the mark
            </button>
          )}
        </div>
        <DrawnFigure
          key={JSON.stringify(options)}
          name="call-graph"
          title={`The call graph of ${module ?? repo}`}
          options={options}
          around={(image, { graph }) => graph && <GraphPicture {...{ image, graph, params }} />}
        />
      </div>
    </>
  );
}
