// Every fixed word that a model reads. A change here changes the attempts' ids, so old and new never mix.
import type { Mode } from '../core/records.js';

export const PROMPTS = {
  system:
    'You repair Python repositories. You work only through the tools: read what you need, then submit code. ' +
    "The repository's own tests decide the result, and your last submission is the one that counts.",
  task: {
    remove:
      'The body of {function} in {path} has been replaced by `pass`. Write it again, so that the failing tests pass ' +
      'and no other test breaks. Submit the whole function with submit_attempt. Only that function can change: ' +
      'put any import or helper that you need inside it.\n\n{source}',
    targeted:
      'The function {function} in {path} has been changed, and is now wrong. Correct it, so that the failing tests pass ' +
      'and no other test breaks. Submit the whole function with submit_attempt. Only that function can change.\n\n{source}',
    discovery:
      "Something in this repository's source is broken, and the tests are right. Find the cause, and correct it with " +
      'replace_function, so that the failing tests pass and no other test breaks. Each replacement stays in place.',
  } satisfies Record<Mode, string>,
  budget:
    'You have {calls} tool calls. Each submission spends one and runs the tests, which can happen {runs} times.',
  left: 'Tool calls left: {calls}. Test runs left: {runs}.',
  noToolCall: 'That reply called no tool, and it has cost one tool call. Continue with a tool.',
  mustSubmit: 'You have one tool call left and have submitted nothing. Only {tool} can be used now.',
  notRun: 'This call was not run.',
  failing: 'Failing tests: {count}',
  solved: 'All tests pass.',
  dropped: 'Only the function was used. Dropped: {statements}',
} as const;

export function fill(template: string, values: Record<string, string | number>): string {
  return template.replace(/\{(\w+)\}/g, (_, name: string) => String(values[name]));
}
