import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { toJson } from '../../src/core/json.js';
import { readUserParquet } from '../../src/db/user-parquet.js';
import { sql } from '../../src/index.js';
import { type BundledKind, MANIFEST, recordsFile, writeManifest } from '../../src/store/bundle.js';
import { contentsOf, newPath } from './folders.js';

export const rowsIn = async (workspace: string, query: string) => (await sql({ workspace, query })).rows;

export function copyOf(bundle: string): string {
  const copy = newPath('bundle');
  cpSync(bundle, copy, { recursive: true });
  return copy;
}

/** A copy whose first record of one kind is changed, and whose hashes are right, as a stranger could make it. */
export function rewritten(bundle: string, kind: BundledKind, change: (body, folder: string) => void): string {
  const copy = copyOf(bundle);
  const [first, ...rest] = readFileSync(join(copy, recordsFile(kind)), 'utf8').split('\n');
  const record = JSON.parse(first);
  change(record.body, copy);
  writeFileSync(join(copy, recordsFile(kind)), [JSON.stringify(record), ...rest].join('\n'));
  const { sets } = JSON.parse(readFileSync(join(copy, MANIFEST), 'utf8'));
  for (const name of [MANIFEST, 'README.md', '.gitattributes', '.breakpoint-export'])
    rmSync(join(copy, name));
  writeManifest(copy, sets);
  return copy;
}

/** The names of the files that hold any of these texts, also inside Parquet and gzip. */
export async function filesWith(folder: string, texts: string[]): Promise<string[]> {
  const found: string[] = [];
  for (const [name, raw] of Object.entries(contentsOf(folder))) {
    const bytes = Buffer.from(raw, 'latin1');
    const inside = raw.startsWith('PAR1')
      ? toJson(await readUserParquet(bytes))
      : name.endsWith('.gz')
        ? gunzipSync(bytes)
        : '';
    for (const text of texts) if (`${raw}${inside}`.includes(text)) found.push(`${name}: ${text}`);
  }
  return found;
}
