import { InputError } from '../core/errors.js';
import { rowsOf, withIndex } from '../db/read.js';
import { openStage, type StageOptions } from '../pipeline/stage.js';
import { prepareOutput, writeAtomically } from '../store/atomic.js';
import type { Html } from './html.js';
import { page } from './page.js';
import { setSection } from './set-section.js';

export interface ReportOptions extends StageOptions {
  /** The HTML file to write. Default: report.html in the workspace. */
  out?: string | undefined;
}

export interface ReportResult {
  path: string;
  /** The sets that have graded attempts, each of which has a section. */
  sets: string[];
}

export function report(options: ReportOptions): Promise<ReportResult> {
  const { workspace } = openStage(options);
  return withIndex(workspace, async (index) => {
    const rows = await rowsOf<{ set_name: string }>(
      index,
      'SELECT DISTINCT set_name FROM runs WHERE graded > 0 ORDER BY 1',
    );
    const sets = rows.map((row) => row.set_name);
    if (sets.length === 0) {
      throw new InputError(
        `There are no graded attempts in ${workspace.root} to report on. Make some with: breakpoint eval SET --agent SPEC`,
      );
    }
    const path = prepareOutput(options.out ?? workspace.path('report.html'));
    const sections: Html[] = [];
    for (const set of sets) sections.push(await setSection(index, set));
    writeAtomically(path, page(sections));
    return { path, sets };
  });
}
