// Reads a Harbor trial's trajectories, which are in the Agent Trajectory Interchange Format (ATIF).
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import type { ShownEntry } from '../../agents/episode.js';
import { reportedUsage } from '../../models/usage.js';
import type { Usage } from '../../schema/agent.js';
import { optional } from '../files/fields.js';
import { readJsonFile } from '../files/input-file.js';
import { messageText, replyEntry, toolEntry } from './transcripts.js';

const figure = optional(z.number());

const step = z.object({
  timestamp: optional(z.string()),
  source: z.enum(['system', 'user', 'agent']),
  message: messageText,
  reasoning_content: optional(z.string()),
  tool_calls: optional(
    z.array(z.object({ tool_call_id: z.string(), function_name: z.string(), arguments: z.unknown() })),
  ),
  observation: optional(
    z.object({ results: z.array(z.object({ source_call_id: optional(z.string()), content: messageText })) }),
  ),
  metrics: optional(
    z.object({ prompt_tokens: figure, completion_tokens: figure, cached_tokens: figure, cost_usd: figure }),
  ),
  is_copied_context: optional(z.boolean()),
});

const trajectory = z.object({
  steps: z.array(step),
  final_metrics: optional(
    z.object({
      total_prompt_tokens: figure,
      total_completion_tokens: figure,
      total_cached_tokens: figure,
      total_cost_usd: figure,
    }),
  ),
  continued_trajectory_ref: optional(z.string()),
});

type Step = z.infer<typeof step>;

function entriesOf({
  source,
  message,
  reasoning_content,
  tool_calls,
  observation,
  metrics,
}: Step): ShownEntry[] {
  const [calls, results] = [tool_calls ?? [], observation?.results ?? []];
  const ids = new Set<string | null>(calls.map(({ tool_call_id }) => tool_call_id));
  const answerTo = (id: string | null): string =>
    results
      .filter(({ source_call_id }) => (ids.has(source_call_id) ? source_call_id : null) === id)
      .map(({ content }) => content)
      .join('\n');
  const usage = {
    input_tokens: metrics?.prompt_tokens,
    output_tokens: metrics?.completion_tokens,
    cached_tokens: metrics?.cached_tokens,
    cost: metrics?.cost_usd,
  };
  // Terminus answers all the calls of a step at once, with what the terminal then shows.
  const shared = answerTo(null);
  return [
    source === 'agent' ? replyEntry(message, reasoning_content, usage) : { role: source, text: message },
    ...calls.map(({ tool_call_id, function_name, arguments: given }, at) => {
      const answers = [answerTo(tool_call_id), at === calls.length - 1 && shared];
      return toolEntry(function_name, given, answers.filter(Boolean).join('\n'));
    }),
    ...(shared && calls.length === 0 ? [{ role: 'user' as const, text: shared }] : []),
  ];
}

/** The trajectory of an agent's folder, and the files that continue it after the context was summarised. */
async function partsIn(folder: string): Promise<z.infer<typeof trajectory>[]> {
  const parts = new Map<string, z.infer<typeof trajectory>>();
  let name = existsSync(join(folder, 'trajectory.json')) ? 'trajectory.json' : undefined;
  while (name && !parts.has(name)) {
    const part = await readJsonFile(join(folder, name), trajectory);
    parts.set(name, part);
    name = basename(part.continued_trajectory_ref ?? '');
    // Terminus names the next file before it writes that file.
    if (!existsSync(join(folder, name))) break;
  }
  return [...parts.values()];
}

/** A task with several steps has an agent's folder for each. `usage` is given only if one file holds the whole attempt. */
export async function readAtif(folders: string[]): Promise<{ entries: ShownEntry[]; usage?: Usage }> {
  const parts: z.infer<typeof trajectory>[] = [];
  for (const folder of folders) parts.push(...(await partsIn(folder)));
  // A later file may repeat the steps of an earlier one, with or without saying so.
  const earlier = new Set<string>();
  const keyOf = ({ timestamp, source, message }: Step): string => `${timestamp} ${source} ${message}`;
  const entries = parts.flatMap(({ steps }) => {
    const own = steps.filter((one) => !one.is_copied_context && !(one.timestamp && earlier.has(keyOf(one))));
    for (const one of own) earlier.add(keyOf(one));
    return own.flatMap(entriesOf);
  });
  const totals = parts.length === 1 ? parts[0]?.final_metrics : null;
  if (!totals) return { entries };
  const usage = reportedUsage({
    input_tokens: totals.total_prompt_tokens,
    output_tokens: totals.total_completion_tokens,
    cached_tokens: totals.total_cached_tokens,
    cost: totals.total_cost_usd,
  });
  return { entries, usage };
}
