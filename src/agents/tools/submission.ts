// What the submitting tools do. Code that does not compile costs its tool call, but no test run.
import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import { unfenced } from '../../core/markdown.js';
import { permittedPart } from '../../grading/permitted.js';
import { applyRule, compileFault } from '../../grading/rules.js';
import { otherStatements, replaceFunction } from '../../python/edit.js';
import { type FunctionRef, isDecorated } from '../../python/functions.js';
import { UNCOMPILED } from '../../schema/attempt.js';
import type { Attempt } from '../attempt.js';
import { describeSubmission } from '../feedback.js';
import { fill, PROMPTS } from '../prompts.js';

export const functionCode = z
  .string()
  .describe('The whole function, from its decorators or its def line, with any new imports and helpers');

async function checkCompiles({ shown }: Attempt, path: string, content: Buffer): Promise<void> {
  const fault = await shown.compute(() => compileFault(shown, content));
  if (fault)
    throw new InputError(`${path}${UNCOMPILED}${fault}\nNothing was submitted, and no test run was spent.`);
}

/** The file with one function replaced, and with the imports and helpers that came with it. */
export async function withFunction(
  attempt: Attempt,
  path: string,
  ref: FunctionRef,
  given: string,
): Promise<{ content: Buffer; note: string[] }> {
  const { shown } = attempt;
  const code = unfenced(given);
  // A decorator that was added by an earlier submission must be removed.
  const keepsDecorators =
    attempt.corrupted.has(path) && (await isDecorated(attempt.corrupted.read(path), ref));
  const replaced = await replaceFunction(attempt.tree.read(path), ref, code, { keepsDecorators }).catch(
    async (error) => {
      // Code with a syntax error can seem to define nothing.
      if (new RegExp(`^\\s*(async +)?def +${ref.qualname.split('.').at(-1)}\\b`).test(code))
        await checkCompiles(attempt, path, Buffer.from(code.trimStart()));
      throw error;
    },
  );
  await checkCompiles(attempt, path, replaced);
  const others = (await otherStatements(code, ref.qualname)).map((statement) => Buffer.from(statement));
  // The rule removes earlier additions that nothing uses. In a region, those may be for functions that come later.
  const settled = attempt.isRegion ? attempt.tree : attempt.corrupted;
  const isAlone = others.length === 0 && settled.read(path).equals(attempt.tree.read(path));
  if (isAlone) return { content: replaced, note: [] };
  const { content, dropped } = await applyRule(
    shown,
    'place',
    settled.read(path),
    replaced,
    [ref.qualname, ref.ordinal],
    others,
  );
  if (others.length > 0) await checkCompiles(attempt, path, content);
  for (const statement of dropped) attempt.notes.add(`dropped from a submission: ${statement}`);
  return { content, note: dropped.length ? [fill(PROMPTS.dropped, { statements: dropped.join('; ') })] : [] };
}

/** Replaces one function, and runs the tests. */
export async function submitFunction(
  attempt: Attempt,
  path: string,
  ref: FunctionRef,
  given: string,
): Promise<string> {
  const { shown, named } = attempt;
  const { content, note } = await withFunction(attempt, path, ref, given);
  if (attempt.isRegion) {
    attempt.tree = attempt.tree.with(path, content);
    return [...note, await submitFiles(attempt)].join('\n\n');
  }
  // In discovery mode the grader permits any change to the source. This tool is narrower, so we apply the rule of scope
  // here, with the replaced functions as the targets.
  attempt.replaced.push({ ...ref, path });
  const whole = attempt.tree.with(path, content);
  const part = named.length > 0 ? undefined : await permittedPart(shown, attempt.replaced, whole);
  for (const note of part?.notes ?? []) attempt.notes.add(note);
  const run = await attempt.submit(part?.tree ?? whole);
  attempt.tree = attempt.submitted;
  return [...note, await describeSubmission(attempt, { ...run, dropped: part?.notes ?? run.dropped })].join(
    '\n\n',
  );
}

/** Runs the tests on the working copy. */
export async function submitFiles(attempt: Attempt): Promise<string> {
  const { tree, corrupted, shown } = attempt;
  for (const path of tree.changesSince(corrupted)) {
    if (tree.has(path) && shown.repo.source_files.includes(path))
      await checkCompiles(attempt, path, tree.read(path));
  }
  return describeSubmission(attempt, await attempt.submit(tree));
}
