// What the submitting tools do. Code that does not compile costs its tool call, but no test run.
import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import { unfenced } from '../../core/markdown.js';
import { isEditable } from '../../grading/editable.js';
import { compileFault } from '../../pytest/compile.js';
import { droppedStatements, replaceFunction } from '../../python/edit.js';
import { type FunctionRef, isDecorated } from '../../python/functions.js';
import type { Attempt } from '../attempt.js';
import { describeSubmission } from '../brief.js';
import { fill, PROMPTS } from '../prompts.js';

export const functionCode = z.string().describe('The whole function, from its decorators or its def line');

async function checkCompiles({ shown }: Attempt, path: string, content: Buffer): Promise<void> {
  const fault = await shown.compute(() => compileFault(shown, content));
  if (fault)
    throw new InputError(
      `${path} does not compile: ${fault}\nNothing was submitted, and no test run was spent.`,
    );
}

/** Replaces one function, and runs the tests. */
export async function submitFunction(
  attempt: Attempt,
  path: string,
  ref: FunctionRef,
  given: string,
): Promise<string> {
  const code = unfenced(given);
  // A decorator that only an earlier submission had must not stay.
  const keepsDecorators =
    attempt.corrupted.has(path) && (await isDecorated(attempt.corrupted.read(path), ref));
  const content = await replaceFunction(attempt.tree.read(path), ref, code, { keepsDecorators });
  await checkCompiles(attempt, path, content);
  const dropped = await droppedStatements(code, ref.qualname);
  for (const statement of dropped) attempt.notes.add(`dropped from a submission: ${statement}`);
  const run = await attempt.submit(attempt.tree.with(path, content));
  const note = dropped.length ? [fill(PROMPTS.dropped, { statements: dropped.join('; ') })] : [];
  return [...note, describeSubmission(attempt, run)].join('\n\n');
}

/** Runs the tests on the working copy. */
export async function submitFiles(attempt: Attempt): Promise<string> {
  const { tree, corrupted, shown } = attempt;
  for (const path of tree.changesSince(corrupted)) {
    if (tree.has(path) && corrupted.has(path) && isEditable(shown, path))
      await checkCompiles(attempt, path, tree.read(path));
  }
  return describeSubmission(attempt, await attempt.submit(tree));
}
