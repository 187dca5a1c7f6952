import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import type { ToolSchema } from '../../models/model.js';
import type { Attempt } from '../attempt.js';

/** An InputError from a tool is the model's mistake, and goes back to it as text. */
export interface Tool {
  schema: ToolSchema;
  run(attempt: Attempt, args: string): Promise<string>;
}

/** The most that one call returns. */
export const MAX_RESULT_LENGTH = 60_000;

export function defineTool<Parameters extends z.ZodObject>(tool: {
  name: string;
  description: string;
  parameters: Parameters;
  run(attempt: Attempt, args: z.infer<Parameters>): Promise<string> | string;
}): Tool {
  const { $schema: _dialect, ...parameters } = z.toJSONSchema(tool.parameters, { io: 'input' });
  return {
    schema: { name: tool.name, description: tool.description, parameters },
    async run(attempt, args) {
      let given: unknown;
      try {
        given = JSON.parse(args.trim() || '{}');
      } catch {
        throw new InputError('The arguments are not valid JSON.');
      }
      const parsed = tool.parameters.safeParse(given);
      if (!parsed.success)
        throw new InputError(`The arguments do not fit ${tool.name}.\n${z.prettifyError(parsed.error)}`);
      const result = await tool.run(attempt, parsed.data);
      return result.length > MAX_RESULT_LENGTH ? `${result.slice(0, MAX_RESULT_LENGTH)}\n[cut]` : result;
    },
  };
}
