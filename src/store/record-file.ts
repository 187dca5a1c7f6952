// The text of a record's file, and the checks that show whether it is damaged.
import { z } from 'zod';
import { BreakpointError, messageOf } from '../core/errors.js';
import { hashBytes } from '../core/hash.js';
import { RECORD_SCHEMAS, type RecordBody, type RecordKind, type Stored } from '../schema/subjects.js';
import { readCopy, readIfPresent } from './copies.js';
import { filedPath, inboxPath } from './inbox.js';
import { FORMAT, type Workspace } from './workspace.js';

interface RecordFile {
  format?: unknown;
  id?: unknown;
  /** The hash of the body's JSON. The first release did not store it. */
  sha256?: unknown;
  body?: unknown;
}

/** Either the record, or the reason why it cannot be read. */
interface Parsed<K extends RecordKind> {
  record?: Stored<K>;
  fault?: string;
  hasHash?: boolean;
}

const BODY = ',"body":';

export function recordText(kind: RecordKind, id: string, body: object): string {
  const json = JSON.stringify(body);
  return `${JSON.stringify({ format: FORMAT, kind, id, sha256: hashBytes(json) }).slice(0, -1)}${BODY}${json}}\n`;
}

/** The first comparison is the quick one. The second accepts a file whose layout an editor or git has changed. */
const matchesHash = ({ sha256, body }: RecordFile, content: Buffer): boolean =>
  sha256 === hashBytes(content.subarray(content.indexOf(BODY) + BODY.length, -2)) ||
  sha256 === hashBytes(JSON.stringify(body ?? null));

export function parseRecord<K extends RecordKind>(kind: K, id: string, content: Buffer): Parsed<K> {
  let file: RecordFile;
  try {
    file = JSON.parse(content.toString()) ?? {};
  } catch (error) {
    return { fault: messageOf(error) };
  }
  const hasHash = file.sha256 !== undefined;
  if (file.format !== FORMAT) return { fault: `it has format ${String(file.format)}, not ${FORMAT}` };
  if (file.id !== id) return { fault: 'it holds another record' };
  if (hasHash && !matchesHash(file, content)) return { fault: 'its content does not match its hash' };
  const { data, error } = RECORD_SCHEMAS[kind].safeParse(file.body);
  if (!error) return { record: { ...(data as RecordBody<K>), id }, hasHash };
  if (!hasHash) return { fault: z.prettifyError(error) };
  throw new BreakpointError(
    `The ${kind} record ${id} is not damaged, but this release cannot read it. Upgrade breakpoint-workbench.\n${z.prettifyError(error)}`,
  );
}

/** Reads a record's own file, and never its second copy. Returns undefined if there is no such file. */
export function readOwnFile<K extends RecordKind>(
  workspace: Workspace,
  kind: K,
  id: string,
): (Parsed<K> & { path: string; content: Buffer }) | undefined {
  const filed = filedPath(workspace, { kind, id });
  // A sync may move the file from inbox/ to records/ between the first two reads, so we try records/ again.
  for (const path of [filed, inboxPath(workspace, { kind, id }), filed]) {
    const content = readIfPresent(path);
    if (!content) continue;
    const parsed = parseRecord(kind, id, content);
    // For a record without a hash, only the copy can show that a value has changed.
    const copy = parsed.record && !parsed.hasHash ? readCopy(workspace, { kind, id }) : undefined;
    return {
      path,
      content,
      ...(copy && !copy.equals(content) ? { fault: 'it differs from its second copy' } : parsed),
    };
  }
  return undefined;
}
