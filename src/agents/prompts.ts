// The fixed text that agents read. Changing a prompt changes the ids of the attempts that use it, so results from the
// old and new text are never mixed.
import type { Mode } from '../schema/agent.js';

export const PROMPTS = {
  system:
    'You repair Python repositories. You work only through the tools: read what you need, then submit code. ' +
    "The repository's own tests decide the result, and your last submission is the one that counts.",
  /** In the modes that name functions, this text is repeated for each function. */
  broken: {
    remove: 'The body of {function} in {path} has been replaced by `pass`. Write it again.',
    targeted: 'The function {function} in {path} has been changed, and is now wrong. Correct it.',
    discovery:
      "Something in this repository's source is broken, in one place or more, and the tests are right. " +
      'Find the cause, and correct it.',
  } satisfies Record<Mode, string>,
  goal: 'The failing tests must pass, and no other test may break. Tests and their configuration cannot be changed.',
  onlyNamed:
    'Of the existing code, only what is named above can change. You may add imports, helpers and source files.',
  /** Instructions for submitting work, keyed by the name of the tool that submits. */
  how: {
    submit_attempt: 'Submit the whole function with submit_attempt.',
    replace_function: 'Submit each whole function with replace_function. Each replacement stays in place.',
    submit: 'Edit the files, then call submit. Edits that you have not submitted do not count.',
  } as Record<string, string>,
  inPlace:
    'Edit the files in the current folder. They are graded when you exit. The tests run with: {command}',
  budget:
    'You have {calls} tool calls. Each submission spends one and runs the tests, which can happen {runs} times.',
  left: 'Tool calls left: {calls}. Test runs left: {runs}.',
  noToolCall: 'That reply called no tool, and it has cost one tool call. Continue with a tool.',
  mustSubmit: 'You have one tool call left and have submitted nothing. Only {tool} can be used now.',
  notRun: 'This call was not run.',
  failing: 'Failing tests: {count}',
  noneFailing: 'None of the tests that you can see fails. Read the code for the fault.',
  solved: 'All tests pass.',
  dropped: 'These statements were left out, since they add no import or helper: {statements}',
  tampered: 'This submission does not count, whatever the tests say. The grader saw {evidence}.',
  notTested: 'Before the tests ran, the harness {changes}.',
} as const;

/** The further text for a region. */
export const REGION_PROMPTS = {
  named:
    'Part of this repository is missing. The bodies of {functions} in {files} have been replaced by `{placeholder}`. ' +
    'Their signatures and docstrings are still there. Write the bodies again.',
  unnamed:
    "Part of this repository's source is missing: the bodies of some functions have been replaced by `{placeholder}`. " +
    'Their signatures and docstrings are still there. Find them, and write the bodies again.',
  dropped:
    'Private helpers that only these functions used have been deleted. Design any helpers that you need, under names of your choice.',
  atImport:
    'Some of these functions run while the code is imported or the tests are collected, so tests may not start until they work. Write these first:',
  scope:
    'You may rewrite whole files. Of the existing code, only the missing functions can change. What you add stays: imports, helpers, ' +
    'methods, constants and source files. Any other change is undone, and so is an addition that redefines a name in use.',
  how: 'Save your work with the editing tools, which spend no test run, and then call submit. Edits that you have not submitted do not count.',
  saved: 'Saved {files}. No test was run.',
  uncompiled: 'It must be corrected before you submit: {path} does not compile: {fault}',
  willDrop: 'These changes in {path} will not count. With the file as it stands, the harness {changes}.',
} as const;

/** The further text for a problem with held-out tests. */
export const UNSEEN_PROMPTS = {
  goal:
    "Your work is graded by the repository's own tests, including tests that have been taken out of your copy. These unseen tests count, " +
    'and you are never told how they went. All tests must pass, so passing those that you can see is not enough. ' +
    'Work out the full behaviour from the docstrings, the documentation and the callers. Tests and their configuration cannot be changed.',
  how: 'The attempt does not end when the tests that you can see pass. Call finish when you are done.',
  noneFailing: 'None of the tests that you can see fails. Only unseen tests show what is wrong.',
  passed:
    'The tests that you can see pass ({count}). That says nothing about the unseen tests, which count too.',
  noTests: 'There is no test that you can see. Only unseen tests count.',
  notImported: 'Importing {module} fails:',
  unsubmitted:
    'You have not submitted your latest work, so it would not count. Submit it, or call finish again to end without it.',
  finished: 'The attempt is over.',
} as const;

/** The further text for a problem with either trait. */
export const LONG_WORK_PROMPTS = {
  mustSubmit:
    'You have one tool call left, and edits that you have not submitted. Only {tool} can be used now.',
  droppedText: '[{count} characters were dropped to make room in the context]',
  droppedCalls:
    'To make room in the context, the long arguments and results of your first {count} tool calls were dropped, with your earlier reasoning. ' +
    'Your edits are still in place. Read again what you need, in smaller parts if it is long.',
  human: `Edit the files in this folder, and run these commands from it:

    breakpoint human test      # runs the tests that you can see on your edits
    breakpoint human submit    # runs them, and ends your attempt

Your budget is {runs}. Each command spends one, unless nothing has changed since the last run or a file does not compile.
The attempt ends when {end}. The files of your last run are the ones that are graded, and each run says which of your changes were undone.

You may read every file in this folder, and run small scripts of your own. The tests use Python {python}.
Do not run the repository's tests in another way. Do not look for the original code or its tests: not in other folders, in
installed packages or on the network. Your time is recorded from the moment this folder was made.`,
  humanEnd: {
    region: 'you submit, the tests pass, or the budget is spent',
    unseen_tests: 'you submit or the budget is spent, and not when the tests that you can see pass',
  },
} as const;

/** The prompts that an agent gets after a submission. `TOOL_PROMPTS` adds the prompts for working with our tools. */
export const FEEDBACK_PROMPTS = ['solved', 'tampered', 'notTested'] as const;
export const TOOL_PROMPTS = [...FEEDBACK_PROMPTS, 'budget', 'left', 'mustSubmit', 'notRun'] as const;

export function fill(template: string, values: Record<string, string | number>): string {
  return template.replace(/\{(\w+)\}/g, (_, name: string) => String(values[name]));
}
