// Measuring and wrapping text in the figures' font.
import { createRequire } from 'node:module';
import { type Font, openSync } from 'fontkit';
import { FONT_SIZE } from './theme.js';
import { wrapBy } from './wrap.js';

const fontFile = (name: string): string =>
  createRequire(import.meta.url).resolve(`dejavu-fonts-ttf/ttf/${name}.ttf`);
export const FONT_FILES = { regular: fontFile('DejaVuSans'), bold: fontFile('DejaVuSans-Bold') };

const font = openSync(FONT_FILES.regular) as Font;
const ems = new Map<string, number>();

/** Adds up the width of each character. Kerning makes real text a little narrower. */
export function textWidth(text: string, size = FONT_SIZE.label): number {
  let total = 0;
  for (const character of text) {
    if (!ems.has(character))
      ems.set(
        character,
        font.glyphForCodePoint(character.codePointAt(0) ?? 0).advanceWidth / font.unitsPerEm,
      );
    total += ems.get(character) as number;
  }
  return total * size;
}

export const wrap = (text: string, width: number, size = FONT_SIZE.label): string[] =>
  wrapBy(text, (line) => textWidth(line, size) <= width);

/**
 * Turns names into labels of a few lines. A name that is too long is shortened in the middle. If two labels become
 * equal, the later label gets a number.
 */
export function labelsFor(names: readonly string[], width: number, maxLines = 2): Map<string, string> {
  const labels = new Map<string, string>();
  const used = new Set<string>();
  for (const name of new Set(names)) {
    // An agent's settings read best on a line of their own.
    const parted = name.split(/ (?=\([^(]*\)$)/).flatMap((part) => wrap(part, width));
    let lines = textWidth(name) > width && parted.length <= maxLines ? parted : wrap(name, width);
    const characters = [...name];
    for (let kept = Math.min(characters.length, 400) >> 1; lines.length > maxLines; kept--)
      lines = wrap(
        `${characters.slice(0, kept).join('')}…${characters.slice(characters.length - kept).join('')}`,
        width,
      );
    let label = lines.join('\n');
    for (let copy = 2; used.has(label); copy++) label = `${lines.join('\n')} #${copy}`;
    used.add(label);
    labels.set(name, label);
  }
  return labels;
}

export const widestLine = (labels: Iterable<string>): number =>
  Math.max(0, ...[...labels].flatMap((label) => label.split('\n')).map((line) => textWidth(line)));

export const mostLines = (labels: Iterable<string>): number =>
  Math.max(1, ...[...labels].map((label) => label.split('\n').length));

/** For an axis or a header whose labels have line breaks. Vega draws a list of strings as separate lines. */
export const AS_LINES = { labelExpr: "split(datum.label, '\\n')", labelLineHeight: 8, labelLimit: 0 };

/** Vega aligns the first line of a label with its row. This offset aligns the middle of the label instead. */
export const CENTRED_LINES = { labelOffset: { expr: "-4 * (length(split(datum.value, '\\n')) - 1)" } };
