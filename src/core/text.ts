import { readFileSync, statSync } from 'node:fs';
import { codeOf, InputError, messageOf } from './errors.js';
import { iconv } from './iconv.js';

const MAX_MB = 10;

function encodingOf(bytes: Buffer): string {
  const head = bytes.subarray(0, 4).toString('hex');
  if (head === 'fffe0000' || head === '0000feff') return 'utf-32';
  // UTF-16 saved without a mark shows as a zero byte in its first, ASCII, character.
  if (/^(fffe|feff|00..|..00)/.test(head)) return 'utf-16';
  return Buffer.from(bytes.toString('utf8')).equals(bytes) ? 'utf-8' : 'windows-1252';
}

/** Reads a file that a person saved, in whatever encoding and line ending their editor chose. */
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

export function decodeUserText(path: string, bytes: Buffer): string {
  const text = iconv()
    .decode(bytes, encodingOf(bytes))
    .replace(/^\uFEFF+/, '');
  if (text.includes('\0')) throw new InputError(`${path} is not a text file. Save it as plain text.`);
  // DOS tools end a file with Ctrl-Z.
  return (text.endsWith('\x1a') ? text.slice(0, -1) : text).replace(/\r\n?/g, '\n');
}
