// From results to statistics and figures.

import type { PlotOptions, PlotResult } from '../figures/plot.js';
import type { CalibrateOptions, CalibrateResult } from '../pipeline/calibrate/calibrate.js';
import type { CompareOptions } from '../pipeline/compare/compare.js';
import type { StatsOptions, StatsResult } from '../pipeline/stats/stats.js';
import type { ReportOptions, ReportResult } from '../report/report.js';
import type { CompareResult } from '../study/compare.js';
import { checked } from './options.js';

export type { Notice } from '../study/notices.js';
export type {
  CalibrateOptions,
  CalibrateResult,
  CompareOptions,
  CompareResult,
  PlotOptions,
  PlotResult,
  ReportOptions,
  ReportResult,
  StatsOptions,
  StatsResult,
};

/** Solve rates with their intervals, or pass@k, a regression, correlations or curves. A figure that the data cannot give is null, beside a `reason`. */
export async function stats(options: StatsOptions = {}): Promise<StatsResult> {
  return (await import('../pipeline/stats/stats.js')).stats(checked('stats', options));
}

/** A paired test of two runs or agents on the problems that both tried. */
export async function compare(options: CompareOptions): Promise<CompareResult> {
  return (await import('../pipeline/compare/compare.js')).compare(checked('compare', options));
}

/** Fits item response models and a model from features to difficulty, validates it, and stores its predictions. */
export async function calibrate(options: CalibrateOptions = {}): Promise<CalibrateResult> {
  return (await import('../pipeline/calibrate/calibrate.js')).calibrate(checked('calibrate', options));
}

/** Writes one figure as SVG, PNG, PDF, or a Vega-Lite spec with its data. */
export async function plot(options: PlotOptions): Promise<PlotResult> {
  return (await import('../figures/plot.js')).plot(checked('plot', options));
}

/** Writes one self-contained HTML file, with every figure that the data supports. */
export async function report(options: ReportOptions = {}): Promise<ReportResult> {
  return (await import('../report/report.js')).report(checked('report', options));
}
