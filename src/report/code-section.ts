// A section of the report that needs no attempts. It describes all functions, or one set.
import type { Sheet } from '../core/table.js';
import type { Connection } from '../db/connection.js';
import { FIGURES } from '../figures/figures.js';
import { designSheets, distributionSheets } from '../figures/tables/description.js';
import type { StudyOptions } from '../pipeline/with-study.js';
import { corpusText, openCorpus } from '../study/corpus/corpus.js';
import { descriptionOf } from '../study/corpus/description.js';
import { figureList } from './figure-list.js';
import { folded, type Html, html, sheetTable } from './html.js';
import { provenance } from './provenance.js';
import type { Section } from './section.js';

const OF_SETS = ['design', 'composition'];

const titled = (sheets: Sheet[]): Html[] =>
  sheets.map((sheet) => html`<h3>${sheet.title}</h3>\n${sheetTable(sheet)}`);

/** These kinds of notice only explain the numbers. Any other notice is shown as a warning. */
const QUIET = ['filter', 'stubs'];

export async function codeSection(index: Connection, options: StudyOptions): Promise<Section> {
  const corpus = await openCorpus(index, options);
  const description = await descriptionOf(corpus);
  const { set, notices } = description;
  const wanted = FIGURES.filter(
    (figure) => 'drawSet' in figure && (set !== null || !OF_SETS.includes(figure.name)),
  ).map((figure) => ({ figure }));
  const list = await figureList({ index, options, told: notices }, wanted);
  const sources: Html[] = [];
  for (const side of corpus.set?.sides ?? []) sources.push(await provenance(index, side));
  const body = html`<p class="quiet">This section describes ${corpusText(corpus)}. It shows no solve rates.</p>
${notices.map(({ kind, message }) => html`<p class="${QUIET.includes(kind) ? 'quiet' : 'alert'}">${message}</p>\n`)}
${list.body}
${titled(designSheets(description))}
${folded("Each metric's distribution, as tables", titled(distributionSheets(description)))}
${sources.length > 0 && folded('Where the data came from', sources)}`;
  return { set, findings: [], body, figures: list.figures, notices };
}
