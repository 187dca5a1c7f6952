// Opens a file from another tool. The file's type is detected from its content, not from its extension.
import { readFileSync, statSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { z } from 'zod';
import { codeOf, InputError, messageOf } from '../../core/errors.js';
import { decodeUserText } from '../../core/text.js';
import { readUserParquet } from '../../db/user-parquet.js';
import { faultIn } from './fault.js';
import { checked, onlyEntry } from './fields.js';
import { type JsonRecord, readJson } from './json.js';

export const MAX_FILE_MB = 200;

export interface EncodingOptions {
  /** For a file that is not UTF-8 and has no byte-order mark, such as `windows-1251`. */
  encoding?: string | undefined;
}

export interface InputFile {
  /** The path, exactly as the user gave it. */
  path: string;
  /** Its name without folder or extension. */
  stem: string;
  kind: 'text' | 'json' | 'parquet' | 'zip';
  bytes: Buffer;
  /** For `text` and `json`. */
  text: string;
  /** For `json` and `parquet`. */
  entries: JsonRecord[];
}

/** Also matches JSON that follows a comment or a Markdown fence, so that the JSON reader can report that extra text. */
const JSON_START = /^\s*(?:(?:#|\/\/|```).*\n\s*){0,20}(\{\s*(["}]|$)|\[\s*([[{\]]|$))/;
const SPREADSHEET = 'it is a spreadsheet or another binary file. Save it as CSV.';

function bytesOf(path: string): Buffer {
  const limit = MAX_FILE_MB * 2 ** 20;
  const tooLarge = `it is larger than the limit of ${MAX_FILE_MB} MB. Split it`;
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error('it is not a file');
    if (stats.size > limit) throw new Error(tooLarge);
    const bytes = readFileSync(path);
    return bytes.toString('hex', 0, 2) === '1f8b' ? gunzipSync(bytes, { maxOutputLength: limit }) : bytes;
  } catch (error) {
    const known = { ENOENT: 'there is no such file', ERR_BUFFER_TOO_LARGE: `unpacked, ${tooLarge}` };
    const cause = known[codeOf(error) as keyof typeof known] ?? messageOf(error);
    throw new InputError(`Cannot read ${path}: ${cause}. Nothing was imported.`);
  }
}

/** The names of the folders around a file, the nearest first. */
export const foldersOf = ({ path }: InputFile): string[] => resolve(path).split(sep).reverse().slice(1);

async function openInput(path: string, options: EncodingOptions): Promise<InputFile> {
  const bytes = bytesOf(path);
  const name = resolve(path).split(sep).at(-1) as string;
  const file = { path, stem: name.replace(/(?<=.)(\.[^.]*)?(\.gz)?$/i, ''), bytes, text: '', entries: [] };
  const magic = bytes.toString('hex', 0, 4);
  if (magic === 'd0cf11e0' || (magic === '504b0304' && /\.(xlsx|ods|numbers)$/i.test(name)))
    throw faultIn(path, SPREADSHEET);
  if (magic === '504b0304') return { ...file, kind: 'zip' };
  if (magic === '50415231') {
    const rows = await readUserParquet(bytes).catch((error: unknown) => {
      throw faultIn(path, `it cannot be read as Parquet: ${messageOf(error)}.`);
    });
    return { ...file, kind: 'parquet', entries: rows.map((value, at) => ({ value, line: at + 1 })) };
  }
  const text = decodeUserText(path, bytes, options);
  if (!JSON_START.test(text)) return { ...file, kind: 'text', text };
  const entries = readJson(path, text);
  if (entries.length === 0) throw faultIn(path, 'it holds no records.');
  return { ...file, kind: 'json', text, entries };
}

/** Reads a file that holds one JSON object, and that belongs to a file which the user named. */
export async function readJsonFile<T>(path: string, schema: z.ZodType<T>): Promise<T> {
  const { kind, entries } = await openInput(path, {});
  if (kind !== 'json') throw faultIn(path, 'it is empty, or is not JSON. Copy the file again.');
  return checked(path, onlyEntry(path, entries), schema);
}

/** Opens a file and calls `read`. For a Parquet file, "line" in an error message is replaced with "row". */
export async function withInput<T>(
  path: string,
  options: EncodingOptions,
  read: (file: InputFile) => Promise<T> | T,
): Promise<T> {
  const file = await openInput(path, options);
  try {
    return await read(file);
  } catch (error) {
    if (file.kind === 'parquet' && error instanceof InputError)
      error.message = error.message.replace(`${path}, line `, `${path}, row `);
    throw error;
  }
}
