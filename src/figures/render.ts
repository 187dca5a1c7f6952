import * as vega from 'vega';
import { compile, type TopLevelSpec } from 'vega-lite';
import { textWidth } from './text.js';
import { PADDING } from './theme.js';

// Without a canvas Vega guesses the width of text, and labels collide or are cut.
const { textMetrics } = vega as unknown as {
  textMetrics: { width: (item: { fontSize?: number; fontWeight?: unknown }, text: unknown) => number };
};
textMetrics.width = (item, text) =>
  textWidth(String(text ?? ''), item.fontSize ?? 11) * (item.fontWeight === 'bold' ? 1.13 : 1);

const refuse = (address: string): Promise<never> =>
  Promise.reject(new Error(`a figure cannot load files or URLs, but this spec asks for ${address}`));
const NO_LOADING = { load: refuse, sanitize: refuse, http: refuse, file: refuse };

interface Box {
  x1: number;
  x2: number;
  y1: number;
  y2: number;
}

/** A mark of Vega's scene, or one of its items. */
interface SceneNode {
  marktype?: string;
  items?: SceneNode[];
  bounds: Box;
  x?: number;
  y?: number;
  text?: unknown;
  angle?: number;
  opacity?: number;
}

/**
 * Any warning is treated as an error. If Vega cannot use the data, it only logs a warning and draws an almost empty
 * figure.
 */
async function rendered(spec: TopLevelSpec): Promise<{ svg: string; scene: SceneNode; origin: number[] }> {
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
    const { root } = view.scenegraph() as unknown as { root: SceneNode };
    return { svg: svg.replace(/[^\P{Cc}\t\n\r]/gu, ' '), scene: root, origin: view.origin() };
  } finally {
    view.finalize();
  }
}

export const renderSvg = async (spec: TopLevelSpec): Promise<string> => (await rendered(spec)).svg;

export function sizeOf(svg: string): [width: number, height: number] {
  const [, width, height] = /<svg[^>]* width="([\d.]+)" height="([\d.]+)"/.exec(svg) ?? [];
  return [Number(width), Number(height)];
}

/** Slanted text is skipped, because its box is much larger than its letters. */
function textsIn(mark: SceneNode, left = 0, top = 0): (Box & { text: string })[] {
  return (mark.items ?? []).flatMap(({ items = [], x = 0, y = 0, bounds, opacity, angle = 0, ...item }) => {
    if (mark.marktype === 'group') return items.flatMap((inner) => textsIn(inner, left + x, top + y));
    const text = [item.text].flat().join(' ').trim();
    if (mark.marktype !== 'text' || opacity === 0 || angle % 90 !== 0 || text === '') return [];
    return { text, x1: left + bounds.x1, x2: left + bounds.x2, y1: top + bounds.y1, y2: top + bounds.y2 };
  });
}

export interface Layout {
  svg: string;
  width: number;
  height: number;
  /** Says which text is hard to read, if some text covers another or leaves the figure. */
  fault: string | undefined;
}

export async function layoutOf(spec: TopLevelSpec): Promise<Layout> {
  const {
    svg,
    scene,
    origin: [left = 0, top = 0],
  } = await rendered(spec);
  const [width, height] = sizeOf(svg);
  const texts = textsIn(scene, left + PADDING, top + PADDING).sort((a, b) => a.y1 - b.y1);
  // The box of a text is a little higher than its letters.
  const covers = (a: Box, b: Box): boolean =>
    Math.min(a.x2, b.x2) - Math.max(a.x1, b.x1) > 0.5 && a.y2 - b.y1 > 1.5;
  const faults = texts.flatMap((one, at) => {
    const other = texts.find((later, place) => place > at && covers(one, later));
    if (other)
      return `The texts ${JSON.stringify(one.text)} and ${JSON.stringify(other.text)} cover each other.`;
    return one.x1 < -1 || one.x2 > width + 1 ? `The text ${JSON.stringify(one.text)} is cut off.` : [];
  });
  const fault =
    faults[0] && `${faults[0]} Make the figure larger with --width or --height, or show less in it.`;
  return { svg, width, height, fault };
}
