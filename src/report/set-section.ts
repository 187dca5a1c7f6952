// One set's section of the report. Each set has its own fixed percentiles, so two sets never share a figure.

import type { Sheet } from '../core/table.js';
import { FIGURES } from '../figures/figures.js';
import { NONE } from '../figures/tables/sheet.js';
import { rateSheet } from '../figures/tables/stats.js';
import type { StudyOptions } from '../pipeline/with-study.js';
import { CHECKS } from '../schema/agent.js';
import { asReason, isReason } from '../stats/reason.js';
import { openStudy } from '../study/open-study.js';
import { solveRates } from '../study/rate-table.js';
import type { Results, Study } from '../study/study.js';
import { figureList, type WantedFigure } from './figure-list.js';
import { findingsOn } from './findings/findings.js';
import { folded, html, sheetTable } from './html.js';
import { provenance } from './provenance.js';
import type { Section } from './section.js';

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
const MAX_OPEN_ROWS = 12;

/** These figures come first, because they support the findings. The others follow in the order of `FIGURES`. */
const FIRST = ['metric', 'agents', 'predicted', 'budget', 'cost', 'failures', 'coefficients'];

/** `metric` is the one that the findings name. */
async function wantedFigures(study: Study, metric: string | undefined): Promise<WantedFigure[]> {
  const place = (name: string): number => (FIRST.includes(name) ? FIRST.indexOf(name) : FIRST.length);
  const [main, more]: [WantedFigure[], WantedFigure[]] = [[], []];
  for (const figure of FIGURES.toSorted((a, b) => place(a.name) - place(b.name))) {
    // The figure `correlations` shows the same metrics, and the solve rate too.
    if (figure.name === 'metric-correlations') continue;
    if ('draw' in figure && !study.hasAgents) continue;
    const variants = 'draw' in figure ? await figure.variants?.(study).catch(asReason) : undefined;
    const [usual = {}, ...others] = Array.isArray(variants) ? variants : [];
    const named =
      figure.name === 'metric' && metric !== undefined && metric !== usual.metric ? [{ metric }] : [];
    const both = usual.metric === 'difficulty' ? [usual, ...named] : [...named, usual];
    main.push(...both.map((variant) => ({ figure, variant })));
    more.push(
      ...others.filter((one) => one.metric !== named[0]?.metric).map((variant) => ({ figure, variant })),
    );
  }
  return [...main, ...more];
}

/** A column of zeros or dashes, such as the errors of runs that had none, would only make the table too wide. */
function withoutIdleColumns(sheet: Sheet): Sheet {
  const isUsed = (_: unknown, at: number): boolean =>
    !sheet.columns[at]?.isNumeric || sheet.rows.some((row) => row[at] !== '0' && row[at] !== NONE);
  const notes = sheet.notes.filter(
    (note) => !note.startsWith(NONE) || sheet.rows.some((row) => row.filter(isUsed).includes(NONE)),
  );
  return {
    ...sheet,
    columns: sheet.columns.filter(isUsed),
    rows: sheet.rows.map((row) => row.filter(isUsed)),
    notes,
  };
}

export async function setSection(
  results: Results,
  options: StudyOptions & { set: string },
): Promise<Section> {
  const { set } = options;
  const { index } = results;
  const sources = folded('Where the data came from', await provenance(index, set));
  const kept = [...results.columns.keys()].filter((name) => !BULKY.includes(name));
  const study = await openStudy(results, options, kept).catch(asReason);
  // A set that has only adaptive runs has no rates to count. The reason gives the estimates of those runs.
  if (isReason(study)) {
    const findings = [{ topic: 'agents' as const, text: `${study.reason}.`, next: null }];
    return { set, findings, body: sources, figures: [], notices: [] };
  }
  const { findings, metric } = await findingsOn(set, study);
  const listed = await solveRates(study, {});
  const isContestant = ({ agent }: Record<string, unknown>): boolean =>
    !study.hasChecks || !CHECKS.includes(String(agent));
  const rates = withoutIdleColumns(rateSheet({ ...listed, rows: listed.rows.filter(isContestant) }));
  const listing = sheetTable(rates);
  const source = { index, options, study, told: study.notices };
  const { body: shown, figures } = await figureList(source, await wantedFigures(study, metric));
  const body = html`${rates.rows.length > MAX_OPEN_ROWS ? folded(`The rates of all ${rates.rows.length} runs`, listing) : rates.rows.length > 0 && listing}
${shown}
${sources}`;
  return { set, findings, body, figures, notices: [...study.notices, ...listed.notices] };
}
