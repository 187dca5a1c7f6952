// The shape of a logical line is its tokens, rewritten in the subset of Python that tree-sitter's grammar reads
// correctly. Every name becomes X and every string becomes empty. So names such as `print`, `type` and `match` cannot
// be mistaken for keywords, and most lines have a shape that was already parsed.
import { bracketStep, KEYWORDS, type Token } from './tokens.js';

export interface Shape {
  pieces: string[];
  /** The source that each piece stands for. */
  tokens: Token[];
}

/** Replaces an unpacking star. The grammar binds the star too tightly in `*a.b(c)`, and rejects it before a bracket. */
export const STAR_MARK = '\t';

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
const BEFORE_TYPE = new Set([':', '->', '|', '=']);
const GENERIC_KEYWORDS = new Set(['def', 'class', 'type']);

function spelling(tokens: readonly Token[], index: number, previous: string): string {
  const { kind, text } = tokens[index] as Token;
  const next = tokens[index + 1];
  switch (kind) {
    case 'name':
      // In an annotation, the grammar reads `List[str]` as a complete type, and then rejects `or None` after it.
      if (next?.text === '[' && BEFORE_TYPE.has(previous) && !KEYWORDS.has(text)) return '(X)';
      if (text !== 'type') return KEYWORDS.has(text) ? text : 'X';
      return next?.kind === 'name' && !KEYWORDS.has(next.text) ? text : 'X';
    case 'operator':
      return text === '*' && next?.text !== ',' && (BEFORE_STAR.has(previous) || previous.endsWith('='))
        ? STAR_MARK
        : text;
    case 'string':
      return '""';
    case 'number':
      return /^(?:0[xob]|[\d_]+$)/i.test(text) ? '1' : '1.0';
    default:
      return '?';
  }
}

/** Conversions and format specifications are left out, because the grammar reads `{x:=10}` as a walrus. */
function addFormatted(shape: Shape, string: Token): void {
  const add = (piece: string, start: number): void => {
    shape.pieces.push(piece);
    shape.tokens.push({ ...string, start, end: start + 1 });
  };
  add('f"', string.start);
  for (const { open, close, tokens } of string.fields) {
    add('{', open);
    addTokens(shape, tokens);
    add('}', close);
  }
  add('"', string.end - 1);
}

function addTokens(shape: Shape, tokens: readonly Token[], keyword?: string): void {
  const { pieces } = shape;
  let typeParameterDepth = 0;
  for (let index = 0; index < tokens.length; index++) {
    const token = tokens[index] as Token;
    if (token.fields.length > 0) {
      addFormatted(shape, token);
      continue;
    }
    let piece = index === 0 && keyword ? keyword : spelling(tokens, index, pieces[pieces.length - 1] ?? '');
    if (typeParameterDepth > 0) {
      typeParameterDepth += bracketStep(token);
      // The grammar does not support defaults for type parameters, so we write each default as one more parameter.
      if (typeParameterDepth === 1 && piece === '=') piece = ',';
    } else if (piece === '[' && GENERIC_KEYWORDS.has(pieces[pieces.length - 2] ?? '')) typeParameterDepth = 1;
    pieces.push(piece);
    shape.tokens.push(token);
  }
}

/** `inMatch` means that the line is directly inside a `match` block. Only there is `case` a keyword. */
export function shapeOf(tokens: readonly Token[], inMatch: boolean): Shape {
  const shape: Shape = { pieces: [], tokens: [] };
  const first = tokens[0]?.text;
  const isKeyword = inMatch ? first === 'case' : first === 'match' && tokens[tokens.length - 1]?.text === ':';
  addTokens(shape, tokens, isKeyword ? first : undefined);
  return shape;
}
