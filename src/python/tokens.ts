// Splits source into logical lines of tokens, as CPython's tokenizer does. It never fails.
// Text that is not Python becomes a token that the grammar rejects.

export interface Token {
  kind: 'name' | 'number' | 'string' | 'operator' | 'invalid';
  text: string;
  start: number;
  end: number;
  /** The replacement fields of an f-string or t-string, including fields inside format specifications. */
  fields: readonly Field[];
}

export interface Field {
  /** The offset of `{`. */
  open: number;
  /** The offset of whatever ends the expression: `}`, `!` or `:`. */
  close: number;
  tokens: Token[];
}

export interface LogicalLine {
  /** The offset at which its first physical line starts. */
  start: number;
  /** The offset of the line break that ends it, after any comment. */
  end: number;
  tokens: [Token, ...Token[]];
}

export const KEYWORDS: ReadonlySet<string> = new Set(
  `False None True and as assert async await break class continue def del elif else except finally for from global
   if import in is lambda nonlocal not or pass raise return try while with yield`.split(/\s+/),
);

const NO_FIELDS: readonly Field[] = [];
const GAP = /(?:[ \t\f]+|#[^\r\n]*|\\(?:\r\n?|\n))*/y;
const NAME = /[\w\x80-\uffff]+/y;
const IDENTIFIER = /^[_\p{XID_Start}]\p{XID_Continue}*$/u;
const NUMBER = /0[xob][\da-f_]+|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:e[-+]?\d[\d_]*)?j?/iy;
const OPERATOR = /\.\.\.|->|(?:\*\*|\/\/|<<|>>|[-+*/%&|^@<>=!:])=?|[\s\S]/y;
const PUNCTUATION = '(),[]{}';
const STRING_PREFIX = /^(?:[rubft]|[bft]r|r[bft])$/i;
const DEFINITION_AHEAD = /[ \t\f]*(?:def|class|async[ \t]+def)[ \t]/y;
const NAMED_ESCAPE = /\\N\{[^}\r\n]*\}/y;

const isBreak = (char: string | undefined): boolean => char === '\n' || char === '\r';
const isQuote = (char: string | undefined): boolean => char === '"' || char === "'";
const isDigit = (char: string): boolean => char >= '0' && char <= '9';
const isAsciiNamePart = (unit: number): boolean =>
  (unit >= 97 && unit <= 122) || unit === 95 || (unit >= 65 && unit <= 90) || (unit >= 48 && unit <= 57);
const startsName = (char: string): boolean =>
  (char >= 'a' && char <= 'z') || (char >= 'A' && char <= 'Z') || char === '_' || char > '\x7f';

/** How a token changes the depth of brackets. */
export function bracketStep({ text }: Token): number {
  if (text === '(' || text === '[' || text === '{') return 1;
  return text === ')' || text === ']' || text === '}' ? -1 : 0;
}

class Tokenizer {
  private at = 0;

  constructor(private readonly text: string) {}

  lines(): LogicalLine[] {
    const lines: LogicalLine[] = [];
    for (; this.at < this.text.length; this.at++) {
      const start = this.at;
      const tokens = this.lineTokens();
      if (tokens.length) lines.push({ start, end: this.at, tokens: tokens as LogicalLine['tokens'] });
    }
    return lines;
  }

  private lineTokens(): Token[] {
    const tokens: Token[] = [];
    let depth = 0;
    for (this.skipGap(); this.at < this.text.length; this.skipGap()) {
      if (isBreak(this.text[this.at])) {
        // A definition cannot be inside brackets.
        // Ending the line there stops an unclosed bracket from consuming the rest of the file.
        DEFINITION_AHEAD.lastIndex = this.at + 1;
        if (depth <= 0 || DEFINITION_AHEAD.test(this.text)) break;
        this.at++;
        continue;
      }
      const token = this.token();
      depth += bracketStep(token);
      tokens.push(token);
    }
    return tokens;
  }

  private skip(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    if (!pattern.test(this.text)) return false;
    this.at = pattern.lastIndex;
    return true;
  }

  private tokenFrom(start: number, kind: Token['kind'], fields = NO_FIELDS): Token {
    return { kind, text: this.text.slice(start, this.at), start, end: this.at, fields };
  }

