// The figures of one section of the report, and the reasons why others are missing.
import { pick } from '../core/collections.js';
import { startTask } from '../core/progress.js';
import { counted } from '../core/wording.js';
import type { Connection } from '../db/connection.js';
import { plotCommand } from '../figures/command-line.js';
import { type DrawOptions, drawFigure, drawOnStudy } from '../figures/draw.js';
import type { Figure, FigureOptions } from '../figures/figure.js';
import { renderSvg } from '../figures/render.js';
import { sentence } from '../figures/tables/sheet.js';
import { titleOf } from '../figures/wording.js';
import type { StudyOptions } from '../pipeline/with-study.js';
import { asReason, isReason } from '../stats/reason.js';
import type { Notice } from '../study/notices.js';
import type { Study } from '../study/study.js';
import { folded, Html, html, table } from './html.js';

export interface WantedFigure {
  figure: Figure;
  variant?: FigureOptions;
}

export interface ListedFigure {
  figure: string;
  /** Null if the figure is in the report. */
  reason: string | null;
  /** The command that makes exactly this figure. With `paper`, the file commands.sh has it instead. */
  command?: string;
}

export interface FigureSource {
  index: Connection;
  options: StudyOptions;
  /** Absent if there are no attempts. */
  study?: Study;
  /** What the section has already said, so that no caption needs to repeat it. */
  told: readonly Notice[];
}

const MOST_OPEN = 8;

function optionsFor({ figure, variant }: WantedFigure, options: StudyOptions): DrawOptions {
  const ofRates = 'draw' in figure && pick(options, 'outcome', 'errors', 'flaky');
  return { ...pick(options, 'set', 'where', 'pooled'), ...ofRates, ...variant };
}

/** The first figures of `wanted` that have something to show are open, and the others are folded away. */
export async function figureList(
  { index, options, study, told }: FigureSource,
  wanted: readonly WantedFigure[],
): Promise<{ body: Html; figures: ListedFigure[] }> {
  const task = `${options.set ?? 'The corpus'}: drawing figures`;
  const advance = startTask(options.onEvent ?? (() => {}), task, wanted.length);
  const [shown, missing, figures]: [Html[], string[][], ListedFigure[]] = [[], [], []];
  for (const one of wanted) {
    options.signal?.throwIfAborted();
    const { figure, variant } = one;
    const own = optionsFor(one, options);
    const title = variant?.metric ? `${figure.title}: ${titleOf(variant.metric)}` : figure.title;
    const command = plotCommand(figure.name, own);
    const work =
      study && 'draw' in figure ? drawOnStudy({ study }, figure, own) : drawFigure(index, figure, own);
    const drawing = await work.catch(asReason);
    const reason = isReason(drawing) ? drawing.reason : (drawing.nothingToShow ?? null);
    figures.push({ figure: figure.name, reason, command });
    if (reason !== null) missing.push([title, sentence(reason)]);
    else if (!isReason(drawing)) {
      const caption = told.reduce((text, { message }) => text.replace(` ${message}`, ''), drawing.caption);
      shown.push(html`<h3>${title}</h3>
<figure>${new Html(await renderSvg(drawing.spec))}
<figcaption>${caption} <code>${command}</code></figcaption></figure>\n`);
    }
    advance();
  }
  const more = shown.splice(MOST_OPEN);
  const body = html`${shown}
${more.length > 0 && folded(counted(more.length, 'more figure'), more)}
${missing.length > 0 && folded(`${counted(missing.length, 'figure')} left out, and why`, table(['Figure', 'Why'], missing, 2))}`;
  return { body, figures };
}
