import { isAscii, isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { codeOf, InputError, messageOf } from './errors.js';
import { iconv } from './iconv.js';

const MAX_MB = 10;
const MARKS = { fffe0000: 'utf-32', '0000feff': 'utf-32', fffe: 'utf-16', feff: 'utf-16', efbbbf: 'utf-8' };

/** The encoding of the byte-order mark, if there is one. Otherwise the encoding that the user named, or UTF-8. */
const encodingOf = (bytes: Buffer, named = 'utf-8'): string =>
  Object.entries(MARKS).find(([mark]) => bytes.toString('hex', 0, 4).startsWith(mark))?.[1] ?? named;

/** Decodes bytes, and turns every line ending into `\n`. A byte that is invalid in the encoding becomes U+FFFD. */
export function textOf(bytes: Buffer, named?: string): string {
  const text = iconv()
    .decode(bytes, encodingOf(bytes, named))
    .replace(/^\uFEFF+/, '');
  // DOS tools end a file with Ctrl-Z.
  return (text.endsWith('\x1a') ? text.slice(0, -1) : text).replace(/\r\n?/g, '\n');
}

/** Reads a file that a person saved. */
export function readUserText(path: string): string {
  let bytes: Buffer;
  try {
    if (statSync(path).size > MAX_MB * 2 ** 20)
      throw new Error(`it is larger than the limit of ${MAX_MB} MB`);
    bytes = readFileSync(path);
  } catch (error) {
    const cause = codeOf(error) === 'ENOENT' ? 'there is no such file' : messageOf(error);
    throw new InputError(`Cannot read ${path}: ${cause}. Check the path.`);
  }
  return decodeUserText(path, bytes);
}

/** Decodes a user's file, and throws if its bytes are invalid. Commands that have --encoding pass `flag`. */
export function decodeUserText(
  path: string,
  bytes: Buffer,
  flag?: { encoding?: string | undefined },
): string {
  const named = flag?.encoding;
  if (named !== undefined && !iconv().encodingExists(named))
    throw new InputError(
      `--encoding cannot be "${named}". Use a name such as windows-1252, gbk or utf-16le.`,
    );
  const [text, encoding] = [textOf(bytes, named), encodingOf(bytes, named)];
  if (!/^utf/i.test(encoding) && isUtf8(bytes) && !isAscii(bytes))
    throw new InputError(
      `${path} is UTF-8, and --encoding ${encoding} would read its characters incorrectly. Import it without --encoding.`,
    );
  const at = text.search(/^utf-?8$/i.test(encoding) && isUtf8(bytes) ? /\0/ : /[\0\uFFFD]/);
  if (at < 0) return text;
  const isBinary = text.includes('\0');
  const other = flag
    ? `, or name its encoding with --encoding NAME, such as ${isBinary ? 'utf-16le' : 'windows-1252 for Western European text, or windows-1251 for Cyrillic'}`
    : '';
  throw new InputError(
    `${path}, line ${text.slice(0, at).split('\n').length}: it is not a text file in ${encoding.toUpperCase()}. Save it as UTF-8 text${other}.`,
  );
}
