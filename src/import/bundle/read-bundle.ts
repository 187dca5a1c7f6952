// Reads a bundle's folder, and checks every file against its hash.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { codeOf, messageOf } from '../../core/errors.js';
import { hashBytes } from '../../core/hash.js';
import { someNames } from '../../core/wording.js';
import { idSchema } from '../../schema/fields.js';
import { RECORD_SCHEMAS } from '../../schema/subjects.js';
import {
  BUNDLE_VERSION,
  BUNDLED_KINDS,
  type BundledKind,
  type BundleRecords,
  CARD,
  contentHash,
  MANIFEST,
  type Manifest,
  manifestSchema,
  noRecords,
  recordsFile,
} from '../../store/bundle.js';
import { blobKey } from '../../store/shared/transfer.js';
import { faultIn } from '../files/fault.js';

export interface Bundle {
  folder: string;
  manifest: Manifest;
  records: BundleRecords;
  blob(hash: string): Buffer;
  notes: string[];
}

const AGAIN = 'Download or copy the bundle again.';
const UPGRADE = 'A later release made this bundle. Upgrade breakpoint-workbench.';
/** What git, the Hub, zip programs and file managers add. */
const LITTER = /^(\..*|__MACOSX|Thumbs\.db|desktop\.ini)$/;

export const isPlainPath = (path: string): boolean =>
  path.split('/').every((name) => !/^\.{0,2}$|\0/.test(name));

/** It follows symbolic links, because the Hub's cache is made of them. */
function bytesIn(path: string): Buffer {
  try {
    if (!statSync(path).isFile()) throw new Error('it is not a file');
    return readFileSync(path);
  } catch (error) {
    const cause = codeOf(error) === 'ENOENT' ? 'is missing' : `cannot be read (${messageOf(error)})`;
    throw faultIn(path, `this file of the bundle ${cause}. ${AGAIN}`);
  }
}

/** The content that has this hash. git may have changed the line endings of a text file. */
function asWritten(bytes: Buffer, hash: string): Buffer | undefined {
  if (hashBytes(bytes) === hash) return bytes;
  const withEnding = (ending: string): Buffer =>
    Buffer.from(bytes.toString('latin1').replace(/\r?\n/g, ending), 'latin1');
  return bytes.includes(0)
    ? undefined
    : ['\n', '\r\n'].map(withEnding).find((text) => hashBytes(text) === hash);
}

function checkedBytes(path: string, hash: string): Buffer {
  const bytes = bytesIn(path);
  const content = asWritten(bytes, hash);
  if (content) return content;
  throw faultIn(
    path,
    bytes.toString('latin1', 0, 23) === 'version https://git-lfs'
      ? 'this is a Git LFS pointer, and not the file itself. Run "git lfs pull" in the bundle\'s folder.'
      : `this file of the bundle is damaged or has been changed. ${AGAIN}`,
  );
}

function readManifest(folder: string): Manifest {
  const path = join(folder, MANIFEST);
  const text = bytesIn(path)
    .toString()
    .replace(/^\uFEFF/, '');
  let given: { breakpoint_bundle?: unknown } | null = null;
  try {
    given = JSON.parse(text);
  } catch {
    // This is reported below.
  }
  if (Number(given?.breakpoint_bundle) > BUNDLE_VERSION) throw faultIn(path, UPGRADE);
  const { data } = manifestSchema.safeParse(given);
  if (data && contentHash(data) === data.content_hash && Object.keys(data.files).every(isPlainPath))
    return data;
  throw faultIn(path, `this file of the bundle is damaged or has been changed. ${AGAIN}`);
}

/** An extra file in one of the bundle's folders is refused. Beside the card, it may be a licence or a paper. */
function extraFiles(folder: string, listed: string[], inside = ''): string[] {
  const prefix = inside && `${inside}/`;
  const own = new Set(listed.map((path) => path.slice(prefix.length).split('/')[0]));
  return readdirSync(join(folder, inside))
    .filter((name) => !LITTER.test(name))
    .flatMap((name) => {
      const path = prefix + name;
      if (inside && !own.has(name))
        throw faultIn(
          join(folder, path),
          'this is not a part of the bundle. It may be left from another version. Delete it.',
        );
      const below = listed.filter((other) => other.startsWith(`${path}/`));
      if (below.length > 0) return extraFiles(folder, below, path);
      return own.has(name) || name === MANIFEST || name === CARD ? [] : name;
    });
}

function readRecords(path: string, bytes: Buffer, kind: BundledKind, into: Map<string, object>): void {
  const schema = z.object({ id: idSchema, body: RECORD_SCHEMAS[kind] });
  // The file may be longer than the longest string.
  for (let start = 0, line = 1; start < bytes.length; line++) {
    const end = bytes.indexOf('\n', start) + 1 || bytes.length;
    try {
      const { id, body } = schema.parse(JSON.parse(bytes.toString('utf8', start, end)));
      into.set(id, body);
    } catch (error) {
      const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
      throw faultIn(
        `${path}, line ${line}`,
        `this record cannot be read: ${cause}\nIf a later release made the bundle, upgrade breakpoint-workbench.`,
      );
    }
    start = end;
  }
}

export function readBundle(folder: string): Bundle {
  const manifest = readManifest(folder);
  const records = noRecords();
  for (const [name, hash] of Object.entries(manifest.files)) {
    const path = join(folder, name);
    const bytes = checkedBytes(path, hash);
    const kind = BUNDLED_KINDS.find((one) => recordsFile(one) === name);
    if (kind) readRecords(path, bytes, kind, records[kind]);
    else if (name.startsWith('records/')) throw faultIn(path, UPGRADE);
  }
  const extra = extraFiles(folder, Object.keys(manifest.files));
  const card = join(folder, CARD);
  const cardState =
    manifest.card &&
    (existsSync(card) ? !asWritten(bytesIn(card), manifest.card) && 'has been edited' : 'is missing');
  return {
    folder,
    manifest,
    records,
    blob: (hash) => checkedBytes(join(folder, blobKey(hash)), hash),
    notes: [
      ...(extra.length > 0
        ? [`These are not a part of the bundle, and were not read: ${someNames(extra)}.`]
        : []),
      ...(cardState ? [`The card ${CARD} ${cardState}. The data is not affected.`] : []),
    ],
  };
}
