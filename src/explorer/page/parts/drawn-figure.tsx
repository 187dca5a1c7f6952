// One figure, with its caption, its downloads and its command.
import type { JSX } from 'preact';
import { useContext, useState } from 'preact/hooks';
import { messageOf } from '../../../core/errors.js';
import { sentence } from '../../../figures/tables/sheet.js';
import type { FigureAnswer } from '../../api.js';
import { fileName, save } from '../save.js';
import { useView, WorkspaceState } from '../server.js';
import { Copyable } from './command.js';
import { Alert, Empty, Note, Pending } from './notices.js';

const FORMATS = { svg: 'SVG', png: 'PNG', pdf: 'PDF', json: 'Vega-Lite' };
/** Figures are sized in points for a paper, so we enlarge them for the screen. */
const ZOOM = 1.8;

export type FigureOptions = {
  set?: string;
  columns?: number;
  metric?: string;
  metrics?: string[];
  runs?: string[];
};

export function DrawnFigure(props: { name: string; title: string; options: FigureOptions }): JSX.Element {
  const { name, title, options } = props;
  const loaded = useView<FigureAnswer>('figure', {}, { name, options });
  const { flag } = useContext(WorkspaceState);
  const [error, setError] = useState<string>();
  if (!loaded.data) return <Pending of={loaded} />;
  if ('reason' in loaded.data) {
    return (
      <Empty title="This figure cannot be drawn">
        <p>{sentence(loaded.data.reason.replace(/\.$/, ''))}</p>
      </Empty>
    );
  }
  const { svg, caption, command, nothingToShow } = loaded.data;
  const { set, metric, metrics = [], runs = [], columns } = options;
  const words = [name, set, metric, ...metrics, ...runs, columns === 1 ? 'narrow' : undefined];
  const download = (format: string): Promise<void> =>
    save(fileName(words, format), 'figure-file', { name, options, format }).catch((cause: unknown) =>
      setError(messageOf(cause)),
    );
  return (
    <figure>
      {nothingToShow && <Note>This figure says little, because {nothingToShow}.</Note>}
      {/* An SVG inside an img element cannot run scripts or fetch anything. */}
      <img
        src={`data:image/svg+xml,${encodeURIComponent(svg.toWellFormed())}`}
        width={ZOOM * Number(/ width="([\d.]+)"/.exec(svg)?.[1])}
        alt={title}
      />
      <figcaption>
        <Copyable text={caption} label="caption" />
      </figcaption>
      <div class="toolbar">
        <span class="muted">Download</span>
        {Object.entries(FORMATS).map(([format, label]) => (
          <button key={format} type="button" onClick={() => download(format)}>
            {label}
          </button>
        ))}
      </div>
      {error && <Alert>{error}</Alert>}
      {/* A flag must come before "--", if the command has one. */}
      <Copyable text={command.replace(/ -- |$/, (end) => flag + end)} label="command" />
    </figure>
  );
}
