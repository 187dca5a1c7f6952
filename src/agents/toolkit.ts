import type { Attempt } from './attempt.js';
import type { Toolkit } from './tool-calls.js';
import { bash } from './tools/bash.js';
import { TOOL_SETS, type ToolSet, withTraits } from './tools/toolset.js';

/** Calls `work` with the tools that the attempt's settings, problem and mode allow. */
export async function withToolkit<T>(
  attempt: Attempt,
  work: (kit: Toolkit<Attempt>) => Promise<T>,
): Promise<T> {
  const set = TOOL_SETS[attempt.config.tool_set ?? ''] as ToolSet;
  const { tools, submitOne, submitAny } = withTraits(set, attempt.traits);
  const kit = { tools, submit: attempt.named.length === 1 ? submitOne : submitAny };
  if (!tools.includes(bash)) return work(kit);
  const { withShell } = await import('./shell/shell.js');
  return withShell(attempt, (shell) => {
    attempt.shell = shell;
    return work(kit);
  });
}
