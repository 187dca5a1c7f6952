import { z } from 'zod';
import type { Attempt } from '../attempt.js';
import { submitFiles } from './submission.js';
import { defineTool } from './tool.js';

export const submit = defineTool({
  name: 'submit',
  description: 'Hand in the files as they stand, and run the tests on them in a fresh copy.',
  parameters: z.object({}),
  run: (attempt: Attempt) => submitFiles(attempt),
});
