import { createRequire } from 'node:module';
import { type Font, openSync } from 'fontkit';
import * as vega from 'vega';
import { compile, type TopLevelSpec } from 'vega-lite';
import { THEME } from './theme.js';

// Without a canvas Vega guesses the width of text, and labels collide or are cut.
const font = openSync(createRequire(import.meta.url).resolve('dejavu-fonts-ttf/ttf/DejaVuSans.ttf')) as Font;
const { textMetrics } = vega as unknown as {
  textMetrics: { width: (item: { fontSize?: number }, text: unknown) => number };
};
textMetrics.width = (item, text) =>
  (font.layout(String(text ?? '')).advanceWidth / font.unitsPerEm) * (item.fontSize ?? 11);

/** Any warning is an error: Vega draws a near-empty figure from data that it cannot use, and only logs it. */
export async function renderSvg(spec: TopLevelSpec): Promise<string> {
  const complaints: string[] = [];
  const logger = vega.logger(vega.Warn, undefined, (_method, _level, args) =>
    complaints.push([...args].join(' ')),
  );
  const view = new vega.View(vega.parse(compile(spec, { config: THEME, logger }).spec), {
    renderer: 'none',
    logger,
  });
  try {
    const svg = await view.toSVG();
    if (complaints.length)
      throw new Error(`The figure could not be drawn faithfully: ${complaints.join('; ')}`);
    return svg;
  } finally {
    view.finalize();
  }
}
