// To and from other tools' formats.

import type { ExportOptions, ExportResult } from '../export/export.js';
import type {
  ImportedProblems,
  ImportProblemsOptions,
  ImportProblemsResult,
} from '../import/problems/import-problems.js';
import type { ImportedFile, ImportResultsOptions } from '../import/results/import-results.js';
import { checked } from './options.js';

export type {
  ExportOptions,
  ExportResult,
  ImportedFile,
  ImportedProblems,
  ImportProblemsOptions,
  ImportProblemsResult,
  ImportResultsOptions,
};

/** Adds other tools' attempts to the view `results`. A fault in any file stores nothing. This is the command `import results`. */
export async function importResults(options: ImportResultsOptions): Promise<{ files: ImportedFile[] }> {
  return (await import('../import/results/import-results.js')).importResults(
    checked('importResults', options),
  );
}

/** Makes a set from each file of Breakpoint's problems, or of SWE-bench or SWE-smith instances. This is the command `import problems`. */
export async function importProblems(options: ImportProblemsOptions): Promise<ImportProblemsResult> {
  return (await import('../import/problems/import-problems.js')).importProblems(
    checked('importProblems', options),
  );
}

/** Writes a set's problems or results in another tool's format. This is the command `export`. */
export async function exportSet(options: ExportOptions): Promise<ExportResult> {
  return (await import('../export/export.js')).exportSet(checked('exportSet', options));
}
