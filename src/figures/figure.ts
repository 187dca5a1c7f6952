// The interface of a figure. To add a figure, write its file in catalog/ and list it in figures.ts.
import type { TopLevelSpec } from 'vega-lite';
import type { Connection } from '../db/connection.js';
import type { StudyOptions } from '../pipeline/with-study.js';
import type { Reason } from '../stats/reason.js';
import type { Notice } from '../study/notices.js';
import type { Study } from '../study/study.js';
import type { Styles } from './styles.js';

export interface FigureOptions {
  /** A column or SQL expression, for the horizontal axis. */
  metric?: string | undefined;
  /** Two or more columns or SQL expressions, for a figure that shows several metrics. */
  metrics?: readonly string[] | undefined;
  /** The baseline and the candidate, for `contrast`. */
  runs?: readonly string[] | undefined;
  /** For bootstraps and folds. Default 0. */
  seed?: number | undefined;
  /** The number of quantile bins. Each figure has its own default. */
  bins?: number | undefined;
  /** For `metric`, the values at which to cut the metric, instead of its quantiles. */
  edges?: readonly number[] | undefined;
  /** For `metric`, adds a curve for all agents together. */
  pooledCurve?: boolean | undefined;
  /** The title of the horizontal axis, instead of the figure's own. */
  xLabel?: string | undefined;
  /** The title of the vertical axis. */
  yLabel?: string | undefined;
}

/** The options that only some figures take. */
export type OwnOption = Exclude<keyof FigureOptions, 'xLabel' | 'yLabel'>;

/** The size of a figure in points, with axes and legend. */
export interface Page {
  width: number;
  /** Only if the user asked for one. A chart comes close to it, and size.ts then makes it exact. */
  height?: number | undefined;
}

/** What a chart of agents needs to know. */
export interface Canvas extends Page {
  styles: Styles;
}

export interface Drawing {
  spec: TopLevelSpec;
  /** What the figure shows. The image has no notes, so this also explains its marks. */
  caption: string;
  notices?: Notice[];
  /**
   * Why the figure says nothing, although it could be drawn: "every rate is 100%". Like a `Reason`, it starts in lower
   * case and has no full stop. `plot` draws such a figure with a notice, and the report leaves it out.
   */
  nothingToShow?: string | undefined;
}

interface FigureInfo {
  name: string;
  title: string;
  /** The options that it uses. */
  takes?: OwnOption[];
}

export interface ResultsFigure extends FigureInfo {
  /** True if each agent has its own row, line or point, and false if the figure combines the agents. */
  showsAgents?: boolean;
  draw(study: Study, canvas: Canvas, options: FigureOptions): Promise<Drawing | Reason>;
  /** The report draws the figure once for each variant. Default: once, with no options. */
  variants?(study: Study): Promise<FigureOptions[]>;
  /** What `plot` draws instead while there are no attempts. */
  withoutAttempts?: SetFigure;
}

/** A figure that can be drawn before any attempt is made. */
export interface SetFigure extends FigureInfo {
  drawSet(index: Connection, width: number, options: StudyOptions & FigureOptions): Promise<Drawing | Reason>;
}

export type Figure = ResultsFigure | SetFigure;
