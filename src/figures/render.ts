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
  Promise.reject(new Error(`a figure cannot load files or URLs, but this spec asks for ${address}`));
const NO_LOADING = { load: refuse, sanitize: refuse, http: refuse, file: refuse };

/**
 * Any warning is treated as an error. If Vega cannot use the data, it only logs a warning and draws an almost empty
 * figure.
 */
export async function renderSvg(spec: TopLevelSpec): Promise<string> {
  const complaints: string[] = [];
  const logger = vega.logger(vega.Warn, undefined, (_method, _level, args) =>
    complaints.push([...args].join(' ')),
  );
  // Copy the spec, because Vega modifies the data rows and the caller may save the spec afterwards.
  const view = new vega.View(vega.parse(compile(structuredClone(spec), { logger }).spec), {
    renderer: 'none',
    logger,
    loader: NO_LOADING,
  });
  try {
    const svg = await view.toSVG();
    // Vega-Lite gives this harmless warning for any chart with a row for each value, even if only the width is fitted.
    const faults = complaints.filter((complaint) => !complaint.startsWith('Dropping "fit-y"'));
    if (faults.length) throw new Error(`The figure could not be drawn correctly: ${faults.join('; ')}`);
    // XML allows no control character, and names come from users' files.
    return svg.replace(/[^\P{Cc}\t\n\r]/gu, ' ');
  } finally {
    view.finalize();
  }
}
