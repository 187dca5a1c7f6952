// mini-swe-agent's trajectories. They have the cost and the steps of an attempt, and no outcome.
import { z } from 'zod';
import type { ShownEntry } from '../../agents/episode.js';
import { totalUsage, UNKNOWN_USAGE } from '../../models/usage.js';
import { checked, onlyEntry, optional } from '../files/fields.js';
import type { ResultFormat } from './format.js';
import { keepTranscript, messageText, replyEntry, type Transcripts, toolEntry } from './transcripts.js';
import { UNGRADED } from './ungraded.js';

const text = optional(z.string());
const figure = optional(z.number());
const details = optional(z.object({ cached_tokens: figure, reasoning_tokens: figure }));

/** The Chat Completions API and the Responses API name the same counts differently. */
const usage = z
  .object({
    prompt_tokens: figure,
    input_tokens: figure,
    completion_tokens: figure,
    output_tokens: figure,
    prompt_tokens_details: details,
    input_tokens_details: details,
    completion_tokens_details: details,
    output_tokens_details: details,
  })
  .transform((given) => ({
    input_tokens: given.prompt_tokens ?? given.input_tokens,
    output_tokens: given.completion_tokens ?? given.output_tokens,
    cached_tokens: (given.prompt_tokens_details ?? given.input_tokens_details)?.cached_tokens,
    reasoning_tokens: (given.completion_tokens_details ?? given.output_tokens_details)?.reasoning_tokens,
  }));

const said = z.object({ content: messageText, reasoning_content: text });

/** In the Responses API, `output` is a list of items in a reply, and a text in a tool's result. */
const reply = z.object({
  usage: optional(usage),
  choices: optional(z.array(z.object({ message: said }))),
  output: optional(z.union([z.string(), z.array(said)])),
});

const message = reply.extend({
  ...said.shape,
  role: text,
  object: text,
  extra: optional(
    z.object({
      actions: optional(z.array(z.object({ command: z.unknown() }))),
      // A reply that could not be saved as JSON is saved as a text.
      response: optional(reply).catch(null),
      cost: figure,
      returncode: figure,
      exit_status: text,
    }),
  ),
});

const trajectory = z.object({
  instance_id: optional(z.union([z.string().min(1), z.number().transform(String)])),
  info: z.object({
    exit_status: text,
    mini_version: text,
    model_stats: optional(z.object({ instance_cost: optional(z.number().nonnegative()) })),
    config: optional(z.object({ model: optional(z.object({ model_name: text })) })),
  }),
  messages: z.array(message),
});

type Message = z.infer<typeof message>;

const STOP_REASONS = new Map([
  ['Submitted', 'finished'],
  ['TimeExceeded', 'time_limit'],
  ['ContextWindowExceededError', 'context_full'],
]);

const outputOf = ({ output }: z.infer<typeof reply>): string =>
  typeof output === 'string' ? output : (output ?? []).flatMap(({ content }) => content || []).join('\n');

function entriesOf(messages: Message[]): ShownEntry[] {
  const entries: ShownEntry[] = [];
  let unanswered: ShownEntry[] = [];
  for (const one of messages) {
    const { role, extra, reasoning_content } = one;
    const [response, content] = [extra?.response, one.content || outputOf(one)];
    // The agent writes a cost of 0 where it knows no price.
    const spent = { ...(response ?? one).usage, cost: extra?.cost || null };
    const isResult = role === 'tool' || role === null || typeof extra?.returncode === 'number';
    if (role === 'assistant' || one.object === 'response') {
      unanswered = (extra?.actions ?? []).map(({ command }) => toolEntry('bash', { command }, ''));
      entries.push(replyEntry(content, reasoning_content, spent), ...unanswered);
    } else if (isResult && unanswered.length > 0) (unanswered.shift() as ShownEntry).text = content;
    else {
      // A reply in the wrong format was paid for, and is kept only inside the message that rejects it.
      const rejected = response?.choices?.[0]?.message.content ?? (response && outputOf(response));
      if (rejected !== undefined && rejected !== null) entries.push(replyEntry(rejected, null, spent));
      const ending = role === 'exit' ? `The agent ended with ${extra?.exit_status}.\n` : '';
      entries.push({ role: role === 'system' ? role : 'user', text: ending + content });
    }
  }
  return entries;
}

export const miniSweAgent: ResultFormat = {
  detect: ({ entries: [first] }) =>
    z.object({ trajectory_format: z.string().startsWith('mini-swe-agent') }).safeParse(first?.value).success,
  read(file, options) {
    const { instance_id, info, messages } = checked(
      file.path,
      onlyEntry(file.path, file.entries),
      trajectory,
    );
    const [entries, transcripts]: [ShownEntry[], Transcripts] = [entriesOf(messages), new Map()];
    const replies = entries.flatMap((entry) =>
      entry.role === 'assistant' ? (entry.usage ?? UNKNOWN_USAGE) : [],
    );
    const { exit_status, mini_version, model_stats, config } = info;
    const attempt = {
      ...totalUsage(replies),
      ...keepTranscript(transcripts, entries),
      // Before version 2, a trajectory did not list the commands.
      ...(messages.some(({ extra }) => extra?.actions) ? {} : { tool_calls: null }),
      agent: options.agent ?? ['mini-swe-agent', config?.model?.model_name].filter(Boolean).join(' / '),
      problem_id: instance_id ?? file.stem.replace(/\.traj$/, ''),
      solved: null,
      error: UNGRADED,
      cost: model_stats?.instance_cost || null,
      stop_reason: exit_status ? (STOP_REASONS.get(exit_status) ?? exit_status) : null,
      extra: JSON.stringify({ exit_status, agent_version: mini_version }),
      line: 1,
    };
    return { format: 'mini-swe-agent run', attempts: [attempt], transcripts, notAttempted: 0, notes: [] };
  },
};
