// The files of a bundle, which carries sets from one workspace to another. They are records, blobs, and a list with the
// hash of every file. Like a workspace, a bundle must open in every later release.
import { appendFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { z } from 'zod';
import { canonicalJson, compareText, hashBytes } from '../core/hash.js';
import { hashSchema } from '../schema/fields.js';
import { listedRecordId, setId } from '../schema/ids.js';
import type { RecordBody, RecordKind } from '../schema/subjects.js';
import { eachRecord } from './records.js';
import { openFolder } from './shared/folder.js';
import { StoreTransfer } from './shared/transfer.js';
import type { Workspace } from './workspace.js';

export const MANIFEST = 'bundle.json';
export const BUNDLE_VERSION = 1;
/** Authors edit the card, and it shows the content hash. So the hash does not cover it. */
export const CARD = 'README.md';
/** In an export of another format, the folder that holds a bundle of the same problems. */
export const INNER_BUNDLE = 'workbench';

/** Each kind comes after those that it depends on. */
export const BUNDLED_KINDS = [
  'repo',
  'history',
  'analysis',
  'environment',
  'baseline',
  'screening',
  'repo_check',
  'trace',
  'candidate',
  'test_strength',
  'set',
  'dataset',
  'test_run',
  'grade',
  'attempt',
  'attempt_error',
  'estimate',
  'result_import',
  'run',
] as const satisfies RecordKind[];

export type BundledKind = (typeof BUNDLED_KINDS)[number];
/** The records of each kind, by id. */
export type BundleRecords = { [K in BundledKind]: Map<string, RecordBody<K>> };

export const noRecords = (): BundleRecords =>
  Object.fromEntries(BUNDLED_KINDS.map((kind) => [kind, new Map()])) as BundleRecords;

export const recordsFile = (kind: BundledKind): string => `records/${kind}.jsonl`;

/** Export and import rewrite the records of some kinds. Those get the id that their new content gives. */
export function bundledId(kind: BundledKind, id: string, body: object): string {
  if (kind === 'set') return setId((body as RecordBody<'set'>).name);
  if (kind === 'result_import') return listedRecordId(kind, (body as RecordBody<typeof kind>).tables);
  return kind === 'dataset' || kind === 'run' || kind === 'estimate' ? listedRecordId(kind, body) : id;
}

export const manifestSchema = z.object({
  breakpoint_bundle: z.int(),
  content_hash: hashSchema,
  /** The hash of the card as it was written. */
  card: hashSchema.optional(),
  /** The number of problems in each set. */
  sets: z.record(z.string(), z.int()),
  files: z.record(z.string(), hashSchema),
});

export type Manifest = z.infer<typeof manifestSchema>;

export const contentHash = ({ sets, files }: Pick<Manifest, 'sets' | 'files'>): string =>
  hashBytes(canonicalJson({ sets, files }));

/** Writes every record and blob of a workspace that was made for the purpose. */
export async function writeRecords(folder: string, workspace: Workspace): Promise<void> {
  const transfer = new StoreTransfer(workspace, openFolder(folder, { flush: false }));
  mkdirSync(join(folder, 'records'), { recursive: true });
  for (const kind of BUNDLED_KINDS) {
    for (const id of Array.from(eachRecord(workspace, kind), (record) => record.id).sort(compareText)) {
      const { body } = await transfer.pack(kind, id);
      appendFileSync(join(folder, recordsFile(kind)), `${JSON.stringify({ id, body })}\n`);
    }
  }
}

/** Lists the files that are now in the folder. `cardOf` gets the content hash. */
export function writeManifest(
  folder: string,
  sets: Manifest['sets'],
  cardOf?: (hash: string) => string,
): string {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(folder, join(parentPath, name)))
    .sort(compareText);
  const files = Object.fromEntries(paths.map((path) => [path, hashBytes(readFileSync(join(folder, path)))]));
  const content_hash = contentHash({ sets, files });
  const card = cardOf?.(content_hash);
  const manifest = {
    breakpoint_bundle: BUNDLE_VERSION,
    content_hash,
    card: card && hashBytes(card),
    sets,
    files,
  };
  writeFileSync(join(folder, MANIFEST), `${JSON.stringify(manifest, null, 1)}\n`);
  if (card) writeFileSync(join(folder, CARD), card);
  // Without this, git may change the line endings of a source file.
  writeFileSync(join(folder, '.gitattributes'), '* -text\n');
  return content_hash;
}
