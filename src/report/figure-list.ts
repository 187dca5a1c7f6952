// The figures of one section of the report, and the reasons why others are missing.
import { InputError } from '../core/errors.js';
import type { Drawing } from '../figures/figure.js';
import { renderSvg } from '../figures/render.js';
import { sentence } from '../figures/tables/sheet.js';
import { isReason, type Reason } from '../stats/reason.js';
import type { Notice } from '../study/notices.js';
import { Html, html, table } from './html.js';

export interface Section {
  /** Null for the section on all functions. */
  set: string | null;
  anchor: string;
  body: Html;
  figures: { figure: string; reason: string | null }[];
  notices: Notice[];
}

export interface Drawn {
  figure: string;
  title: string;
  drawing: Drawing | Reason;
}

export function asReason(error: unknown): Reason {
  if (error instanceof InputError) return { reason: error.message.replace(/\.$/, '') };
  throw error;
}

/** These kinds of notice only explain the numbers. Any other notice is shown as a warning. */
const QUIET = ['filter', 'not_a_model', 'stubs'];

export const noticeList = (notices: readonly Notice[]): Html[] =>
  notices.map(
    ({ kind, message }) => html`<p class="${QUIET.includes(kind) ? 'quiet' : 'alert'}">${message}</p>\n`,
  );

export async function figureList(all: readonly Drawn[]): Promise<Pick<Section, 'body' | 'figures'>> {
  const [shown, missing]: [Html[], string[][]] = [[], []];
  for (const { figure, title, drawing } of all) {
    if (isReason(drawing)) missing.push([title, sentence(drawing.reason)]);
    else
      shown.push(
        html`<h3>${title}</h3>\n<figure>${new Html(await renderSvg(drawing.spec))}\n<figcaption>${drawing.caption} <code>plot ${figure}</code></figcaption></figure>\n`,
      );
  }
  return {
    body: html`${shown}
${missing.length > 0 && html`<details><summary>Figures that cannot be drawn from this data</summary>${table(['Figure', 'Why'], missing, 2)}</details>`}`,
    figures: all.map(({ figure, drawing }) => ({
      figure,
      reason: isReason(drawing) ? drawing.reason : null,
    })),
  };
}
