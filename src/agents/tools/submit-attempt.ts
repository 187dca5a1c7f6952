import { z } from 'zod';
import type { Target } from '../../schema/fields.js';
import type { Attempt } from '../attempt.js';
import { functionCode, submitFunction } from './submission.js';
import { defineTool } from './tool.js';

export const submitAttempt = defineTool({
  name: 'submit_attempt',
  description: 'Put your version of the named function in place, and run the tests.',
  parameters: z.object({ code: functionCode }),
  run(attempt: Attempt, { code }) {
    const target = attempt.named[0] as Target;
    return submitFunction(attempt, target.path, target, code);
  },
});
