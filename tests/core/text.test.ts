import { join } from 'node:path';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { readUserText } from '../../src/core/text.js';
import { newFolder } from '../support/folders.js';

const TEXT = "SELECT 'café €'\nFROM t\n";
const read = (bytes: Buffer): string => readUserText(join(newFolder({ file: bytes }), 'file'));

test.each([
  ['utf-8', true],
  ['utf-16le', true],
  ['utf-16be', true],
  ['utf-8', false],
  ['utf-32le', true],
])('%s with CRLF reads like a clean file (mark: %s)', (encoding, addBOM) => {
  expect(read(iconv.encode(TEXT.replaceAll('\n', '\r\n'), encoding, { addBOM }))).toBe(TEXT);
});

test.each([
  ['utf-16le', 1],
  ['windows-1251', 2],
])('%s without a mark is refused at line %i', (encoding, line) => {
  expect(() => read(iconv.encode('SELECT\n"я"', encoding))).toThrow(
    `line ${line}: it is not a text file in UTF-8`,
  );
});

test('binary, oversized and missing files are refused by name', () => {
  expect(() => read(Buffer.from('PK\x03\x04\x00\x00'))).toThrow(/not a text file/);
  expect(() => read(Buffer.alloc(11 * 2 ** 20, 'a'))).toThrow(/10 MB/);
  expect(() => readUserText('absent.sql')).toThrow(/absent.sql: there is no such file/);
});
