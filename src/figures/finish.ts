// What every figure of the catalog gets after it has drawn itself: its axis titles, and a complete caption.
import { isReason, type Reason } from '../stats/reason.js';
import { noticesOf } from '../study/notices.js';
import { withAxisTitles } from './axis-titles.js';
import type { Drawing, Figure, FigureOptions, ResultsFigure, SetFigure } from './figure.js';

function finish(drawing: Drawing | Reason, options: FigureOptions, width: number): Drawing | Reason {
  if (isReason(drawing)) return drawing;
  const caption = [drawing.caption, drawing.spec.description].filter(Boolean).join(' ');
  return {
    ...drawing,
    caption,
    spec: { ...withAxisTitles(drawing.spec, options, width), description: caption },
  };
}

const finishedSetFigure = (figure: SetFigure): SetFigure => ({
  ...figure,
  drawSet: async (index, width, options) =>
    finish(await figure.drawSet(index, width, options), options, width),
});

const finishedResultsFigure = (figure: ResultsFigure): ResultsFigure => ({
  ...figure,
  ...(figure.withoutAttempts && { withoutAttempts: finishedSetFigure(figure.withoutAttempts) }),
  async draw(study, canvas, options) {
    // Even if the user chose oracle and noop, they must stay out of a rate that is pooled over agents.
    const isChosen = study.hasChecks && canvas.styles.agents.chosen.length > 0;
    const showsChecks = (isChosen && figure.showsAgents) || options.runs !== undefined;
    const shown = showsChecks
      ? { ...study, attempts: (given = {}) => study.attempts({ ...given, checks: true }) }
      : study;
    const drawing = finish(await figure.draw(shown, canvas, options), options, canvas.width);
    if (isReason(drawing) || showsChecks || !study.hasChecks) return drawing;
    if (!study.hasAgents)
      return { ...drawing, nothingToShow: 'only the checks oracle and noop have attempts' };
    const leftOut = noticesOf(['filter', 'The checks oracle and noop are left out.']);
    return { ...drawing, notices: [...(drawing.notices ?? []), ...leftOut] };
  },
});

export const finished = (figure: Figure): Figure =>
  'drawSet' in figure ? finishedSetFigure(figure) : finishedResultsFigure(figure);
