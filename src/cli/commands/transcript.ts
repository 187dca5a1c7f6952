import { printable } from '../../core/printable.js';
import { type Transcript, transcript } from '../../index.js';
import { defineCommand } from '../command.js';

type ShownEntry = Transcript['entries'][number];

const section = (heading: string, ...parts: (string | null | false)[]): string =>
  [`=== ${heading}`, ...parts.filter(Boolean)].join('\n').trimEnd();

const seconds = (time: number | null): string | false => time !== null && `${time.toFixed(1)} s`;

const titled = (title: string, facts: (string | false)[]): string =>
  facts.some(Boolean) ? `${title} (${facts.filter(Boolean).join(', ')})` : title;

/** Prints each argument as plain text, because code is hard to read inside a JSON string. */
function describeArguments(written: string): string {
  try {
    return Object.entries(JSON.parse(written) as object)
      .map(
        ([name, value]) =>
          `${name}:${String(value).includes('\n') ? '\n' : ' '}${typeof value === 'string' ? value : JSON.stringify(value)}`,
      )
      .join('\n');
  } catch {
    return written;
  }
}

function describeEntry(entry: ShownEntry): string {
  if (entry.role === 'tool') {
    const heading = titled(`tool ${entry.name}`, [seconds(entry.seconds)]);
    return section(
      heading,
      describeArguments(entry.arguments),
      `--- ${entry.is_error ? 'error' : 'result'}`,
      entry.text,
    );
  }
  if (entry.role !== 'assistant') return section(entry.role, entry.text);
  const { usage, finish_reason, reasoning } = entry;
  const facts = [
    seconds(entry.seconds),
    typeof usage?.input_tokens === 'number' && `${usage.input_tokens} tokens in`,
    typeof usage?.output_tokens === 'number' && `${usage.output_tokens} out`,
    finish_reason !== 'complete' && `ended by ${finish_reason}`,
  ];
  const failed = entry.errors.map((error) => `[a request failed: ${error}]`);
  const thought = reasoning && `[reasoning]\n${reasoning}\n[end of reasoning]`;
  return section(titled('assistant', facts), ...failed, thought, entry.text);
}

function describe({ entries, patch, ...outcome }: Transcript): string {
  const facts = Object.entries(outcome).flatMap(([name, value]) =>
    value === null ? [] : `${name}: ${value}`,
  );
  const parts = [
    ...entries.map(describeEntry),
    ...(patch ? [section('patch', patch)] : []),
    section('outcome', ...facts),
  ];
  // Keep the tabs, because they are part of the code and cannot harm a terminal.
  return `${parts.join('\n\n').replaceAll('\r\n', '\n').split('\t').map(printable).join('\t')}\n`;
}

export const transcriptCommand = defineCommand({
  usage: 'transcript <attempt>',
  summary: 'Show what happened in one attempt',
  description: [
    'Print one attempt in full: the brief that the agent got, its replies, its tool calls, its patch ' +
      'and the outcome. If the attempt ended in an error, the latest try is printed.',
  ],
  page: 'reference/evaluation.md',
  args: {
    attempt:
      'An `attempt_id` from the view `results`. The first characters are enough, if no other id ' +
      'starts with them.',
  },
  examples: ['transcript 3fa8c1d2', 'transcript 3fa8c1d2 --json'],
  async run([attempt = ''], flags) {
    const data = await transcript({ ...flags, attempt });
    return { data, text: () => describe(data) };
  },
});
