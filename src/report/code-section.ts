// A section of the report that needs no attempts. It describes all functions, or one set.
import type { Sheet } from '../core/table.js';
import type { Connection } from '../db/connection.js';
import { FIGURES } from '../figures/figures.js';
import { designSheets, distributionSheets } from '../figures/tables/description.js';
import { WIDTHS } from '../figures/theme.js';
import type { StudyOptions } from '../pipeline/with-study.js';
import { corpusText, openCorpus } from '../study/corpus/corpus.js';
import { descriptionOf } from '../study/corpus/description.js';
import { asReason, type Drawn, figureList, noticeList, type Section } from './figure-list.js';
import { type Html, html, sheetTable } from './html.js';
import { provenance } from './provenance.js';

const OF_SETS = ['design', 'composition'];

const titled = (sheets: Sheet[]): Html[] =>
  sheets.map((sheet) => html`<h3>${sheet.title}</h3>\n${sheetTable(sheet)}`);

export async function codeSection(
  index: Connection,
  options: StudyOptions,
  anchor: string,
): Promise<Section> {
  const corpus = await openCorpus(index, options);
  const description = await descriptionOf(corpus);
  const { set, notices } = description;
  const drawn: Drawn[] = [];
  for (const figure of FIGURES) {
    options.signal?.throwIfAborted();
    if (!('drawSet' in figure) || (set === null && OF_SETS.includes(figure.name))) continue;
    const drawing = await figure.drawSet(index, WIDTHS[2], options).catch(asReason);
    drawn.push({ figure: figure.name, title: figure.title, drawing });
  }
  const list = await figureList(drawn);
  const sources: Html[] = [];
  for (const side of corpus.set?.sides ?? []) sources.push(await provenance(index, side));
  const body = html`<section id="${anchor}">
<h2>${set === null ? 'The corpus' : `Set ${set}`}</h2>
<p class="quiet">This section describes ${corpusText(corpus)}. It shows no solve rates.</p>
${noticeList(notices)}
${list.body}
${titled(designSheets(description))}
<details><summary>Each metric's distribution, as tables</summary>${titled(distributionSheets(description))}</details>
${sources}
</section>`;
  return { set, anchor, body, figures: list.figures, notices };
}
