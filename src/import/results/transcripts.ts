// The transcripts that came with a file of results. They wait in memory, compressed, until the whole import is checked.
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { z } from 'zod';
import type { ShownEntry } from '../../agents/episode.js';
import { hashBytes } from '../../core/hash.js';
import { reportedUsage } from '../../models/usage.js';
import type { Usage } from '../../schema/agent.js';
import { putBlob } from '../../store/blobs.js';
import type { Workspace } from '../../store/workspace.js';
import { optional } from '../files/fields.js';

/** The compressed transcripts, by the hash of their blob. */
export type Transcripts = Map<string, Buffer>;

/** A message is a text or a list of parts. A part that is not text is shown by its type, as in [image]. */
export const messageText = optional(
  z.union([
    z.string(),
    z
      .array(z.object({ type: optional(z.string()), text: optional(z.string()) }))
      .transform((parts) => parts.map(({ type, text }) => text ?? `[${type}]`).join('\n')),
  ]),
).transform((text) => text ?? '');

export function replyEntry(
  text: string,
  reasoning: string | null,
  usage: Partial<Record<keyof Usage, unknown>>,
): ShownEntry {
  const unknown = { finish_reason: 'complete', errors: [], seconds: null };
  return { role: 'assistant', text, reasoning, usage: reportedUsage(usage), ...unknown };
}

export function toolEntry(name: string, given: unknown, text: string): ShownEntry {
  const unknown = { is_error: false, is_counted: true, is_dangerous: false, seconds: null };
  return { role: 'tool', name, arguments: JSON.stringify(given ?? {}), text, ...unknown };
}

/** Keeps a transcript, and returns the columns that it gives its attempt. */
export function keepTranscript(
  transcripts: Transcripts,
  entries: ShownEntry[],
): { transcript_blob?: string; turns?: number; tool_calls?: number } {
  if (entries.length === 0) return {};
  const json = JSON.stringify(entries);
  const transcript_blob = hashBytes(json);
  transcripts.set(transcript_blob, deflateRawSync(json, { level: 1 }));
  const count = (wanted: string): number => entries.filter(({ role }) => role === wanted).length;
  return { transcript_blob, turns: count('assistant'), tool_calls: count('tool') };
}

/** Stores the transcripts of these rows, and returns the field of their record that keeps the blobs in use. */
export function storeTranscripts(
  workspace: Workspace,
  rows: Record<string, unknown>[],
  transcripts?: Transcripts,
): { transcripts?: string[] } {
  const hashes = new Set<string>();
  for (const { transcript_blob } of rows) if (transcript_blob) hashes.add(String(transcript_blob));
  for (const hash of hashes) {
    const packed = transcripts?.get(hash);
    if (packed) putBlob(workspace, inflateRawSync(packed));
  }
  return hashes.size > 0 ? { transcripts: [...hashes] } : {};
}
