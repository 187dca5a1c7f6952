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

/** The prompts that an agent gets after a submission. `TOOL_PROMPTS` adds the prompts for working with our tools. */
export const FEEDBACK_PROMPTS = ['solved', 'tampered', 'notTested'] as const;
export const TOOL_PROMPTS = [...FEEDBACK_PROMPTS, 'budget', 'left', 'mustSubmit', 'notRun'] as const;

export function fill(template: string, values: Record<string, string | number>): string {
  return template.replace(/\{(\w+)\}/g, (_, name: string) => String(values[name]));
}
