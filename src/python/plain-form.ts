// Respells source, offset for offset, in the part of Python that tree-sitter's grammar reads correctly.
// Every logical line becomes one physical line of ASCII, with no comments and no text inside strings.
// Names and literals are later read from the real source at the same offsets.
import { indentOf } from './indentation.js';
import { bracketStep, type LogicalLine, type Token } from './tokens.js';

export interface PlainForm {
  bytes: Buffer;
  /** The offsets of expressions whose leading `*` was left out. */
  starred: Set<number>;
}

const IDENTIFIER = /^[_\p{XID_Start}]\p{XID_Continue}*$/u;
const BEFORE_STAR = new Set([
  '',
  '(',
  '[',
  '{',
  ',',
  ';',
  ':',
  'return',
  'yield',
  'in',
  'for',
  'lambda',
  'case',
]);
const GENERIC_KEYWORDS = new Set(['def', 'class', 'type']);
const code = (char: string): number => char.charCodeAt(0);

/** Whether the grammar would take this ordinary name for the keyword of a statement. */
function passesForKeyword(tokens: readonly Token[], index: number): boolean {
  switch (tokens[index]?.text) {
    case 'print':
    case 'exec':
      return true;
    case 'match':
      return index > 0 || tokens.at(-1)?.text !== ':';
    case 'type': {
      const afterName = tokens[index + 2]?.text;
      const next = tokens[index + 1];
      return (
        next?.kind !== 'name' ||
        (afterName !== '=' && afterName !== '[') ||
        /^(in|if|is|or|and|not|else)$/.test(next.text)
      );
    }
    default:
      return false;
  }
}

/** The grammar binds an unpacking star too tightly (`*a.b(c)`), and rejects it before a bracket. */
function isUnpackingStar(tokens: readonly Token[], index: number): boolean {
  const before = tokens[index - 1]?.text ?? '';
  return (BEFORE_STAR.has(before) || before.endsWith('=')) && tokens[index + 1]?.text !== ',';
}

function writeString({ start, end, fields }: Token, form: PlainForm): void {
  const { bytes } = form;
  const quote = bytes[start - 1] === code('"') ? code("'") : code('"');
  if (fields.length) bytes[start] = code('f');
  bytes[fields.length ? start + 1 : start] = quote;
  bytes[end - 1] = quote;
  // Conversions and format specifications are left out, because the grammar reads `{x:=10}` as a walrus.
  for (const { open, close, tokens } of fields) {
    bytes[open] = code('{');
    writeTokens(tokens, form);
    bytes[close] = code('}');
  }
}

function writeName(token: Token, bytes: Buffer): void {
  for (let at = token.start; at < token.end; at++) {
    const unit = token.text.charCodeAt(at - token.start);
    bytes[at] = unit < 128 ? unit : code(IDENTIFIER.test(token.text) ? 'X' : '?');
  }
}

function writeTokens(tokens: readonly Token[], form: PlainForm): void {
  const { bytes } = form;
  let typeParameterDepth = 0;
  tokens.forEach((token, index) => {
    const { kind, text, start } = token;
    if (kind === 'string') writeString(token, form);
    else if (kind === 'invalid') bytes[start] = code('?');
    else if (text === '*' && isUnpackingStar(tokens, index)) form.starred.add(tokens[index + 1]?.start ?? -1);
    else writeName(token, bytes);

    if (kind === 'name' && passesForKeyword(tokens, index)) bytes[start] = code('X');
    else if (typeParameterDepth > 0) {
      typeParameterDepth += bracketStep(token);
      // The grammar has no defaults for type parameters, so each is passed off as one more parameter.
      if (typeParameterDepth === 1 && text === '=') bytes[start] = code(',');
    } else if (text === '[' && GENERIC_KEYWORDS.has(tokens[index - 2]?.text ?? '')) {
      if (tokens[index - 1]?.kind === 'name') typeParameterDepth = 1;
    }
  });
}

/** Puts the line's indentation right before the first token that is written, after a line break of its own. */
function writeIndent(text: string, line: LogicalLine, bytes: Buffer): void {
  const { tokens } = line;
  const first = (tokens[0].text === '*' ? tokens[1] : undefined) ?? tokens[0];
  const indent = indentOf(text, line);
  const at = first.start - indent.length;
  if (at > 0) bytes[at - 1] = code('\n');
  if (indent.includes('\t')) bytes.write(indent, at, 'latin1');
}

export function plainForm(text: string, lines: readonly LogicalLine[]): PlainForm {
  const form = { bytes: Buffer.alloc(text.length + 1, ' '), starred: new Set<number>() };
  for (const line of lines) {
    writeIndent(text, line, form.bytes);
    writeTokens(line.tokens, form);
    form.bytes[line.end] = code('\n');
  }
  return form;
}
