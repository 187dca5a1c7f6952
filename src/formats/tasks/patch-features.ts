// Measures a fix. Nothing here reads a result or a person's label.
import { groupBy, sum } from '../../core/collections.js';
import type { PatchFeatures, PlacementFeatures } from '../../core/task-tables.js';
import { hunksBetween } from '../../corruptions/patches.js';
import { KEYWORDS, type Token, tokenize } from '../../python/tokens.js';
import type { CodeEdit } from './fix.js';
import type { Instance } from './instances.js';

const BRANCHES = new Set(['if', 'elif', 'for', 'while', 'except', 'and', 'or']);

const isName = ({ kind, text }: Token): boolean => kind === 'name' && !KEYWORDS.has(text);
const textOf = ({ text }: Token): string => text.replaceAll('"', "'");

/** What is left of `items` once each of `others` has cancelled one. */
function without<T>(items: T[], others: T[], keyOf: (item: T) => string): T[] {
  const left = new Map([...groupBy(others, keyOf)].map(([key, same]) => [key, same.length]));
  return items.filter((item) => {
    const count = left.get(keyOf(item)) ?? 0;
    left.set(keyOf(item), count - 1);
    return count <= 0;
  });
}

const callsIn = (lines: Token[][]): Token[] =>
  lines.flatMap((tokens) =>
    tokens.filter(
      (token, at) =>
        isName(token) && tokens[at + 1]?.text === '(' && !/^(def|class)$/.test(tokens[at - 1]?.text ?? ''),
    ),
  );

/** The file of a pytest id, or the module in unittest's "test_x (module.Class)". Empty for a bare name. */
const testFileOf = (id: string): string =>
  id.includes('::')
    ? (id.split('::')[0] as string)
    : (/\(([\w.]+?)\.[A-Z]\w*(\.\w+)?\)$/.exec(id)?.[1] ?? '');

const wordsOf = (text: string): string[] =>
  (
    text
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[a-z]{3,}/g) ?? []
  ).map((word) => word.replace(/s$/, ''));

function overlapOf(paths: string[], tests: string[]): number | null {
  const words = [
    ...new Set(
      paths.flatMap((path) =>
        wordsOf(
          path
            .replace(/(\/__init__)?\.\w+$/, '')
            .split('/')
            .at(-1) ?? '',
        ),
      ),
    ),
  ];
  const known = new Set(tests.flatMap(wordsOf));
  return words.length ? words.filter((word) => known.has(word)).length / words.length : null;
}

type Nullable<T> = { [K in keyof T]: T[K] | null };

export function patchFeatures(
  { changes, failingTests }: Instance,
  fix: CodeEdit[],
): Nullable<PatchFeatures & { failing_tests: number; patch_lines: number; patch_bytes: number }> {
  const [removed, added] = [fix.flatMap((edit) => edit.removed), fix.flatMap((edit) => edit.added)];
  const fresh = without(added.flat(), removed.flat(), textOf);
  const countOf = (...words: string[]): number => fresh.filter(({ text }) => words.includes(text)).length;
  const edits = changes.flatMap(({ hunks }) => hunks.flatMap((hunk) => hunk.edits));
  const bytesOf = (lines: string[]): Buffer => Buffer.from(lines.map((line) => `${line}\n`).join(''));
  const testFiles = new Set(failingTests?.map(testFileOf).filter(Boolean));
  return {
    failing_tests: failingTests?.length ?? null,
    patch_lines: sum(edits.map((edit) => edit.removed.length + edit.added.length)),
    patch_bytes: sum(
      edits.flatMap((edit) =>
        hunksBetween(bytesOf(edit.removed), bytesOf(edit.added)).map(({ bytes }) => bytes),
      ),
    ),
    files_changed: changes.length,
    edits: fix.length,
    lines_added: added.length,
    lines_removed: removed.length,
    tokens_added: fresh.length,
    tokens_removed: without(removed.flat(), added.flat(), textOf).length,
    new_branches: countOf(...BRANCHES),
    new_calls: without(callsIn(added), callsIn(removed), textOf).length,
    new_definitions: countOf('def', 'class'),
    new_imports: countOf('import'),
    new_text_words: sum(fresh.map(({ kind, text }) => (kind === 'string' ? wordsOf(text).length : 0))),
    edit_spread: sum(
      [...groupBy(fix, ({ path }) => path).values()].map(
        (own) => (own.at(-1)?.line ?? 0) - (own[0]?.line ?? 0),
      ),
    ),
    failing_test_files: failingTests && Math.max(Math.min(1, failingTests.length), testFiles.size),
    test_name_overlap:
      failingTests &&
      overlapOf(
        changes.map(({ path }) => path),
        failingTests,
      ),
  };
}

const phrasesIn = (tokens: Token[]): string[] =>
  tokens.slice(2).map((_, at) =>
    tokens
      .slice(at, at + 3)
      .map(textOf)
      .join(' '),
  );

/**
 * How much of the fix could not be copied from its own file. `fileOf` gives the code that was analysed, and
 * `holdsFix` says that this is the repaired side, whose added lines must not count as known.
 */
export function noveltyOf(
  fix: CodeEdit[],
  fileOf: (path: string) => string,
  holdsFix: boolean,
): Pick<PlacementFeatures, 'new_names' | 'new_phrases'> {
  const novelty = { new_names: 0, new_phrases: 0 };
  for (const [path, edits] of groupBy(fix, (edit) => edit.path)) {
    const file = tokenize(fileOf(path)).map(({ tokens }) => tokens);
    const [added, removed] = [edits.flatMap((edit) => edit.added), edits.flatMap((edit) => edit.removed)];
    const unknown = (itemsOf: (tokens: Token[]) => string[]): number => {
      const [own, present] = [added.flatMap(itemsOf), file.flatMap(itemsOf)];
      const known = new Set([
        ...(holdsFix ? without(present, own, String) : present),
        ...removed.flatMap(itemsOf),
      ]);
      return new Set(own.filter((item) => !known.has(item))).size;
    };
    novelty.new_names += unknown((tokens) => tokens.filter(isName).map(textOf));
    novelty.new_phrases += unknown(phrasesIn);
  }
  return novelty;
}
