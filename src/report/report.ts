import { rowsOf } from '../db/read.js';
import { saveFile } from '../pipeline/save-file.js';
import { type StudyOptions, withResults } from '../pipeline/with-study.js';
import { prepareOutput } from '../store/outputs.js';
import type { Notice } from '../study/notices.js';
import { openStudy } from '../study/open-study.js';
import { page } from './page.js';
import { type SetSection, setSection } from './set-section.js';

export interface ReportOptions extends StudyOptions {
  /** The HTML file to write. Default: report.html in the workspace. */
  out?: string | undefined;
}

export interface ReportResult {
  path: string;
  /** The sets that have graded attempts, each of which has a section. */
  sets: string[];
  /** Every figure of every set. If a figure was not drawn, `reason` says why. */
  figures: { set: string; figure: string; reason: string | null }[];
  notices: (Notice & { set: string })[];
}

export function report(options: ReportOptions): Promise<ReportResult> {
  return withResults(options, async (results, stage) => {
    const { signal } = stage;
    await openStudy(results, { ...options, isAdjusted: true });
    // Report a wrong path now, before the slow work of drawing the figures.
    if (options.out !== undefined) prepareOutput(options.out);
    const rows = await rowsOf<{ set_name: string }>(
      results.index,
      // A set that only oracle and noop have tried has little to show, so it comes last.
      'SELECT set_name FROM study WHERE y IS NOT NULL GROUP BY 1 ORDER BY bool_and(is_check), 1',
    );
    const sections: SetSection[] = [];
    for (const { set_name: set } of rows)
      sections.push(await setSection(results, { ...options, set, signal }, `set-${sections.length + 1}`));
    return {
      path: saveFile(stage, { out: options.out, usual: 'report.html' }, page(sections)),
      sets: sections.map(({ set }) => set),
      figures: sections.flatMap(({ set, figures }) => figures.map((figure) => ({ set, ...figure }))),
      notices: sections.flatMap(({ set, notices }) => notices.map((notice) => ({ set, ...notice }))),
    };
  });
}