  private token(): Token {
    const start = this.at;
    const char = this.text.charAt(start);
    if (startsName(char)) return this.name(start);
    if (PUNCTUATION.includes(char)) {
      this.at++;
      return { kind: 'operator', text: char, start, end: this.at, fields: NO_FIELDS };
    }
    if (isQuote(char)) return this.string(start, '');
    if ((isDigit(char) || char === '.') && this.skip(NUMBER)) return this.tokenFrom(start, 'number');
    this.skip(OPERATOR);
    return this.tokenFrom(start, 'operator');
  }

  private name(start: number): Token {
    while (isAsciiNamePart(this.text.charCodeAt(this.at))) this.at++;
    if (this.text.charCodeAt(this.at) > 127 && this.skip(NAME)) {
      const token = this.tokenFrom(start, 'invalid');
      return IDENTIFIER.test(token.text)
        ? { ...token, kind: 'name', text: token.text.normalize('NFKC') }
        : token;
    }
    const name = this.tokenFrom(start, 'name');
    return isQuote(this.text[this.at]) && STRING_PREFIX.test(name.text)
      ? this.string(start, name.text)
      : name;
  }

  /** Skips whitespace and comments. Most gaps are one space or empty, so we avoid the slower regular expression. */
  private skipGap(): void {
    while (this.text[this.at] === ' ') this.at++;
    const char = this.text[this.at];
    if (char === '#' || char === '\t' || char === '\\' || char === '\f') this.skip(GAP);
  }

  private string(start: number, prefix: string): Token {
    const mark = this.text.charAt(this.at);
    const quote = this.text.startsWith(mark.repeat(3), this.at) ? mark.repeat(3) : mark;
    this.at += quote.length;
    const fields: Field[] | undefined = prefix && /[ft]/i.test(prefix) ? [] : undefined;
    const closed = fields ? this.formattedText(quote, /r/i.test(prefix), fields) : this.plainText(quote);
    if (closed) return this.tokenFrom(start, 'string', fields);
    this.at = start;
    this.skip(/[^\r\n]*/y);
    return this.tokenFrom(start, 'invalid');
  }

  private skipEscape(): void {
    this.at += this.text.startsWith('\r\n', this.at + 1) ? 3 : 2;
  }

  private plainText(quote: string): boolean {
    while (this.at < this.text.length) {
      const char = this.text[this.at];
      if (char === '\\') this.skipEscape();
      else if (char === quote[0] && this.text.startsWith(quote, this.at)) {
        this.at += quote.length;
        return true;
      } else if (quote.length === 1 && isBreak(char)) return false;
      else this.at++;
    }
    return false;
  }

  private formattedText(quote: string, raw: boolean, fields: Field[]): boolean {
    let openFields = 0;
    while (this.at < this.text.length) {
      const char = this.text[this.at];
      const next = this.text[this.at + 1];
      if (this.text.startsWith(quote, this.at)) {
        this.at += quote.length;
        return openFields === 0;
      }
      if (char === '\\' && next !== '{' && next !== '}') {
        if (raw || !this.skip(NAMED_ESCAPE)) this.skipEscape();
      } else if (char === '{' && next === '{' && openFields === 0) this.at += 2;
      else if (char === '{') {
        fields.push(this.field());
        openFields++;
      } else if (quote.length === 1 && openFields === 0 && isBreak(char)) return false;
      else {
        if (char === '}' && openFields > 0) openFields--;
        this.at++;
      }
    }
    return false;
  }

  private field(): Field {
    const open = this.at++;
    const tokens: Token[] = [];
    let depth = 0;
    for (this.skipGap(); this.at < this.text.length; this.skipGap()) {
      const char = this.text[this.at];
      if (depth === 0 && (char === '}' || char === ':')) break;
      if (depth === 0 && char === '!' && this.text[this.at + 1] !== '=') break;
      if (isBreak(char)) {
        this.at++;
        continue;
      }
      const token = this.token();
      // Giving up at once keeps a file of unclosed fields from being scanned again and again.
      if (token.kind === 'invalid') this.at = this.text.length;
      depth += bracketStep(token);
      tokens.push(token);
    }
    return { open, close: this.at, tokens };
  }
}

export function tokenize(text: string): LogicalLine[] {
  return new Tokenizer(text).lines();
}
