// The interface of a figure. To add a figure, write its file in catalog/ and list it in figures.ts.
import type { TopLevelSpec } from 'vega-lite';
import type { Connection } from '../db/connection.js';
import type { StudyOptions } from '../pipeline/with-study.js';
import type { Reason } from '../stats/reason.js';
import type { CallGraphOptions } from '../study/call-graph/graph.js';
import type { Notice } from '../study/notices.js';
import type { Study } from '../study/study.js';
import type { GraphPlaces } from './call-graph/places.js';
import type { Styles } from './styles.js';

export interface FigureOptions extends CallGraphOptions {
  /** A column or SQL expression, for the horizontal axis. */
  metric?: string | undefined;
  /** Two or more columns or SQL expressions, for a figure that shows several metrics. */
  metrics?: readonly string[] | undefined;
  /** The baseline and the candidate, for `contrast`. */
  runs?: readonly string[] | undefined;
  /** For bootstraps and folds. Default 0. */
  seed?: number | undefined;
}

/** What a chart needs to know about the page that it is drawn on. */
export interface Canvas {
  /** In points, with axes and legend. */
  width: number;
  styles: Styles;
}

export interface Drawing {
  spec: TopLevelSpec;
  /** What the figure shows, in a sentence or two. */
  caption: string;
  notices?: Notice[];
  /** Only for `call-graph`. */
  graph?: GraphPlaces;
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
  takes?: (keyof FigureOptions)[];
}

export interface ResultsFigure extends FigureInfo {
  draw(study: Study, canvas: Canvas, options: FigureOptions): Promise<Drawing | Reason>;
  /** The report draws the figure once for each variant. Default: once, with no options. */
  variants?(study: Study): Promise<FigureOptions[]>;
  /** What `plot` draws instead while there are no attempts. */
  withoutAttempts?: SetFigure;
}

/** A figure that can be drawn before any attempt is made. */
export interface SetFigure extends FigureInfo {
  /** True if one of its options makes it read attempts. */
  canShowRates?: boolean;
  drawSet(index: Connection, width: number, options: StudyOptions & FigureOptions): Promise<Drawing | Reason>;
}

export type Figure = ResultsFigure | SetFigure;
