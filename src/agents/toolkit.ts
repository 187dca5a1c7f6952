import type { Attempt } from './attempt.js';
import type { Toolkit } from './tool-calls.js';
import { bash } from './tools/bash.js';
import { TOOL_SETS, type ToolSet } from './tools/toolset.js';

/** Calls `work` with the tools that the attempt's settings and mode allow. */
export async function withToolkit<T>(
  attempt: Attempt,
  work: (kit: Toolkit<Attempt>) => Promise<T>,
): Promise<T> {
  const { tools, submitOne, submitAny } = TOOL_SETS[attempt.config.tool_set ?? ''] as ToolSet;
  const kit = { tools, submit: attempt.named.length === 1 ? submitOne : submitAny };
  if (!tools.includes(bash)) return work(kit);
  const { withShell } = await import('./shell/shell.js');
  return withShell(attempt, (shell) => {
    attempt.shell = shell;
    return work(kit);
  });
}
