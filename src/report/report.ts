import { rowsOf } from '../db/read.js';
import { openStudy, type StudyOptions, withResults } from '../pipeline/study/study.js';
import { prepareOutput, writeAtomically } from '../store/atomic.js';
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
  /** Every figure of every set. One that was not drawn has the reason. */
  figures: { set: string; figure: string; reason: string | null }[];
}

export function report(options: ReportOptions): Promise<ReportResult> {
  return withResults(options, async (results, { workspace, signal }) => {
    await openStudy(results, options);
    const path = prepareOutput(options.out ?? workspace.path('report.html'));
    const rows = await rowsOf<{ set_name: string }>(
      results.index,
      // A set that only oracle and noop have tried has little to show, so it comes last.
      'SELECT set_name FROM study WHERE y IS NOT NULL GROUP BY 1 ORDER BY bool_and(is_check), 1',
    );
    const sections: SetSection[] = [];
    for (const { set_name: set } of rows)
      sections.push(await setSection(results, { ...options, set, signal }, `set-${sections.length + 1}`));
    writeAtomically(path, page(sections));
    return {
      path,
      sets: sections.map(({ set }) => set),
      figures: sections.flatMap(({ set, figures }) => figures.map((figure) => ({ set, ...figure }))),
    };
  });
}
