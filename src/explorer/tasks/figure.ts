// A built-in figure, drawn and rendered by the code that `plot` runs.
import { InputError } from '../../core/errors.js';
import { PromiseCache } from '../../core/promise-cache.js';
import type { Connection } from '../../db/connection.js';
import { Snapshot } from '../../db/explorer/snapshot.js';
import { plotCommand } from '../../figures/command-line.js';
import { type DrawOptions, drawFigure, figureNamed } from '../../figures/draw.js';
import type { Drawing } from '../../figures/figure.js';
import { IMAGE_FORMATS, type ImageFormat } from '../../figures/image-formats.js';
import { renderSvg } from '../../figures/render.js';
import { isReason, type Reason } from '../../stats/reason.js';
import { openResults } from '../../study/open-study.js';
import type { Results } from '../../study/study.js';
import type { FigureAnswer } from '../api.js';

interface Source {
  database: string | null;
  version: string;
}

export interface FigureJob extends Source {
  name: string;
  options: DrawOptions;
}

type Rendered = (Drawing & { svg: string }) | Reason;

/** The cache makes sure that a download is exactly the figure that is on the page. */
const rendered = new PromiseCache<Rendered>(40);

interface OpenIndex {
  version: string;
  snapshot: Snapshot;
  index: Connection;
  results?: Results;
}

let opened: OpenIndex | undefined;

/** One connection serves every figure, until there are new results. */
async function open({ database, version }: Source): Promise<OpenIndex> {
  if (opened?.version === version) return opened;
  const snapshot = await Snapshot.open(database);
  opened?.index.closeSync();
  opened?.snapshot.retire();
  opened = { version, snapshot, index: await snapshot.connect() };
  return opened;
}

async function resultsOf(source: OpenIndex): Promise<Results> {
  source.results ??= await openResults(source.index);
  return source.results;
}

/** Does the work that every figure needs, before the first figure is requested. */
export async function prepareFigures(source: Source): Promise<void> {
  await resultsOf(await open(source));
}

async function render(job: FigureJob): Promise<Rendered> {
  const source = await open(job);
  try {
    const drawing = await drawFigure(source.index, figureNamed(job.name), job.options, () =>
      resultsOf(source),
    );
    return isReason(drawing) ? drawing : { ...drawing, svg: await renderSvg(drawing.spec) };
  } catch (error) {
    if (error instanceof InputError) return { reason: error.message };
    throw error;
  }
}

const renderOnce = (job: FigureJob): Promise<Rendered> =>
  rendered.run(JSON.stringify([job.version, job.name, job.options]), () => render(job));

export async function figure(job: FigureJob): Promise<FigureAnswer> {
  const found = await renderOnce(job);
  if (isReason(found)) return found;
  const { svg, caption, nothingToShow } = found;
  return { svg, caption, nothingToShow, command: plotCommand(job.name, job.options) };
}

export async function figureFile(job: FigureJob & { format: ImageFormat }): Promise<Uint8Array | string> {
  const found = await renderOnce(job);
  if (isReason(found)) throw new InputError(`The figure cannot be drawn: ${found.reason}`);
  return IMAGE_FORMATS[job.format](found.svg, found.spec);
}
