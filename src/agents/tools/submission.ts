// What both of Breakpoint's submitting tools do: replace one function, and run the tests.
import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import { compileFault } from '../../pytest/compile.js';
import { droppedStatements, replaceFunction } from '../../python/edit.js';
import type { FunctionRef } from '../../python/functions.js';
import type { Attempt } from '../attempt.js';
import { describeSubmission } from '../brief.js';
import { fill, PROMPTS } from '../prompts.js';

export const functionCode = z.string().describe('The whole function, from its decorators or its def line');

/** Code that does not compile costs its tool call, but no test run. */
export async function submitFunction(
  attempt: Attempt,
  path: string,
  ref: FunctionRef,
  given: string,
): Promise<string> {
  const code = /^\s*```\w*\r?\n([\s\S]*)\n\s*```\s*$/.exec(given)?.[1] ?? given;
  const content = await replaceFunction(attempt.tree.read(path), ref, code);
  const fault = await attempt.shown.compute(() => compileFault(attempt.shown, content));
  if (fault)
    throw new InputError(
      `With that code ${path} does not compile: ${fault}\nNothing changed, and no test run was spent.`,
    );
  const dropped = await droppedStatements(code, ref.qualname);
  for (const statement of dropped) attempt.notes.add(`dropped from a submission: ${statement}`);
  const run = await attempt.submit(attempt.tree.with(path, content));
  const note = dropped.length ? [fill(PROMPTS.dropped, { statements: dropped.join('; ') })] : [];
  return [...note, describeSubmission(attempt, run)].join('\n\n');
}
