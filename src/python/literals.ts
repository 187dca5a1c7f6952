// The values of string and number literals.
import type { SyntaxNode } from './syntax.js';

const ESCAPE = /\\(?:[0-7]{1,3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[\s\S])/g;
const SIMPLE_ESCAPES: Record<string, string> = {
  '\n': '',
  '\\': '\\',
  "'": "'",
  '"': '"',
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};

export interface StringLiteral {
  kind: 'text' | 'bytes' | 'formatted';
  /** For a formatted string, the text as written, with its fields. */
  value: string;
}

function unescaped(sequence: string, isBytes: boolean): string {
  const letter = sequence.charAt(1);
  if (letter >= '0' && letter <= '7') return String.fromCharCode(Number.parseInt(sequence.slice(1), 8));
  if (sequence.length === 2) return SIMPLE_ESCAPES[letter] ?? sequence;
  const point = Number.parseInt(sequence.slice(2), 16);
  return (isBytes && letter !== 'x') || point > 0x10ffff ? sequence : String.fromCodePoint(point);
}

/** A string node's value, or undefined for any other node. `\N{…}` is left as written. */
export function stringLiteral(node: SyntaxNode, source: string): StringLiteral | undefined {
  if (node.type === 'concatenated_string') {
    const parts = node.children.flatMap((part) => stringLiteral(part, source) ?? []);
    const kind = parts.find((part) => part.kind !== 'text')?.kind ?? 'text';
    return { kind, value: parts.map((part) => part.value).join('') };
  }
  if (node.type !== 'string') return undefined;
  const written = source.slice(node.start, node.end);
  const [, prefix = '', quote = ''] = /^([a-z]*)("""|'''|"|')/i.exec(written) ?? [];
  const kind = /[ft]/i.test(prefix) ? 'formatted' : /b/i.test(prefix) ? 'bytes' : 'text';
  const body = written.slice(prefix.length + quote.length, -quote.length).replace(/\r\n?/g, '\n');
  const value = /r/i.test(prefix)
    ? body
    : body.replace(ESCAPE, (found) => unescaped(found, kind === 'bytes'));
  return { kind, value };
}

/** Gives the same spelling to all numbers that are equal in Python, such as `0x10`, `16` and `16.0`. */
export function canonicalNumber(written: string): string {
  const digits = written.replaceAll('_', '').toLowerCase();
  if (/^(\d+|0x[\da-f]+|0o[0-7]+|0b[01]+)$/.test(digits)) return BigInt(digits).toString();
  const value = Number.parseFloat(digits);
  if (digits.endsWith('j') && value !== 0) return `${value}j`;
  return Number.isInteger(value) ? BigInt(value).toString() : String(value);
}
