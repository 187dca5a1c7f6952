// What the aliases for Breakpoint's commands share.
import { parse } from 'node:path';
import { InputError } from '../../core/errors.js';
import { shortHash } from '../../core/hash.js';
import type { Variation } from '../../import/problems/import-problems.js';
import { type ImportProblemsOptions, type ImportProblemsResult, importProblems } from '../../index.js';
import { describeImportedProblems, emptyImport } from '../import-text.js';

/** Breakpoint names a model without its provider. */
export function specOf(model: string): string {
  if (/^(openai|anthropic|command|module|human):|^(human|search|oracle|noop)$/.test(model)) return model;
  return `${model.startsWith('claude') ? 'anthropic' : 'openai'}:${model}`;
}

/** Breakpoint writes "all" as -1, or as 0. */
export const countOf = (given: number | undefined): number | undefined =>
  given === -1 || given === 0 ? undefined : given;

export function required(value: string | undefined, flags: string): string {
  if (value === undefined) throw new InputError(`Give ${flags}.`);
  return value;
}

/** A set cannot change, so an alias names its set after the output file and a hash of the settings that decide it. */
export const setNameFor = (out: string, settings: unknown): string =>
  `${parse(out).name.slice(0, 100)}-${shortHash('alias', settings).slice(0, 6)}`;

/** Imports a file of problems, and returns the name of the set that holds them. */
export async function importedSet(
  options: ImportProblemsOptions & Variation,
): Promise<ImportProblemsResult & { set: string }> {
  const imported = await importProblems({ ...options, mayRename: true } as ImportProblemsOptions);
  const [empty] = imported.files.flatMap(emptyImport);
  if (empty)
    throw new InputError(
      [...imported.failures, empty].map(({ repo, message }) => `${repo}: ${message}`).join('\n'),
    );
  for (const file of imported.files) {
    if (file.matches)
      throw new InputError(
        `${file.file} holds SWE-bench or SWE-smith tasks, which can be analysed but not run. Give a file of Breakpoint's problems.`,
      );
    options.onEvent?.({ type: 'notice', message: describeImportedProblems(file).trimEnd() });
  }
  return { ...imported, set: imported.files[0]?.set_name as string };
}
