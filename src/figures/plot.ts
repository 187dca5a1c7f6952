import { extname } from 'node:path';
import { checkChoice } from '../core/checks.js';
import { InputError, messageOf } from '../core/errors.js';
import { withIndex } from '../db/read.js';
import type { Params } from '../db/user-query.js';
import { saveFile } from '../pipeline/save-file.js';
import { filesReadBy } from '../pipeline/sql/query-text.js';
import { sql } from '../pipeline/sql/sql.js';
import { openStage } from '../pipeline/stage.js';
import { isReason } from '../stats/reason.js';
import type { Notice } from '../study/notices.js';
import { customSpec, readSpec } from './custom.js';
import { type DrawOptions, drawFigure, figureNamed, widthOf } from './draw.js';
import type { Drawing } from './figure.js';
import { IMAGE_FORMATS, type ImageFormat } from './image-formats.js';
import { renderSvg } from './render.js';

export interface PlotOptions extends DrawOptions {
  /** A figure's name, or `custom` for `sql` and `spec`. */
  figure: string;
  /** The file to write. Default: figures/NAME.svg in the workspace. */
  out?: string | undefined;
  /** `json` is the Vega-Lite spec with its data. Default: by the extension of `out`, else `svg`. */
  format?: ImageFormat | undefined;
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
  notices: Notice[];
}

type Rendered = Drawing & { svg: string };

async function custom(options: PlotOptions): Promise<Rendered> {
  if (options.sql === undefined || options.spec === undefined)
    throw new InputError('A custom figure needs --sql QUERY and --spec FILE.');
  const unused = (
    ['set', 'where', 'outcome', 'errors', 'flaky', 'pooled', 'seed', 'metric', 'metrics', 'runs'] as const
  ).find((name) => options[name] !== undefined);
  if (unused)
    throw new InputError(
      `--${unused} does not apply to a custom figure. Remove it, and select the data in the --sql query instead.`,
    );
  const spec = customSpec(
    readSpec(options.spec),
    await sql({ ...options, query: options.sql }),
    widthOf(options),
  );
  try {
    return { spec, caption: '', svg: await renderSvg(spec) };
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
  return { ...drawing, svg: await renderSvg(drawing.spec) };
}

export async function plot(options: PlotOptions): Promise<PlotResult> {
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
  const { spec, svg, caption, notices = [] } = await draw(options);
  const inputs = [options.spec, ...(query === undefined ? [] : filesReadBy(query, options.params, out))];
  const file = { out, usual: `figures/${options.figure}.${format}`, inputs };
  const path = saveFile(stage, file, await IMAGE_FORMATS[format](svg, spec));
  return { path, format, caption, notices };
}
