import { extname, resolve } from 'node:path';
import { checkChoice, flagOf } from '../core/checks.js';
import { InputError, messageOf } from '../core/errors.js';
import { withIndex } from '../db/read.js';
import type { Params } from '../db/user-query.js';
import { saveFile } from '../pipeline/save-file.js';
import { filesReadBy } from '../pipeline/sql/query-text.js';
import { sql } from '../pipeline/sql/sql.js';
import { notify, openStage, type Stage } from '../pipeline/stage.js';
import { isReason } from '../stats/reason.js';
import { writeAtomically } from '../store/atomic.js';
import { prepareOutput, writeUnnamed } from '../store/outputs.js';
import { type Notice, noticesOf } from '../study/notices.js';
import { captionFile } from './caption-file.js';
import { customSpec, readSpec } from './custom.js';
import { type DrawOptions, drawFigure, figureNamed } from './draw.js';
import type { Drawing } from './figure.js';
import { IMAGE_FORMATS, type ImageFormat } from './image-formats.js';
import { givenIn } from './options.js';
import { type Layout, layoutOf } from './render.js';
import { overridden, paperFigure } from './settings.js';
import { readSettings } from './settings-file.js';
import { heightOf, widthOf, withHeight } from './size.js';

export interface PlotOptions extends DrawOptions {
  /** A figure's name, the name of a section of `settings`, or `custom` for `sql` and `spec`. */
  figure: string;
  /** The file to write. Default: figures/NAME.svg in the workspace. */
  out?: string | undefined;
  /** `json` is the Vega-Lite spec with its data. Default: by the extension of `out`, else `svg`. */
  format?: ImageFormat | undefined;
  /** The file for the caption, which is LaTeX if it ends in `.tex`. Default: the figure's path, with `.caption.txt` added. */
  caption?: string | undefined;
  /** The label in a LaTeX caption. */
  label?: string | undefined;
  /** A TOML file with the settings of a paper. The other options win over it. */
  settings?: string | undefined;
  /** SQL, a file or a name from queries/. */
  sql?: string | undefined;
  params?: Params | undefined;
  /** A file that holds a Vega-Lite spec. The query's rows become its data. */
  spec?: string | undefined;
}

export interface PlotResult {
  path: string;
  format: ImageFormat;
  /** What the figure shows, and what was left out of it. */
  caption: string;
  /** Null for a custom figure, which has no caption. */
  caption_path: string | null;
  notices: Notice[];
}

type Rendered = Drawing & Pick<Layout, 'svg' | 'fault'>;

async function custom(options: PlotOptions): Promise<Rendered> {
  if (options.sql === undefined || options.spec === undefined)
    throw new InputError('A custom figure needs --sql QUERY and --spec FILE.');
  const unused =
    givenIn(options).find((name) => !['columns', 'width', 'height'].includes(name)) ??
    (['settings', 'caption', 'label'] as const).find((name) => options[name] !== undefined);
  if (unused)
    throw new InputError(
      `${flagOf(unused)} does not apply to a custom figure. Remove it. The --sql query selects the data, and the --spec file says how it looks.`,
    );
  const height = heightOf(options);
  const given = customSpec(
    readSpec(options.spec),
    await sql({ ...options, query: options.sql }),
    widthOf(options),
  );
  try {
    const spec = await withHeight(
      height && 'autosize' in given ? ({ height, ...given } as typeof given) : given,
      height,
    );
    return { spec, caption: '', svg: (await layoutOf(spec)).svg, fault: undefined };
  } catch (error) {
    throw new InputError(
      `${options.spec}: ${messageOf(error).slice(0, 400)}\nCorrect the spec or the query.`,
    );
  }
}

async function builtIn(options: PlotOptions): Promise<Rendered> {
  const figure = figureNamed(options.figure);
  if ((options.sql ?? options.spec ?? options.params) !== undefined)
    throw new InputError(
      '--sql, --param and --spec can only be used with "plot custom". Filter this figure with --where.',
    );
  const drawing = await withIndex(openStage(options).workspace, (index) =>
    drawFigure(index, figure, options),
  );
  if (isReason(drawing))
    throw new InputError(
      `The figure ${figure.name} cannot be drawn: ${drawing.reason}. "breakpoint report" draws every figure that the data supports.`,
    );
  return { ...drawing, ...(await layoutOf(drawing.spec)) };
}

function withSettings(options: PlotOptions): PlotOptions {
  if (options.settings === undefined || options.figure === 'custom') return options;
  const { figure, options: own, format } = paperFigure(readSettings(options.settings), options.figure);
  const merged = { ...overridden(own, options), figure: figure.name };
  return extname(options.out ?? '') ? merged : { ...merged, format: options.format ?? format };
}

/** The user did not name the usual file, so a caption that the user has edited there is not overwritten. */
function saveUsualCaption(stage: Stage, figure: string, caption: string): string {
  stage.workspace.create();
  const { path, notes } = writeUnnamed(stage.workspace, `${figure}.caption.txt`, caption);
  for (const note of notes) notify(stage, note);
  return path;
}

export async function plot(given: PlotOptions): Promise<PlotResult> {
  const options = withSettings(given);
  const stage = openStage(options);
  const { out, sql: query } = options;
  const extension = extname(out ?? '')
    .slice(1)
    .toLowerCase();
  const formats = Object.keys(IMAGE_FORMATS) as ImageFormat[];
  const format = checkChoice(
    options.format ?? (extension || 'svg'),
    options.format ? '--format' : "--out's extension",
    formats,
  );
  if (extension !== format && formats.includes(extension as ImageFormat))
    throw new InputError(
      `--format ${format} does not match ${options.out}. Remove --format, or change the file's extension.`,
    );
  const draw = options.figure === 'custom' ? custom : builtIn;
  const { spec, svg, caption, fault, nothingToShow, notices = [] } = await draw(options);
  const read = query === undefined ? [] : filesReadBy(query, options.params, out);
  const inputs = [options.spec, options.settings, ...read];
  const text = captionFile(options.caption ?? '', caption, options.label);
  const captionOut = options.caption === undefined ? undefined : prepareOutput(options.caption, inputs);
  if (out !== undefined && captionOut === resolve(out))
    throw new InputError('--caption and --out name the same file. Give the caption a file of its own.');
  const file = { out, usual: `figures/${given.figure}.${format}`, inputs };
  const path = saveFile(stage, file, await IMAGE_FORMATS[format](svg, spec));
  if (captionOut) writeAtomically(captionOut, text);
  const caption_path = captionOut ?? (caption ? saveUsualCaption(stage, path, text) : null);
  // These are for the author and not for the reader, so they are not part of the caption.
  const warnings = noticesOf(
    [
      'weak_evidence',
      nothingToShow !== undefined &&
        `This figure has nothing to show: ${nothingToShow}. "breakpoint report" leaves it out.`,
    ],
    ['layout', fault ?? false],
  );
  for (const { message } of warnings) notify(stage, message);
  return { path, format, caption, caption_path, notices: [...notices, ...warnings] };
}
