import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import type { ToolSchema } from '../../models/model.js';
import type { Tree } from '../../repos/tree.js';

/** The only state that a read-only tool needs. */
export interface HasTree {
  tree: Tree;
}

/**
 * A tool acts on a `State`. If it throws an InputError, the model made a mistake and gets the message as the result.
 */
export interface Tool<State = HasTree> {
  schema: ToolSchema;
  /**
   * True if the tool can run any command or destroy a file's content. The safety gate checks for calls to such tools.
   */
  dangerous: boolean;
  run: (state: State, args: string) => Promise<string>;
}

/** The maximum number of characters that one call returns. */
export const MAX_RESULT_LENGTH = 60_000;

export function defineTool<Parameters extends z.ZodObject, State = HasTree>(tool: {
  name: string;
  description: string;
  parameters: Parameters;
  dangerous?: boolean;
  run: (state: State, args: z.infer<Parameters>) => Promise<string> | string;
}): Tool<State> {
  const { $schema: _dialect, ...parameters } = z.toJSONSchema(tool.parameters, { io: 'input' });
  return {
    schema: { name: tool.name, description: tool.description, parameters },
    dangerous: tool.dangerous ?? false,
    async run(state, args) {
      let given: unknown;
      try {
        given = JSON.parse(args.trim() || '{}');
      } catch {
        throw new InputError('The arguments are not valid JSON.');
      }
      const parsed = tool.parameters.safeParse(given);
      if (!parsed.success)
        throw new InputError(`The arguments do not fit ${tool.name}.\n${z.prettifyError(parsed.error)}`);
      const result = await tool.run(state, parsed.data);
      return result.length > MAX_RESULT_LENGTH ? `${result.slice(0, MAX_RESULT_LENGTH)}\n[cut]` : result;
    },
  };
}
