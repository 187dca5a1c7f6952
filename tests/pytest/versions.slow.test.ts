import { expect, test } from 'vitest';
import { findInterpreter } from '../../src/repos/environment/interpreter.js';
import { suiteOf } from '../support/suites.js';
import { failuresIn, screenAll, TRICKY, TRICKY_FAILURES } from '../support/tricky.js';

test.for([
  ['3.9', 'pytest==7.0.1'],
  ['3.10', 'pytest==7.4.4'],
  ['3.11', 'pytest==8.4.2'],
  ['3.12', 'pytest'],
  ['3.13', 'pytest'],
  ['3.14', 'pytest'],
])('screening is exact on Python %s with %s', async ([python, pytest], context) => {
  await findInterpreter(python).catch((error) => context.skip(error.message));
  const screened = await screenAll(await suiteOf(TRICKY, { python, install: `pip install ${pytest}` }));
  expect(failuresIn(screened)).toEqual(TRICKY_FAILURES);
  expect(screened['Child.value'].route).toBe('swap');
});
