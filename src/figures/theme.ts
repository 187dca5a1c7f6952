// One look for every figure. Sizes are in points, so a figure goes into a paper unscaled.
import type { Config } from 'vega-lite';

const FONT = 'DejaVu Sans, Verdana, sans-serif';
export const FONT_SIZE = { label: 7, title: 8, note: 6.5 };
/** The width of one column of a two-column paper, and the width of both columns. */
export const WIDTHS = { 1: 240, 2: 500 };
export const PADDING = 4;
export const INK = { text: '#222222', quiet: '#5c5c5c', line: '#8c8c8c', faint: '#b0b0b0', grid: '#ebebeb' };

/** Okabe and Ito's colour-blind-safe palette, without its yellow, which is faint on white. */
export const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#3b3b3b'];
export const SHAPES = ['circle', 'square', 'triangle-up', 'diamond', 'triangle-down', 'cross'];
export const DASHED = { strokeWidth: 0.7, strokeDash: [3, 2] };

const label = { labelFontSize: FONT_SIZE.label, labelColor: INK.text };
const title = { titleFontSize: FONT_SIZE.title, titleFontWeight: 'normal', titleColor: INK.text } as const;

export const THEME: Config = {
  font: FONT,
  background: 'white',
  padding: PADDING,
  view: { stroke: null },
  range: {
    category: COLOURS,
    ramp: { scheme: 'viridis' },
    heatmap: { scheme: 'viridis' },
    diverging: { scheme: 'blueorange' },
  },
  mark: { color: COLOURS[0] as string, aria: false },
  text: { fontSize: FONT_SIZE.label, color: INK.text },
  point: { filled: true, size: 22, opacity: 1 },
  line: { strokeWidth: 1.25 },
  axis: {
    ...label,
    ...title,
    titlePadding: 5,
    tickSize: 3,
    gridColor: INK.grid,
    gridWidth: 0.5,
    domainColor: INK.line,
    domainWidth: 0.6,
    tickColor: INK.line,
    tickWidth: 0.6,
  },
  legend: {
    ...label,
    ...title,
    titleFontSize: FONT_SIZE.label,
    orient: 'top',
    offset: 8,
    labelLimit: 0,
    symbolLimit: 0,
    symbolSize: 30,
    symbolOpacity: 1,
    gradientThickness: 6,
    gradientLength: 90,
  },
  header: { ...label, labelPadding: 3, labelLimit: 0, title: null },
  title: { fontSize: FONT_SIZE.title, fontWeight: 'normal', color: INK.text },
};
