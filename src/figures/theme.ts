import type { Config } from 'vega-lite';

export const FONT = 'DejaVu Sans, Verdana, sans-serif';

/** Okabe and Ito's colour-blind-safe palette, without its yellow, which is faint on white. */
const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#000000'];
const SHAPES = ['circle', 'square', 'triangle-up', 'diamond', 'cross', 'triangle-down'];

/** The two lists differ in length, so 42 series go by before a colour and a shape pair up again. */
export function seriesStyles(names: string[]): { colours: string[]; shapes: string[] } {
  return {
    colours: names.map((_, at) => COLOURS[at % COLOURS.length] as string),
    shapes: names.map((_, at) => SHAPES[at % SHAPES.length] as string),
  };
}

export const THEME: Config = {
  font: FONT,
  background: 'white',
  view: { stroke: null },
  axis: {
    labelFontSize: 11,
    titleFontSize: 12,
    titleFontWeight: 'normal',
    titlePadding: 10,
    gridColor: '#ebebeb',
    domainColor: '#888',
    tickColor: '#888',
  },
  legend: { labelFontSize: 11, labelLimit: 320, symbolLimit: 0, symbolOpacity: 1 },
};
