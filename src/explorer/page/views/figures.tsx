import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { messageOf } from '../../../core/errors.js';
import { shellWord } from '../../../core/wording.js';
import type { FigureAnswer, FigureChoices } from '../../api.js';
import { amend, linkTo, type Params } from '../address.js';
import { Command } from '../parts/command.js';
import { DraftInput } from '../parts/draft-input.js';
import { Choice, Heading } from '../parts/layout.js';
import { Alert, Empty, Pending } from '../parts/notices.js';
import { save } from '../save.js';
import { useView } from '../server.js';

const FORMATS = { svg: 'SVG', png: 'PNG', pdf: 'PDF', json: 'Vega-Lite' };
/** Figures are sized in points for a paper, so we enlarge them for the screen. */
const ZOOM = 1.8;

type FigureChoice = FigureChoices['figures'][number];
type Options = { set?: string; columns?: number; metric?: string; metrics?: string[]; runs?: string[] };

function optionsOf({ takes }: FigureChoice, { set, columns, metric, metrics, a, b }: Params): Options {
  return {
    set,
    columns: columns === '1' ? 1 : undefined,
    metric: takes.includes('metric') ? metric : undefined,
    metrics: takes.includes('metrics') ? (metrics?.match(/\w+/g) ?? undefined) : undefined,
    runs: takes.includes('runs') && a !== undefined && b !== undefined ? [a, b] : undefined,
  };
}

function commandOf(name: string, { runs = [], ...flags }: Options): string {
  const given = Object.entries(flags).flatMap(([flag, value]) =>
    value === undefined ? [] : [`--${flag}`, String(value)],
  );
  return ['plot', name, ...runs, ...given].map(shellWord).join(' ');
}

function Drawn({ name, title, options }: FigureChoice & { options: Options }): JSX.Element {
  const loaded = useView<FigureAnswer>('figure', {}, { name, options });
  const [error, setError] = useState<string>();
  if (!loaded.data) return <Pending of={loaded} />;
  if ('reason' in loaded.data) {
    const { reason } = loaded.data;
    return (
      <Empty title="This figure cannot be drawn">
        <p>{reason.replace(/^./, (first) => first.toUpperCase()).replace(/\.?$/, '.')}</p>
      </Empty>
    );
  }
  const { svg, caption } = loaded.data;
  const download = (format: string): Promise<void> =>
    save(`${name}.${format}`, 'figure-file', { name, options, format }).catch((cause: unknown) =>
      setError(messageOf(cause)),
    );
  return (
    <figure>
      {/* An SVG inside an img element cannot run scripts or fetch anything. */}
      <img
        src={`data:image/svg+xml,${encodeURIComponent(svg.toWellFormed())}`}
        width={ZOOM * Number(/ width="([\d.]+)"/.exec(svg)?.[1])}
        alt={title}
      />
      <figcaption class="caption">{caption}</figcaption>
      <div class="toolbar">
        <span class="muted">Download</span>
        {Object.entries(FORMATS).map(([format, label]) => (
          <button key={format} type="button" onClick={() => download(format)}>
            {label}
          </button>
        ))}
      </div>
      {error && <Alert>{error}</Alert>}
      <Command args={commandOf(name, options)} />
    </figure>
  );
}

type ControlsProps = { takes: string[]; choices: FigureChoices; params: Params };

function Controls({ takes, choices, params }: ControlsProps): JSX.Element {
  const choice = (label: string, name: string, options: string[], none: string): JSX.Element => (
    <Choice
      key={name}
      {...{ label, options, none }}
      value={params[name]}
      onChange={(value) => amend({ [name]: value })}
    />
  );
  return (
    <div class="controls">
      {choice('Set', 'set', choices.sets, 'all')}
      {choice('Columns of a paper', 'columns', ['1'], '2')}
      {takes.includes('metric') && choice('Metric', 'metric', choices.metrics, 'default')}
      {takes.includes('runs') && [
        choice('Baseline', 'a', choices.runs, 'second best'),
        choice('Candidate', 'b', choices.runs, 'best'),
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
  const { figures, sets, runs, hasFunctions } = loaded.data;
  const wanted = params.name ?? (runs.length === 0 ? 'distributions' : undefined);
  const entry = figures.find(({ name }) => name === wanted) ?? (figures[0] as FigureChoice);
  const options = optionsOf(entry, params);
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
          <Controls takes={entry.takes} choices={loaded.data} params={params} />
          {lacksRun ? (
            <Empty title="Choose both runs, or neither" />
          ) : (
            <Drawn key={JSON.stringify([entry.name, options])} {...entry} options={options} />
          )}
        </section>
      </div>
    </>
  );
}
