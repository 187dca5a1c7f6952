// A built-in figure, drawn and rendered by the code that `plot` runs.
import { InputError } from '../../core/errors.js';
import { Snapshot } from '../../db/explorer/snapshot.js';
import { type DrawOptions, drawFigure, figureNamed } from '../../figures/draw.js';
import type { Drawing } from '../../figures/figure.js';
import { IMAGE_FORMATS, type ImageFormat } from '../../figures/image-formats.js';
import { renderSvg } from '../../figures/render.js';
import { isReason, type Reason } from '../../stats/reason.js';
import type { FigureAnswer } from '../api.js';

export interface FigureJob {
  database: string | null;
  version: string;
  name: string;
  options: DrawOptions;
}

type Rendered = (Drawing & { svg: string }) | Reason;

const KEPT = 40;
/** A download is then the very figure that is on the page. */
const rendered = new Map<string, Rendered>();

async function render({ database, name, options }: FigureJob): Promise<Rendered> {
  const snapshot = await Snapshot.open(database);
  try {
    const drawing = await snapshot.withConnection((index) => drawFigure(index, figureNamed(name), options));
    return isReason(drawing) ? drawing : { ...drawing, svg: await renderSvg(drawing.spec) };
  } catch (error) {
    if (error instanceof InputError) return { reason: error.message };
    throw error;
  } finally {
    snapshot.retire();
  }
}

async function renderOnce(job: FigureJob): Promise<Rendered> {
  const key = JSON.stringify([job.version, job.name, job.options]);
  const found = rendered.get(key) ?? (await render(job));
  rendered.set(key, found);
  if (rendered.size > KEPT) rendered.delete(rendered.keys().next().value as string);
  return found;
}

export async function figure(job: FigureJob): Promise<FigureAnswer> {
  const found = await renderOnce(job);
  return isReason(found) ? found : { svg: found.svg, caption: found.caption };
}

export async function figureFile(job: FigureJob & { format: ImageFormat }): Promise<Uint8Array | string> {
  const found = await renderOnce(job);
  if (isReason(found)) throw new InputError(`The figure cannot be drawn: ${found.reason}`);
  return IMAGE_FORMATS[job.format](found.svg, found.spec);
}
