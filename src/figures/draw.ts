// From a figure's name to its Vega-Lite spec, with its data. Nothing here renders.
import { checkChoice, checkWhole } from '../core/checks.js';
import { InputError } from '../core/errors.js';
import type { Connection } from '../db/connection.js';
import type { StudyOptions } from '../pipeline/with-study.js';
import { isReason, type Reason } from '../stats/reason.js';
import { NO_ATTEMPTS, orWithoutAttempts } from '../study/corpus/corpus.js';
import { messagesOf, type Notice } from '../study/notices.js';
import { openResults, openStudy } from '../study/open-study.js';
import type { Results } from '../study/study.js';
import type { Drawing, Figure, FigureOptions } from './figure.js';
import { FIGURES } from './figures.js';
import { Styles } from './styles.js';
import { WIDTHS } from './theme.js';

export interface DrawOptions extends StudyOptions, FigureOptions {
  /** The width of the figure in columns of a paper: 1 (240 points) or 2 (500 points, the default). */
  columns?: number | undefined;
}

const FLAGS: Record<keyof FigureOptions, string> = {
  metric: '--metric',
  metrics: '--metrics',
  runs: 'runs',
  seed: '--seed',
  repo: '--repo',
  module: '--module',
  colour: '--colour',
  problem: '--problem',
};

export const widthOf = ({ columns = 2 }: DrawOptions): number =>
  WIDTHS[checkChoice(String(columns), '--columns', ['1', '2'])];

export function figureNamed(name: string): Figure {
  const figure = FIGURES.find((known) => known.name === name);
  if (figure) return figure;
  throw new InputError(
    `There is no figure "${name}". Use one of: ${FIGURES.map((known) => known.name).join(', ')}, or custom with --sql and --spec.`,
  );
}

/** A caller that draws many figures on one connection passes `open`, to open the results once. */
export async function drawFigure(
  index: Connection,
  figure: Figure,
  options: DrawOptions,
  open: (index: Connection) => Promise<Results> = openResults,
): Promise<Drawing | Reason> {
  const width = widthOf(options);
  checkWhole(options.seed, '--seed', 0);
  for (const [option, flag] of Object.entries(FLAGS) as [keyof FigureOptions, string][]) {
    if (options[option] === undefined || figure.takes?.includes(option)) continue;
    const next =
      option === 'runs'
        ? `To show only some runs, add --where "run IN ('A', 'B')".`
        : `Remove ${flag} from the command.`;
    throw new InputError(`The figure ${figure.name} takes no ${flag}. ${next}`);
  }
  if ('drawSet' in figure) {
    const unused = (['outcome', 'errors', 'flaky'] as const).find((name) => options[name] !== undefined);
    if (unused && !figure.canShowRates)
      throw new InputError(
        `The figure ${figure.name} shows no rate, so it takes no --${unused}. Remove --${unused} from the command.`,
      );
    return withNotices(await figure.drawSet(index, width, options));
  }
  const withAttempts = async (): Promise<Drawing | Reason> => {
    const study = await openStudy(await open(index), options);
    const canvas = { width, styles: new Styles(study.solvers.all) };
    return withNotices(await figure.draw(study, canvas, options), study.notices);
  };
  const { withoutAttempts: other } = figure;
  const without =
    other && (async () => withNotices(await other.drawSet(index, width, options), [NO_ATTEMPTS]));
  return orWithoutAttempts(index, options, withAttempts, without);
}

/** Adds the notices to the caption and to the spec, so that every file made from the spec contains them. */
export function withNotices(drawing: Drawing | Reason, general: Notice[] = []): Drawing | Reason {
  if (isReason(drawing)) return drawing;
  const notices = [...(drawing.notices ?? []), ...general];
  const caption = [drawing.caption, ...messagesOf(notices)].join(' ');
  return {
    ...drawing,
    spec: { ...drawing.spec, ...(notices.length > 0 && { usermeta: { notices } }) },
    caption,
    notices,
  };
}
