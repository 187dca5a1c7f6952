// The layout of a chart that has a row for each name. Every row is always drawn. If the rows are too many for their
// names, they become thin, and only some are named.
import type { Page } from '../figure.js';
import { AS_LINES, CENTRED_LINES, labelsFor, mostLines } from '../text.js';
import { evenlySpaced, labelChannel, type SpecPart } from './frame.js';

/** A figure of this height leaves room for its caption, and for some text, in a column of a paper. */
const USUAL_MOST_HEIGHT = 410;
const LINE = 8;

interface RowNeeds {
  labelWidth: number;
  /** The height of what a row holds, and the space to add to it if there is room. */
  content: number;
  padding: number;
  /** The height of everything above and below the rows. */
  margin: number;
}

export interface Rows {
  labels: Map<string, string>;
  /** The names whose labels are drawn. */
  named: Set<string>;
  /** The height of one row, and of all rows. */
  step: number;
  height: number;
  /** False if a row is lower than its content. */
  hasRoom: boolean;
  /** The vertical channel, for the field that holds the labels. */
  channel(field: string, axis?: SpecPart): SpecPart;
  /** For the caption. It is empty, or starts with a space. */
  note: string;
}

export function rowsFor(page: Page, given: readonly string[], needs: RowNeeds): Rows {
  const names = [...new Set(given)];
  const most = Math.max(LINE, (page.height ?? USUAL_MOST_HEIGHT) - needs.margin) / names.length;
  const isThin = most < LINE + 0.5;
  const lines = isThin ? 2 : Math.min(3, Math.max(1, Math.floor((most - 1) / LINE)));
  const labels = labelsFor(names, needs.labelWidth, lines);
  const text = LINE * mostLines(labels.values());
  const wanted = Math.max(text, needs.content) + needs.padding;
  const step = page.height === undefined ? Math.min(most, wanted) : most;
  const stride = isThin ? Math.ceil((text + 3) / step) : 1;
  const named = new Set(evenlySpaced(names, Math.floor((names.length - 1) / stride) + 1));
  const isShortened = [...named].some((name) => labels.get(name)?.includes('…') && !name.includes('…'));
  const thinned = isThin ? { values: [...named].map((name) => labels.get(name)), ticks: true } : {};
  return {
    labels,
    named,
    step,
    height: step * names.length,
    hasRoom: !isThin && step >= needs.content,
    channel: (field, axis = {}) => ({
      ...labelChannel(field, labels, {
        title: null,
        ticks: false,
        domain: false,
        labelPadding: isThin ? 2 : 6,
        ...AS_LINES,
        ...CENTRED_LINES,
        ...axis,
        ...thinned,
        // If a row has several marks, grid lines go between the rows.
        ...(!isThin && needs.content > LINE && axis.grid === true && { tickBand: 'extent' }),
      }),
      scale: { type: 'band', domain: [...labels.values()] },
    }),
    note: [
      isThin ? ` All ${names.length} rows are drawn, and ${named.size} evenly spaced rows are named.` : '',
      isShortened ? ' Long names are shortened in the middle.' : '',
    ].join(''),
  };
}
