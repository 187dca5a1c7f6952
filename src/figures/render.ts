import * as vega from 'vega';
import { compile, type TopLevelSpec } from 'vega-lite';
import { textWidth } from './text.js';

// Without a canvas Vega guesses the width of text, and labels collide or are cut.
const { textMetrics } = vega as unknown as {
  textMetrics: { width: (item: { fontSize?: number; fontWeight?: unknown }, text: unknown) => number };
};
textMetrics.width = (item, text) =>
  textWidth(String(text ?? ''), item.fontSize ?? 11) * (item.fontWeight === 'bold' ? 1.13 : 1);

const refuse = (address: string): Promise<never> =>
  Promise.reject(new Error(`a figure loads nothing, and this one asks for ${address}`));
const NO_LOADING = { load: refuse, sanitize: refuse, http: refuse, file: refuse };

/** Any warning is an error: Vega draws a near-empty figure from data that it cannot use, and only logs it. */
export async function renderSvg(spec: TopLevelSpec): Promise<string> {
  const complaints: string[] = [];
  const logger = vega.logger(vega.Warn, undefined, (_method, _level, args) =>
    complaints.push([...args].join(' ')),
  );
  // Vega marks the rows that it is given, and the spec may be written out afterwards.
  const view = new vega.View(vega.parse(compile(structuredClone(spec), { logger }).spec), {
    renderer: 'none',
    logger,
    loader: NO_LOADING,
  });
  try {
    const svg = await view.toSVG();
    // Vega-Lite says this of any chart with a row for each value, even when only its width is to be fitted.
    const faults = complaints.filter((complaint) => !complaint.startsWith('Dropping "fit-y"'));
    if (faults.length) throw new Error(`The figure could not be drawn faithfully: ${faults.join('; ')}`);
    // XML allows no control character, and names come from users' files.
    return svg.replace(/[^\P{Cc}\t\n\r]/gu, ' ');
  } finally {
    view.finalize();
  }
}
