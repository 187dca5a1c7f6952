// One set's section of the report. Each set has its own fixed percentiles, so two sets never share a figure.
import { InputError } from '../core/errors.js';
import { withNotices } from '../figures/draw.js';
import type { Drawing, Figure } from '../figures/figure.js';
import { FIGURES } from '../figures/figures.js';
import { renderSvg } from '../figures/render.js';
import { Styles } from '../figures/styles.js';
import { sentence } from '../figures/tables/sheet.js';
import { rateSheet } from '../figures/tables/stats.js';
import { WIDTHS } from '../figures/theme.js';
import { titleOf } from '../figures/wording.js';
import type { StudyOptions } from '../pipeline/with-study.js';
import { isReason, type Reason } from '../stats/reason.js';
import type { Notice } from '../study/notices.js';
import { openStudy } from '../study/open-study.js';
import { solveRates } from '../study/rate-table.js';
import type { Results, Study } from '../study/study.js';
import { Html, html, sheetTable, table } from './html.js';
import { provenance } from './provenance.js';

export interface SetSection {
  set: string;
  anchor: string;
  body: Html;
  figures: { figure: string; reason: string | null }[];
  notices: Notice[];
}

/**
 * Columns of long text that no figure reads. The other columns are copied into memory, because every figure reads them.
 */
const BULKY = [
  'notes',
  'error',
  'extra',
  'patch_id',
  'patch_blob',
  'whole_patch_blob',
  'transcript_blob',
  'path',
  'qualname',
  'function_id',
  'stratum',
];
const MAX_OPEN_ROWS = 30;
/** These kinds of notice only explain the numbers. Any other notice is shown as a warning. */
const QUIET = ['filter', 'not_a_model'];

async function drawAll(
  figure: Figure,
  study: Study,
  options: StudyOptions,
): Promise<{ title: string; drawing: Drawing | Reason }[]> {
  if ('drawSet' in figure)
    return [
      { title: figure.title, drawing: withNotices(await figure.drawSet(study.index, WIDTHS[2], options)) },
    ];
  const canvas = { width: WIDTHS[2], styles: new Styles(study.solvers.all) };
  const asReason = (error: unknown): Reason => {
    if (error instanceof InputError) return { reason: error.message };
    throw error;
  };
  const variants = (await figure.variants?.(study).catch(asReason)) ?? [];
  if (isReason(variants)) return [{ title: figure.title, drawing: variants }];
  const drawn = [];
  for (const variant of variants.length ? variants : [{}]) {
    const title = variant.metric ? `${figure.title}: ${titleOf(variant.metric)}` : figure.title;
    const drawing = await figure.draw(study, canvas, variant).catch(asReason);
    drawn.push({ title, drawing: withNotices(drawing) });
  }
  return drawn;
}

export async function setSection(
  results: Results,
  options: StudyOptions & { set: string },
  anchor: string,
): Promise<SetSection> {
  const study = await openStudy(
    results,
    options,
    [...results.columns.keys()].filter((name) => !BULKY.includes(name)),
  );
  const listed = await solveRates(study, {});
  const rates = rateSheet(listed);
  const notices = study.notices.map(
    ({ kind, message }) => html`<p class="${QUIET.includes(kind) ? 'quiet' : 'alert'}">${message}</p>\n`,
  );
  const [shown, missing, figures]: [Html[], string[][], SetSection['figures']] = [[], [], []];
  for (const figure of FIGURES) {
    options.signal?.throwIfAborted();
    for (const { title, drawing } of await drawAll(figure, study, options)) {
      figures.push({ figure: figure.name, reason: isReason(drawing) ? drawing.reason : null });
      if (isReason(drawing)) missing.push([title, sentence(drawing.reason)]);
      else
        shown.push(
          html`<h3>${title}</h3>\n<figure>${new Html(await renderSvg(drawing.spec))}\n<figcaption>${drawing.caption} <code>plot ${figure.name}</code></figcaption></figure>\n`,
        );
    }
  }
  const listing = sheetTable(rates);
  const body = html`<section id="${anchor}">
<h2>Set ${options.set}</h2>
${notices}
${study.hasChecks && html`<p class="quiet">oracle and noop are checks, not models. oracle restores the original code and should solve everything. noop changes nothing and should solve nothing.</p>`}
${rates.rows.length > MAX_OPEN_ROWS ? html`<details><summary>The rates of all ${rates.rows.length} runs</summary>${listing}</details>` : listing}
${shown}
${missing.length > 0 && html`<details><summary>Figures that cannot be drawn from this data</summary>${table(['Figure', 'Why'], missing, 2)}</details>`}
${await provenance(study.index, options.set)}
</section>`;
  return { set: options.set, anchor, body, figures, notices: [...study.notices, ...listed.notices] };
}
