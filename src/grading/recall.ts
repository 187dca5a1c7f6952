// Measures how much of the removed code an answer reproduces line for line, which suggests that a model remembers it.
import { groupBy } from '../core/collections.js';
import { PromiseCache } from '../core/promise-cache.js';
import { decodeSource } from '../python/encoding.js';
import { KEYWORDS, type Token, tokenize } from '../python/tokens.js';
import type { Tree } from '../repos/tree.js';
import type { Problem } from '../schema/subjects.js';

/** A line with fewer names and values, such as `return None` or `for item in items:`, is one that anybody would write. */
const LEAST_WORDS = 3;
const LEAST_LINES = 3;
const LARGEST_FILE = 5 * 2 ** 20;

/** Formatters add and remove these, and they split and join strings. */
const squeezed = (text: string): string => text.replace(/[\s"'(),\\]+/g, '');

const wordsOf = (text: string): string[] => text.match(/\w+/g) ?? [];

interface Line {
  key: string;
  tokens: Token[];
}

/** A statement that is spread over several lines counts as one line. Comments are left out. */
const linesOf = (source: Buffer): Line[] =>
  tokenize(decodeSource(source)).map(({ tokens }) => ({
    tokens,
    key: squeezed(tokens.map(({ text }) => text).join('')),
  }));

const ownWordsOf = ({ tokens }: Line): string[] =>
  tokens.flatMap(({ text }) =>
    KEYWORDS.has(text) || text === 'self' || text === 'cls' ? [] : wordsOf(text),
  );

const isTrivial = (line: Line): boolean =>
  line.tokens.every(({ kind }) => kind === 'string') || ownWordsOf(line).length < LEAST_WORDS;

function distinctiveLines(original: Tree, shown: Tree, { edits }: Problem): Set<string> {
  const paths = edits.map(({ path }) => path).filter((path) => path.endsWith('.py'));
  const kept = new Set(paths.flatMap((path) => linesOf(shown.read(path)).map(({ key }) => key)));
  const removed = paths
    .flatMap((path) => linesOf(original.read(path)))
    .filter((line) => !kept.has(line.key) && !isTrivial(line));
  const distinctive = new Set(removed.map(({ key }) => key));
  // Searching every file for every line would be slow, so a file is searched only if it has the line's longest word.
  const byWord = groupBy(removed, (line) => ownWordsOf(line).reduce((a, b) => (b.length > a.length ? b : a)));
  for (const path of shown.files()) {
    if (distinctive.size < LEAST_LINES) break;
    const content = shown.read(path);
    if (content.length > LARGEST_FILE || content.includes(0)) continue;
    const text = content.toString();
    const possible = [...new Set(wordsOf(text))].flatMap((word) => byWord.get(word) ?? []);
    if (possible.length === 0) continue;
    const whole = squeezed(text);
    for (const { key } of possible) if (whole.includes(key)) distinctive.delete(key);
  }
  return distinctive;
}

const known = new PromiseCache<Set<string>>(200);

/** `shown` is the tree that the agent was given, and `answer` is that tree with all of the agent's changes. */
export async function recalledShare(
  problem: Problem,
  original: Tree,
  shown: Tree,
  answer: Tree,
): Promise<number | null> {
  // The tree can differ for one problem, because copies of the code are hidden only from some agents.
  const key = JSON.stringify([problem.id, ...shown.edited.keys()]);
  const distinctive = await known.run(key, async () => distinctiveLines(original, shown, problem));
  if (distinctive.size < LEAST_LINES) return null;
  const changed = answer.changesSince(shown).filter((path) => path.endsWith('.py') && answer.has(path));
  const written = new Set(changed.flatMap((path) => linesOf(answer.read(path)).map((line) => line.key)));
  return [...distinctive].filter((line) => written.has(line)).length / distinctive.size;
}
