// The names and literals that a piece of code needs, and which of them a text would tell a solver.
import { BUILTIN_EXCEPTIONS, BUILTIN_METHODS, BUILTINS } from '../../python/builtins.js';
import { bracketStep, type Token } from '../../python/tokens.js';
import { isName } from './tokens.js';

export interface Needs {
  /** The names that the code cannot choose for itself: attributes, keyword arguments, imports and global names. */
  names: Set<string>;
  /** Those of the names that it calls. */
  callees: Set<string>;
  /** Strings, without their prefix and quotes, and numbers. */
  literals: Set<string>;
}

/** Anybody would think of these. */
const PLAIN_LITERALS = new Set(['', ' ', '0', '1', '2']);
const WORD = /[\w\x80-\uffff]+/g;

export const wordsOf = (text: string): string[] => text.match(WORD) ?? [];

export function literalOf({ kind, text }: Token): string | undefined {
  if (kind !== 'string') return kind === 'number' ? text : undefined;
  const start = text.search(/["']/);
  const quote = text.startsWith((text[start] as string).repeat(3), start) ? 3 : 1;
  return text.slice(start + quote, -quote);
}

/** Adds the names that a statement binds: by assignment, `for`, `as`, `lambda`, `def` or `class`. */
function addBound(tokens: readonly Token[], bound: Set<string>): void {
  let [depth, lastEquals, until] = [0, -1, ''];
  tokens.forEach((token, at) => {
    depth += bracketStep(token);
    if (depth === 0 && token.text === '=') lastEquals = at;
  });
  const isHeader = tokens.some(({ text }) => text === 'def');
  tokens.forEach((token, at) => {
    const [before, after] = [tokens[at - 1]?.text, tokens[at + 1]?.text ?? ''];
    if (token.text === until) until = '';
    else if (token.text === 'for' || token.text === 'lambda') until = token.text === 'for' ? 'in' : ':';
    else if (token.kind !== 'name' || before === '.') return;
    else if (isHeader || until || before === 'as' || before === 'class' || after === ':=')
      bound.add(token.text);
    else if (
      at < lastEquals &&
      (after === '=' || after === ',' || after === ')' || (after === ':' && at === 0))
    )
      bound.add(token.text);
  });
}

function addNeeds(tokens: readonly Token[], bound: ReadonlySet<string>, needs: Needs): void {
  let depth = 0;
  tokens.forEach((token, at) => {
    depth += bracketStep(token);
    const literal = literalOf(token);
    if (literal !== undefined && !PLAIN_LITERALS.has(literal)) needs.literals.add(literal);
    for (const field of token.fields) addNeeds(field.tokens, bound, needs);
    if (!isName(token)) return;
    const [name, before, after] = [token.text, tokens[at - 1]?.text, tokens[at + 1]?.text];
    const isKeyword =
      depth > 0 && after === '=' && (before === '(' || before === ',') && tokens[0]?.text !== 'def';
    const isKnown =
      before === '.'
        ? BUILTIN_METHODS.has(name)
        : !isKeyword && (bound.has(name) || BUILTINS.has(name) || BUILTIN_EXCEPTIONS.has(name));
    if (isKnown) return;
    needs.names.add(name);
    if (after === '(') needs.callees.add(name);
  });
}

export function needsOf(lines: readonly { tokens: Token[] }[]): Needs {
  const bound = new Set<string>();
  for (const { tokens } of lines) addBound(tokens, bound);
  const needs: Needs = { names: new Set(), callees: new Set(), literals: new Set() };
  for (const { tokens } of lines) addNeeds(tokens, bound, needs);
  return needs;
}

/** How often a text has each word and each literal. Words in comments and strings count too. */
export class Vocabulary {
  private readonly words = new Map<string, number>();
  private readonly literals = new Map<string, number>();

  /** `lines` are the lines of `text`. */
  constructor(text: string, lines: readonly { tokens: Token[] }[]) {
    for (const word of wordsOf(text)) this.words.set(word, (this.words.get(word) ?? 0) + 1);
    for (const { tokens } of lines) {
      for (const token of tokens) {
        const literal = literalOf(token);
        if (literal !== undefined) this.literals.set(literal, (this.literals.get(literal) ?? 0) + 1);
      }
    }
  }

  /** Whether this text has the word or the literal anywhere outside `part`, which is a part of this text. */
  tells(item: string, part?: Vocabulary): boolean {
    return (
      (this.words.get(item) ?? 0) > (part?.words.get(item) ?? 0) ||
      (this.literals.get(item) ?? 0) > (part?.literals.get(item) ?? 0)
    );
  }
}
