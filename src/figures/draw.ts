// From a figure's name to its Vega-Lite spec, with its data.
import { InputError } from '../core/errors.js';
import type { Connection } from '../db/connection.js';
import { isReason, type Reason } from '../stats/reason.js';
import { type AgentList, openChosen } from '../study/agent-list.js';
import { NO_ATTEMPTS, orWithoutAttempts } from '../study/corpus/corpus.js';
import { messagesOf, type Notice, noticesOf } from '../study/notices.js';
import { openResults } from '../study/open-study.js';
import type { Results, Study } from '../study/study.js';
import type { Drawing, Figure, ResultsFigure } from './figure.js';
import { FIGURES } from './figures.js';
import { checkOptions, type DrawOptions, givenIn } from './options.js';
import { heightOf, widthOf, withHeight } from './size.js';
import { Styles } from './styles.js';

export type { DrawOptions };

export function figureNamed(name: string): Figure {
  const figure = FIGURES.find((known) => known.name === name);
  if (figure) return figure;
  throw new InputError(
    `There is no figure "${name}". Use one of: ${FIGURES.map((known) => known.name).join(', ')}, or custom with --sql and --spec.`,
  );
}

/** For a caller that draws many figures of one study. */
export async function drawOnStudy(
  { study, agents }: { study: Study; agents?: AgentList },
  figure: ResultsFigure,
  options: DrawOptions,
): Promise<Drawing | Reason> {
  const styles = new Styles(study.solvers.all, agents);
  const drawing = await figure.draw(
    study,
    { width: widthOf(options), height: heightOf(options), styles },
    options,
  );
  if (isReason(drawing)) return drawing;
  const key = styles.agents.keyFor(messagesOf([...(drawing.notices ?? []), ...study.notices]).join(' '));
  return withNotices(drawing, [...study.notices, ...noticesOf(['filter', key])]);
}

/** A caller that draws many figures on one connection passes `open`, to open the results once. */
export async function drawFigure(
  index: Connection,
  figure: Figure,
  options: DrawOptions,
  open: (index: Connection) => Promise<Results> = openResults,
): Promise<Drawing | Reason> {
  checkOptions(figure, options);
  const [width, height] = [widthOf(options), heightOf(options)];
  const sized = async (drawing: Drawing | Reason): Promise<Drawing | Reason> =>
    isReason(drawing) ? drawing : { ...drawing, spec: await withHeight(drawing.spec, height) };
  if ('drawSet' in figure) return sized(withNotices(await figure.drawSet(index, width, options)));
  const withAttempts = async (): Promise<Drawing | Reason> =>
    drawOnStudy(await openChosen(await open(index), options), figure, options);
  const { withoutAttempts: other } = figure;
  // A label or a choice of agents was meant for the figure of results, so it must not go to the other figure.
  const isForResults = givenIn(options).some(
    (name) => !/^(set|where|pooled|metrics?|seed|columns|width|height)$/.test(name),
  );
  const without =
    other && !isForResults
      ? async () => withNotices(await other.drawSet(index, width, options), [NO_ATTEMPTS])
      : undefined;
  return sized(await orWithoutAttempts(index, options, withAttempts, without));
}

/** Adds the notices to the caption and to the spec, so that every file made from the spec contains them. */
function withNotices(drawing: Drawing | Reason, general: Notice[] = []): Drawing | Reason {
  if (isReason(drawing)) return drawing;
  const notices = [...(drawing.notices ?? []), ...general];
  const caption = [drawing.caption, ...messagesOf(notices)].join(' ');
  return {
    ...drawing,
    spec: { ...drawing.spec, description: caption, ...(notices.length > 0 && { usermeta: { notices } }) },
    caption,
    notices,
  };
}
