import type { Connection } from '../db/connection.js';
import { rowsOf } from '../db/read.js';
import { saveFile } from '../pipeline/save-file.js';
import { type StudyOptions, withStageIndex } from '../pipeline/with-study.js';
import { asReason } from '../stats/reason.js';
import { damageWarning } from '../store/health.js';
import { prepareOutput } from '../store/outputs.js';
import { hasFunctions, orWithoutAttempts } from '../study/corpus/corpus.js';
import { namedSets } from '../study/corpus/sets.js';
import type { Notice } from '../study/notices.js';
import { openResults, openStudy } from '../study/open-study.js';
import type { Results } from '../study/study.js';
import { codeSection } from './code-section.js';
import type { ListedFigure } from './figure-list.js';
import type { Finding } from './findings/finding.js';
import { page } from './page.js';
import { type PaperOptions, type PaperResult, writePaper } from './paper.js';
import type { Section } from './section.js';
import { setSection } from './set-section.js';

export interface ReportOptions extends PaperOptions {
  /** The HTML file to write. Default: report.html in the workspace. */
  out?: string | undefined;
}

export interface ReportResult extends Partial<Pick<PaperResult, 'tables' | 'files'>> {
  path: string;
  /** The sets that have graded attempts, each of which has a section. */
  sets: string[];
  /** The sets that are described without solve rates. Null stands for all functions, here and below. */
  described: (string | null)[];
  /** Every figure of every section. If a figure was not drawn, `reason` says why. */
  figures: (ListedFigure & { set: string | null })[];
  /** The sentences of the report's first screen. */
  findings: (Finding & { set: string | null })[];
  notices: (Notice & { set: string | null })[];
}

async function attemptedSets(
  index: Connection,
  options: StudyOptions,
): Promise<{ results: Results; sets: string[] }> {
  const results = await openResults(index);
  await openStudy(results, { ...options, isAdjusted: true, keepsAdaptive: true });
  const rows = await rowsOf<{ set_name: string }>(
    index,
    // The first set fills the first screen, so it is the largest one that an agent has tried in this workspace.
    `SELECT set_name FROM study WHERE y IS NOT NULL GROUP BY 1
     ORDER BY bool_and(is_check), bool_and(is_imported), count(*) FILTER (NOT is_check) DESC, 1`,
  );
  return { results, sets: rows.map(({ set_name }) => set_name) };
}

/** All functions, each split, and each other set without attempts. A filter on attempts cannot apply to these. */
async function toDescribe(
  index: Connection,
  { set, where }: StudyOptions,
  attempted: string[],
): Promise<(string | undefined)[]> {
  if (attempted.length > 0 && (set ?? where) !== undefined) return [];
  if (set !== undefined) return [set];
  const sets = await namedSets(index);
  const sides = sets.flatMap((one) => (one.sides.length > 1 ? one.sides : []));
  const names = sets
    .map(({ name }) => name)
    .filter((name) => !attempted.includes(name) && !sides.includes(name));
  return [...((await hasFunctions(index)) ? [undefined] : []), ...names];
}

export function report(options: ReportOptions): Promise<ReportResult> {
  if ((options.paper ?? options.settings) !== undefined)
    return writePaper(options).then((paper) => ({ ...paper, findings: [] }));
  return withStageIndex(options, async (index, stage) => {
    const { signal } = stage;
    const attempted = await orWithoutAttempts(
      index,
      options,
      () => attemptedSets(index, options),
      async () => undefined,
    );
    const sets = attempted?.sets ?? [];
    // Report a wrong path now, before the slow work of drawing the figures.
    if (options.out !== undefined) prepareOutput(options.out);
    const sections: Section[] = [];
    if (attempted)
      for (const set of sets) sections.push(await setSection(attempted.results, { ...options, set, signal }));
    for (const set of await toDescribe(index, options, sets)) {
      const section = codeSection(index, { ...options, set, signal });
      // A filter may leave nothing of some set. Only the first section must exist.
      const found = await (sections.length === 0 ? section : section.catch(asReason));
      if ('body' in found) sections.push(found);
    }
    const warning = damageWarning(stage.workspace, { withPaths: false });
    return {
      path: saveFile(stage, { out: options.out, usual: 'report.html' }, page(sections, warning)),
      sets,
      described: sections.slice(sets.length).map(({ set }) => set),
      figures: sections.flatMap(({ set, figures }) => figures.map((figure) => ({ set, ...figure }))),
      findings: sections.flatMap(({ set, findings }) => findings.map((finding) => ({ set, ...finding }))),
      notices: sections.flatMap(({ set, notices }) => notices.map((notice) => ({ set, ...notice }))),
    };
  });
}
