// The fixed text for a model that writes a bug. Changing it changes the ids of the attempts to write a bug, so results
// from the old and new text are never mixed.
export const BUG_PROMPTS = {
  system:
    'You write exercises for a benchmark of debugging skill. Each is one realistic mistake in a working Python ' +
    'repository, which someone else will later have to find from the failing tests alone. You work only through the tools.',
  task: 'Put a bug into {function} in {path}:',
  rules:
    'It must make at least {failing} tests fail{spread}. It should be hard to find: a slip that a competent programmer ' +
    'could make and a reviewer could miss, which gives wrong results and does not crash, and which shows only in some cases. ' +
    'Keep the decorators, the signature, the docstring and the style. Add no comment, and no name that hints at the change.',
  spread: ', in at least two test functions',
  covering: 'Tests that run it: {count}',
  untraced: 'It is not known which tests run it.',
  how: 'Submit the whole function with submit_bug. Each submission starts again from the correct code.',
  tool: 'Put your faulty version of the function in place, and run the tests.',
  accepted: 'The bug is accepted.',
  unspent: 'No test run was spent.',
  rejected: {
    changed_signature: 'Rejected: the decorators or the signature differ from the original.',
    added_comments: 'Rejected: it has a comment, a docstring or a loose string that the original does not.',
    unchanged: 'Rejected: apart from its layout, the body is the same as the original.',
    invalid: 'Rejected: it is not a valid replacement. {cause}',
    too_few_failing: 'Rejected: {count} tests fail, and at least {failing} must.',
    one_test_function:
      'Rejected: all the failures are cases of one test function, and at least two must fail.',
    timeout: 'Rejected: the tests no longer finish.',
    crashed: 'Rejected: the test process died.',
  },
} as const;
