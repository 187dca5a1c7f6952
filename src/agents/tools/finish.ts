import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import type { Attempt } from '../attempt.js';
import { UNSEEN_PROMPTS } from '../prompts.js';
import { defineTool } from './tool.js';

export const finish = defineTool({
  name: 'finish',
  description: 'Say that you are done. The attempt ends, and your last submission is graded.',
  parameters: z.object({}),
  run(attempt: Attempt) {
    const previous = attempt.transcript.findLast((entry) => entry.role === 'tool');
    if (attempt.hasUnsubmittedWork && previous?.name !== 'finish')
      throw new InputError(UNSEEN_PROMPTS.unsubmitted);
    attempt.isFinished = true;
    return UNSEEN_PROMPTS.finished;
  },
});
