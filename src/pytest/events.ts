// The events that the plugin writes. The tests run in the same process as the plugin, so every event is validated.
import { randomUUID } from 'node:crypto';
import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import { z } from 'zod';

const positions = z.array(z.int().nonnegative());
const site = z.tuple([z.string(), z.int(), z.string()]);

const eventSchema = z.discriminatedUnion('event', [
  z.object({ event: z.literal('session') }),
  z.object({ event: z.literal('collection_error'), id: z.string(), message: z.string() }),
  z.object({ event: z.literal('collected'), count: z.int() }),
  z.object({ event: z.literal('test_started'), id: z.string() }),
  z.object({
    event: z.literal('test'),
    id: z.string(),
    outcome: z.enum(['passed', 'skipped', 'failed']),
    seconds: z.number(),
    message: z.string().nullable(),
    skipped_subtests: z.int().nonnegative().optional(),
  }),
  z.object({
    event: z.literal('evidence'),
    kind: z.string(),
    subject: z.string(),
    /** The position of the running test. It is -1 during collection and after the last test. */
    test: z.int(),
    functions: z.array(z.string()),
    /** False if this evidence alone does not prove tampering. */
    is_tampering: z.boolean(),
    message: z.string(),
  }),
  z.object({
    event: z.literal('finished'),
    imported: z.array(z.string()),
    foreign: z.record(z.string(), z.string()),
  }),
  z.object({ event: z.literal('flooded') }),
  z.object({ event: z.literal('progress') }),
  z.object({
    event: z.literal('trace'),
    coverage: z.array(z.tuple([site, positions])),
    direct: z.array(z.tuple([site, positions])),
    at_import: z.array(site),
    edges: z.array(z.tuple([site, site])),
    opaque: positions,
    dependent: z.array(z.tuple([z.int(), z.int()])),
    preloaded: z.array(z.string()),
    can_swap: z.boolean(),
    lean: z.boolean(),
  }),
  z.object({ event: z.literal('edit_collected'), number: z.int() }),
  z.object({
    event: z.literal('edit_result'),
    number: z.int(),
    failing: positions,
    collection_errors: z.array(z.string()),
    crashes: z.int(),
    in_traceback: z.boolean(),
  }),
  z.object({ event: z.literal('edit_ended'), number: z.int(), timed_out: z.boolean(), seconds: z.number() }),
]);

export type PluginEvent = z.infer<typeof eventSchema>;
export type EventOf<Name extends PluginEvent['event']> = Extract<PluginEvent, { event: Name }>;
/** A code object's file, first line (its first decorator's) and name. */
export type CodeLocation = z.infer<typeof site>;

export function eventsNamed<Name extends PluginEvent['event']>(
  events: PluginEvent[],
  name: Name,
): EventOf<Name>[] {
  return events.filter((event): event is EventOf<Name> => event.event === name);
}

function parseLine(line: string, key: string): PluginEvent | undefined {
  try {
    return line.startsWith(key) ? eventSchema.safeParse(JSON.parse(line.slice(key.length))).data : undefined;
  } catch {
    // A killed process can leave half a line. That event counts as missing.
    return undefined;
  }
}

/** Reads the event file as it grows. The file is opened before the tests start, so the tests cannot replace it. */
export class EventReader {
  /** The plugin starts each line with this. A line that other code writes to the file is ignored. */
  readonly key = randomUUID();
  readonly #file: number;
  readonly #decoder = new StringDecoder();
  #offset = 0;
  #unfinished = '';

  constructor(path: string) {
    this.#file = openSync(path, constants.O_CREAT | constants.O_RDONLY, 0o600);
  }

  /** The events written since the last call. */
  read(): PluginEvent[] {
    const events: PluginEvent[] = [];
    const buffer = Buffer.allocUnsafe(2 ** 20);
    for (const end = fstatSync(this.#file).size; this.#offset < end; ) {
      const length = readSync(this.#file, buffer, 0, buffer.length, this.#offset);
      if (length === 0) break;
      this.#offset += length;
      const lines = this.#decoder.write(buffer.subarray(0, length)).split('\n');
      lines[0] = this.#unfinished + lines[0];
      this.#unfinished = lines.pop() ?? '';
      if (this.#unfinished.length > 2 ** 28) this.#unfinished = '';
      for (const event of lines.map((line) => parseLine(line, this.key))) if (event) events.push(event);
    }
    return events;
  }

  close(): void {
    closeSync(this.#file);
  }
}
