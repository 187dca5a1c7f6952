// What a function's body needs, and the rest of its file does not tell. A solver has to find those things or guess them.
import { docstringOf, statementsOf } from '../../python/definitions.js';
import { firstIndex } from '../../python/lines.js';
import type { ParsedModule } from '../../python/parse.js';
import type { Token } from '../../python/tokens.js';
import { needsOf, Vocabulary, wordsOf } from '../measures/needs.js';
import { countsOf, phrasesOf } from '../measures/phrases.js';
import type { Family, FunctionCode, Outline } from './family.js';

const ELSEWHERE = 'that appear nowhere else in its file, not even in its signature or docstring';

const columns = {
  needed_names: [
    'INTEGER',
    "The number of distinct attributes, keyword arguments, imports and global names that the body uses, and that its signature and docstring do not mention. Python's builtins, and the methods of its built-in types, are not counted",
  ],
  body_literals: [
    'INTEGER',
    'The number of distinct strings and numbers in the body, apart from the empty string, a space, 0, 1 and 2',
  ],
  untold_names: ['INTEGER', `The number of the body's needed_names ${ELSEWHERE}`],
  untold_callees: ['INTEGER', 'The number of untold_names that the body calls'],
  untold_literals: ['INTEGER', `The number of the body's strings and numbers ${ELSEWHERE}`],
  untold_words: ['INTEGER', `The number of distinct words in the body's strings and numbers ${ELSEWHERE}`],
  untold_phrases: [
    'INTEGER',
    "How surprising the body is, given its file: the number of the body's distinct phrases that the rest of the file does not have. A phrase is three tokens in a row",
  ],
} as const;

interface Body {
  header: string;
  text: string;
  lines: { tokens: Token[] }[];
}

function bodyOf({ node, module: { text, logicalLines }, tokens }: FunctionCode): Body {
  const start = statementsOf(node)[docstringOf(node, text) ? 1 : 0]?.start ?? node.end;
  const lines = logicalLines
    .slice(
      firstIndex(logicalLines, (line) => line.end > start),
      firstIndex(logicalLines, (line) => line.start >= node.end),
    )
    .map((line) =>
      line.start >= start ? line : { tokens: line.tokens.filter((token) => token.start >= start) },
    );
  // Comments before the first statement and after the last token are removed with the body.
  const from = tokens[firstIndex(tokens, (token) => token.start >= start) - 1]?.end ?? start;
  return {
    header: text.slice(node.start, from),
    text: text.slice(from, logicalLines[firstIndex(logicalLines, (line) => line.end >= node.end)]?.end),
    lines,
  };
}

const files = new WeakMap<ParsedModule, { vocabulary: Vocabulary; phrases: Map<number, number> }>();

function measure(code: FunctionCode): { values: Record<keyof typeof columns, number>; outline: Outline } {
  const { module } = code;
  const file = files.get(module) ?? {
    vocabulary: new Vocabulary(module.text, module.logicalLines),
    phrases: countsOf(phrasesOf(module.logicalLines)),
  };
  files.set(module, file);
  const body = bodyOf(code);
  const own = new Vocabulary(body.text, body.lines);
  const isUntold = (item: string): boolean => !file.vocabulary.tells(item, own);
  const { names, callees, literals } = needsOf(body.lines);
  const header = new Set(wordsOf(body.header));
  const untold = [...names].filter(isUntold);
  const phrases = countsOf(phrasesOf(body.lines));
  let untold_phrases = 0;
  for (const [phrase, count] of phrases) if ((file.phrases.get(phrase) ?? 0) <= count) untold_phrases++;
  return {
    values: {
      needed_names: [...names].filter((name) => !header.has(name)).length,
      body_literals: literals.size,
      untold_names: untold.length,
      untold_callees: untold.filter((name) => callees.has(name)).length,
      untold_literals: [...literals].filter(isUntold).length,
      untold_words: [...new Set([...literals].flatMap(wordsOf))].filter(isUntold).length,
      untold_phrases,
    },
    outline: { untold, phrases: [...phrases.keys()] },
  };
}

let last: [FunctionCode, ReturnType<typeof measure>] | undefined;

/** The features and the outline of a function are asked for one after the other, and come from the same work. */
function measured(code: FunctionCode): ReturnType<typeof measure> {
  if (last?.[0] !== code) last = [code, measure(code)];
  return last[1];
}

export const outlineOf = (code: FunctionCode): Outline => measured(code).outline;

export const untold = {
  name: 'untold',
  columns,
  ofFunction: (code) => measured(code).values,
} satisfies Family<typeof columns>;
