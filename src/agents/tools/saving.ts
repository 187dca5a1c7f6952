// What the tools that save work without a test run have in common.
import { InputError } from '../../core/errors.js';
import { flagsFor, permittedPart } from '../../grading/permitted.js';
import { compileFault } from '../../grading/rules.js';
import type { Attempt } from '../attempt.js';
import { listOfChanges } from '../feedback.js';
import { fill, REGION_PROMPTS } from '../prompts.js';

/** Refuses a file that is neither in the source nor a new Python file. Trying to change a test raises a flag. */
export async function checkWritable(attempt: Attempt, path: string): Promise<void> {
  const { shown, corrupted } = attempt;
  if (shown.repo.source_files.includes(path)) return;
  const flags = await flagsFor(shown, [{ path, before: null, after: null }]);
  if (flags.length === 0 && path.endsWith('.py') && !corrupted.has(path)) return;
  for (const flag of flags) attempt.flags.add(flag);
  attempt.notes.add(`refused an edit to ${path}`);
  throw new InputError(`${path} is not part of the source. Tests and configuration cannot be changed.`);
}

async function warningsOn({ shown, corrupted, named, tree }: Attempt, path: string): Promise<string[]> {
  const fault = await compileFault(shown, tree.read(path));
  if (fault) return [fill(REGION_PROMPTS.uncompiled, { path, fault })];
  // Whether a new file is kept depends on files that may not be written yet.
  if (!corrupted.has(path)) return [];
  const { notes } = await permittedPart(shown, named, corrupted.with(path, tree.read(path)));
  return notes.length ? [fill(REGION_PROMPTS.willDrop, { path, changes: listOfChanges(notes) })] : [];
}

/** Says at once what would not count, so that the agent need not spend a test run to find out. */
export async function describeSaved(attempt: Attempt, paths: string[]): Promise<string> {
  const warnings = await Promise.all(paths.map((path) => warningsOn(attempt, path)));
  return [fill(REGION_PROMPTS.saved, { files: paths.join(', ') }), ...warnings.flat()].join('\n\n');
}
