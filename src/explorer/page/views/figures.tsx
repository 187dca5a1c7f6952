import type { JSX } from 'preact';
import type { FigureChoices } from '../../api.js';
import { amend, linkTo, type Params } from '../address.js';
import { Command } from '../parts/command.js';
import { DraftInput } from '../parts/draft-input.js';
import { DrawnFigure, type FigureOptions } from '../parts/drawn-figure.js';
import { Choice, Heading } from '../parts/layout.js';
import { Empty, Pending } from '../parts/notices.js';
import { useView } from '../server.js';

type FigureChoice = FigureChoices['figures'][number];

/**
 * Sets hold different problems, so a figure of attempts shows one set, unless the address has an empty `set`. A figure
 * of code shows all functions by default.
 */
function setOf(
  { needsAttempts }: FigureChoice,
  { sets: [largest] }: FigureChoices,
  { set }: Params,
): string | undefined {
  if (set !== undefined) return set || undefined;
  return needsAttempts && largest?.runs.length ? largest.name : undefined;
}

function optionsOf(figure: FigureChoice, choices: FigureChoices, params: Params): FigureOptions {
  const { takes } = figure;
  const { columns, metric, metrics, a, b } = params;
  return {
    set: setOf(figure, choices, params),
    columns: columns === '1' ? 1 : undefined,
    metric: takes.includes('metric') ? metric : undefined,
    metrics: takes.includes('metrics') ? (metrics?.match(/\w+/g) ?? undefined) : undefined,
    runs: takes.includes('runs') && a !== undefined && b !== undefined ? [a, b] : undefined,
  };
}

type ControlsProps = { takes: string[]; choices: FigureChoices; set: string | undefined; params: Params };

function Controls({ takes, choices, set, params }: ControlsProps): JSX.Element {
  const choice = (label: string, name: string, options: string[], none: string): JSX.Element => (
    <Choice
      key={name}
      {...{ label, options, none }}
      value={params[name]}
      onChange={(value) => amend({ [name]: value })}
    />
  );
  const runs = [...new Set(choices.sets.flatMap(({ name, runs }) => ((set ?? name) === name ? runs : [])))];
  return (
    <div class="controls">
      <Choice
        label="Set"
        value={set}
        options={choices.sets.map(({ name }) => name)}
        none="all together"
        onChange={(name = '') => amend({ set: name, a: null, b: null })}
      />
      {choice('Columns of a paper', 'columns', ['1'], '2')}
      {takes.includes('metric') && choice('Metric', 'metric', choices.metrics, 'default')}
      {takes.includes('runs') && [
        choice('Baseline', 'a', runs, 'second best'),
        choice('Candidate', 'b', runs, 'best'),
      ]}
      {takes.includes('metrics') && (
        <label class="field grow">
          <span>Metrics</span>
          <DraftInput
            placeholder="default, or such as: cyclomatic, pagerank"
            value={params.metrics ?? ''}
            onChange={(event) => amend({ metrics: event.currentTarget.value.trim() || undefined })}
          />
        </label>
      )}
    </div>
  );
}

export function FiguresView({ params }: { params: Params }): JSX.Element {
  const loaded = useView<FigureChoices>('figures');
  if (!loaded.data) return <Pending of={loaded} />;
  const { figures, sets, hasFunctions } = loaded.data;
  const wanted = params.name ?? (sets[0]?.runs.length ? undefined : 'distributions');
  const entry = figures.find(({ name }) => name === wanted) ?? (figures[0] as FigureChoice);
  const options = optionsOf(entry, loaded.data, params);
  const lacksRun = entry.takes.includes('runs') && (params.a === undefined) !== (params.b === undefined);
  const heading = <Heading title="Figures" />;
  if (sets.length === 0 && !hasFunctions) {
    return (
      <>
        {heading}
        <Empty title="There is nothing to draw yet">
          <p>Figures need functions or attempts. Add a repository, and measure its functions:</p>
          <Command args="add FOLDER" />
          <Command args="analyze" />
          <p>Or import results that you already have:</p>
          <Command args="import results FILE" />
          <p>Or run the demo on a few real packages. It needs no API key:</p>
          <Command args="demo" />
        </Empty>
      </>
    );
  }
  return (
    <>
      {heading}
      <div class="gallery">
        <nav aria-label="Figures">
          {figures.map(({ name, title }) => (
            <a
              key={name}
              href={linkTo('figures', { name, set: params.set, columns: params.columns })}
              aria-current={name === entry.name ? 'page' : undefined}
            >
              {title}
            </a>
          ))}
        </nav>
        <section class="card" aria-label={entry.title}>
          <header>
            <h2>{entry.title}</h2>
          </header>
          <Controls takes={entry.takes} choices={loaded.data} set={options.set} params={params} />
          {lacksRun ? (
            <Empty title="Choose both runs, or neither" />
          ) : (
            <DrawnFigure key={JSON.stringify([entry.name, options])} {...entry} options={options} />
          )}
        </section>
      </div>
    </>
  );
}
