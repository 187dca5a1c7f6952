// Converts between bytes and text as CPython does for a source file.
// A byte-order mark (BOM) decides the encoding first, then a `# coding:` line. The default is UTF-8.
import { isUtf8 } from 'node:buffer';
import { iconv } from '../core/iconv.js';

export interface DecodedSource {
  text: string;
  encoding: string;
  bomLength: number;
  /** Why the declared encoding could not be used. The text is then Latin-1, which keeps every byte. */
  problem?: string;
}

const CODING_LINE = /^(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)/;
const CODING_LINE_REACH = 4096;

function declaredEncoding(bytes: Buffer): string {
  const declared = CODING_LINE.exec(bytes.toString('latin1', 0, CODING_LINE_REACH))?.[1] ?? 'utf-8';
  const name = declared.toLowerCase().replaceAll('_', '-');
  if (/^(utf-?8|u8)(-|$)/.test(name)) return 'utf-8';
  return /^(latin-1|iso-8859-1|iso-latin-1)(-|$)/.test(name) ? 'latin1' : name;
}

export function readSource(content: Uint8Array): DecodedSource {
  const bytes = Buffer.from(content.buffer, content.byteOffset, content.byteLength);
  const bomLength = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0;
  const body = bytes.subarray(bomLength);
  const encoding = bomLength ? 'utf-8' : declaredEncoding(body);
  const asLatin1 = (problem: string): DecodedSource => ({
    text: body.toString('latin1'),
    encoding: 'latin1',
    bomLength,
    problem: `${problem}, so it was read as Latin-1`,
  });
  const invalid = `the file is not valid ${encoding}`;
  if (encoding === 'utf-8')
    return isUtf8(body) ? { text: body.toString(), encoding, bomLength } : asLatin1(invalid);
  if (!iconv().encodingExists(encoding)) return asLatin1(`the encoding ${encoding} is not known`);
  const text = iconv().decode(body, encoding);
  return text.includes('\ufffd') ? asLatin1(invalid) : { text, encoding, bomLength };
}

/** A file's text without its BOM. Line endings are kept. */
export function decodeSource(bytes: Uint8Array): string {
  return readSource(bytes).text;
}

export function encodeText(text: string, encoding: string): Buffer {
  return encoding === 'utf-8' ? Buffer.from(text) : iconv().encode(text, encoding);
}

/** The first character of `text` that the encoding cannot hold, if there is one. */
export function unencodableCharacter(text: string, encoding: string): string | undefined {
  if (encoding === 'utf-8') return undefined;
  return [...new Set(text)].find((char) => iconv().decode(encodeText(char, encoding), encoding) !== char);
}
