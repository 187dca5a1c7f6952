// Works out which part of a disguise made a test fail.
import type { Detail } from '../grading/rules.js';

export interface FailedTest {
  position: number;
  /** The names and the strings in the test's code, with its helpers and data. */
  names: string[];
  text: string;
  /** What pytest printed. */
  output: string;
}

const wordsOf = (text: string): Set<string> => new Set(text.toLowerCase().match(/\p{L}+/gu));

/** Short words are in almost any text, so they count only in a message that has no others. */
function shareIn(text: string, words: string[]): number {
  const long = words.filter((word) => word.length > 2);
  const [telling, present] = [long.length ? long : words, wordsOf(text)];
  return telling.filter((word) => present.has(word.toLowerCase())).length / telling.length;
}

const hasName = (text: string, name: string): boolean =>
  new RegExp(`${name.startsWith('__') ? '' : '(?<!\\w)'}${name}(?!\\w)`).test(text);

/** The lines in which pytest shows the error. The others quote source code, which may have nothing to do with it. */
const errorIn = (output: string): string => output.match(/^E .*/gm)?.join('\n') ?? output;

/** Whether a test's output points to this detail. */
export function isIn(output: string, { kind, text, replacements }: Detail): boolean {
  if (kind === 'message') return shareIn(errorIn(output), replacements) > 0.5;
  if (kind === 'name') return [text, ...replacements].some((name) => hasName(output, name));
  return /[)>\]}] (['"]|$)/m.test(errorIn(output)) && output.includes(text.replace('.__repr__', ''));
}

/** From 0 to 1, how clearly the test's own code asks for this detail. */
function askedBy({ names, text }: FailedTest, detail: Detail): number {
  if (detail.kind === 'message') return shareIn(text, detail.words);
  const code = `${names.join(' ')}\n${text}`;
  return Number(detail.kind === 'name' ? hasName(code, detail.text) : /repr|!r|%r|\bstr\b/.test(code));
}

/**
 * The detail that best explains a failure. With `isStrict`, the test's code and its output must both point to it,
 * because the disguise is known to have broken something else too.
 */
export function wantedBy(test: FailedTest, details: Detail[], isStrict: boolean): Detail | undefined {
  let [best, most]: [Detail | undefined, number] = [undefined, 0];
  for (const detail of details) {
    const [asked, isShown] = [askedBy(test, detail), isIn(test.output, detail)];
    const isAskedClearly = asked > 0.5 && (detail.kind !== 'message' || detail.words.length > 1);
    const weight =
      asked > 0 && isShown ? 1 + asked : isAskedClearly && !isStrict ? asked * WEIGHTS[detail.kind] : 0;
    if (weight > most) [best, most] = [detail, weight];
  }
  return best;
}

/** A test that mentions a name surely needs it, while a call of `str` says little. */
const WEIGHTS = { name: 1, message: 0.9, repr: 0.4 };

const LONGEST_QUOTE = 200;

export function reasonFor(wanted: Detail | undefined): string {
  if (!wanted) return 'It fails when the messages that the solver cannot see are reworded.';
  const text = wanted.text.length > LONGEST_QUOTE ? `${wanted.text.slice(0, LONGEST_QUOTE)}...` : wanted.text;
  const what = {
    message: `the wording of the message ${text}`,
    name: `the ${text.startsWith('_') ? 'private name' : 'attribute'} ${text}`,
    repr: `the exact text of ${text}`,
  }[wanted.kind];
  return `It wants ${what}, which the solver cannot see.`;
}
