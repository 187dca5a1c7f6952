// Finds identifiers in plain text, so that a diff can be compared with an issue's statement.
import { BUILTIN_EXCEPTIONS, BUILTINS } from '../../python/builtins.js';
import { KEYWORDS } from '../../python/tokens.js';

export const wordsIn = (text: string): string[] => text.match(/[\p{L}\p{M}\p{N}_]+/gu) ?? [];

const isIdentifier = (word: string): boolean =>
  word.length >= 3 &&
  !/^\p{N}/u.test(word) &&
  !(KEYWORDS.has(word) || BUILTINS.has(word) || BUILTIN_EXCEPTIONS.has(word));

/** Each identifier once. Words in strings and comments count too. */
export const identifiersIn = (lines: readonly string[]): string[] =>
  [...new Set(lines.flatMap(wordsIn))].filter(isIdentifier);
