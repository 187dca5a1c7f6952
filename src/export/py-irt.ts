// Exports responses for py-irt. A response is a single 1 or 0, so each sample of a run becomes a separate subject.
import { groupBy } from '../core/collections.js';
import { writeAtomically } from '../store/atomic.js';
import { prepareOutput } from '../store/outputs.js';
import type { Exporter } from './format.js';
import { asJsonLines } from './layout.js';
import { distinctSamples, exportedWithoutErrors, resultsOfSet } from './set-results.js';

export const exportPyIrt: Exporter = async (request) => {
  const runs = await resultsOfSet(request);
  const all = [...runs.values()].flat();
  const graded = all.filter(({ solved }) => solved !== null);
  const subjects = [...groupBy(graded, ({ run }) => run)].flatMap(([run, rows]) => {
    const repeats = distinctSamples(rows) < rows.length;
    const parts = groupBy(
      rows,
      ({ mode, sample }) => `${repeats ? ` ${mode}` : ''}${sample ? `#${sample}` : ''}`,
    );
    return [...parts].map(([suffix, own]) => ({
      subject_id: run + suffix,
      responses: Object.fromEntries(own.map(({ problem_id, solved }) => [problem_id, Number(solved)])),
    }));
  });
  const path = prepareOutput(request.out);
  writeAtomically(path, asJsonLines(subjects));
  return exportedWithoutErrors(path, all, graded);
};
