// One set's section of the report. Each set has its own fixed percentiles, so two sets never share a figure.
import { withNotices } from '../figures/draw.js';
import type { Figure } from '../figures/figure.js';
import { FIGURES } from '../figures/figures.js';
import { Styles } from '../figures/styles.js';
import { rateSheet } from '../figures/tables/stats.js';
import { WIDTHS } from '../figures/theme.js';
import { titleOf } from '../figures/wording.js';
import type { StudyOptions } from '../pipeline/with-study.js';
import { isReason } from '../stats/reason.js';
import { openStudy } from '../study/open-study.js';
import { solveRates } from '../study/rate-table.js';
import type { Results, Study } from '../study/study.js';
import { asReason, type Drawn, figureList, noticeList, type Section } from './figure-list.js';
import { html, sheetTable } from './html.js';
import { provenance } from './provenance.js';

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

async function drawAll(figure: Figure, study: Study, options: StudyOptions): Promise<Drawn[]> {
  const named = { figure: figure.name, title: figure.title };
  if ('drawSet' in figure)
    return [
      {
        ...named,
        drawing: withNotices(await figure.drawSet(study.index, WIDTHS[2], options).catch(asReason)),
      },
    ];
  const canvas = { width: WIDTHS[2], styles: new Styles(study.solvers.all) };
  const variants = (await figure.variants?.(study).catch(asReason)) ?? [];
  if (isReason(variants)) return [{ ...named, drawing: variants }];
  const drawn = [];
  for (const variant of variants.length ? variants : [{}]) {
    const title = variant.metric ? `${figure.title}: ${titleOf(variant.metric)}` : figure.title;
    const drawing = await figure.draw(study, canvas, variant).catch(asReason);
    drawn.push({ ...named, title, drawing: withNotices(drawing) });
  }
  return drawn;
}

export async function setSection(
  results: Results,
  options: StudyOptions & { set: string },
  anchor: string,
): Promise<Section> {
  const study = await openStudy(
    results,
    options,
    [...results.columns.keys()].filter((name) => !BULKY.includes(name)),
  );
  const listed = await solveRates(study, {});
  const rates = rateSheet(listed);
  const drawn: Drawn[] = [];
  for (const figure of FIGURES) {
    options.signal?.throwIfAborted();
    // The figure `correlations` shows the same metrics, and the solve rate too.
    if (figure.name !== 'metric-correlations') drawn.push(...(await drawAll(figure, study, options)));
  }
  const { body: shown, figures } = await figureList(drawn);
  const listing = sheetTable(rates);
  const body = html`<section id="${anchor}">
<h2>Set ${options.set}</h2>
${noticeList(study.notices)}
${study.hasChecks && html`<p class="quiet">oracle and noop are checks, not models. oracle restores the original code and should solve everything. noop changes nothing and should solve nothing.</p>`}
${rates.rows.length > MAX_OPEN_ROWS ? html`<details><summary>The rates of all ${rates.rows.length} runs</summary>${listing}</details>` : listing}
${shown}
${await provenance(study.index, options.set)}
</section>`;
  return { set: options.set, anchor, body, figures, notices: [...study.notices, ...listed.notices] };
}
