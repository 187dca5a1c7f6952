// Describes a task's fix as the tokens that each edit removes and adds.
import { sum } from '../../core/collections.js';
import { hunksBetween } from '../../corruptions/patches.js';
import type { CodeEdit, ImportedTask } from '../../difficulty/features/family.js';
import { type Token, tokenize } from '../../python/tokens.js';
import { diffText } from './diff-text.js';
import type { Instance } from './instances.js';
import type { PatchHunk } from './patch.js';

const QUOTES = /"""|'''/g;

/**
 * Guesses whether a hunk starts inside a docstring. It does if its first triple quote looks like a closing quote, which
 * ends its line and does not follow a `def`.
 */
function startsInString(lines: string[]): boolean {
  const first = lines.findIndex((line) => line.match(QUOTES));
  if (first < 0 || lines[first]?.match(QUOTES)?.length !== 1 || !/("""|''')\s*$/.test(lines[first] as string))
    return false;
  const before = lines.slice(0, first).findLast((line) => line.trim()) ?? '';
  return !/[=(,]\s*[a-z]*("""|''')\s*$/.test(lines[first] as string) && !/:\s*$/.test(before);
}

/** Each line's tokens, with none for a line of a string in triple quotes. */
function tokensByLine(lines: string[]): Token[][] {
  let isInString = startsInString(lines);
  return lines.map((line) => {
    const pieces = line.split(QUOTES);
    const code = pieces.filter((_, at) => (at % 2 === 1) === isInString).join(' ');
    if (pieces.length % 2 === 0) isInString = !isInString;
    return /^\s*[rRuU]?\s*$/.test(code) ? [] : tokenize(code).flatMap(({ tokens }) => tokens);
  });
}

function codeEdits(path: string, { old, edits, start }: PatchHunk): CodeEdit[] {
  const next = [...old];
  for (const { at, removed, added } of edits.toReversed()) next.splice(at, removed.length, ...added);
  const [before, after] = [tokensByLine(old), tokensByLine(next)];
  const coded = (lines: Token[][], from: number, count: number): Token[][] =>
    lines.slice(from, from + count).filter((tokens) => tokens.length > 0);
  let shift = 0;
  return edits.map(({ at, removed, added }) => {
    const edit = {
      path,
      line: start + at,
      removed: coded(before, at, removed.length),
      added: coded(after, at + shift, added.length),
    };
    shift += added.length - removed.length;
    return edit;
  });
}

/** SWE-smith's patch is the bug, so its fix is the reverse. */
function fixOf({ changes, method }: Instance): CodeEdit[] {
  return changes
    .filter(({ path }) => /\.py[ix]?$/.test(path))
    .flatMap(({ path, hunks }) => hunks.flatMap((hunk) => codeEdits(path, hunk)))
    .filter(({ removed, added }) => removed.length + added.length > 0)
    .map((edit) => (method === 'swe-smith' ? { ...edit, removed: edit.added, added: edit.removed } : edit));
}

/** The data from which a task's features are measured, before its patch is matched to any code. */
export function taskOf(instance: Instance): ImportedTask {
  const { changes, failingTests, method, statement, testChanges } = instance;
  const bytesOf = (lines: string[]): Buffer => Buffer.from(lines.map((line) => `${line}\n`).join(''));
  const hunks = changes
    .flatMap((change) => change.hunks.flatMap((hunk) => hunk.edits))
    .map(({ removed, added }) => ({
      lines: removed.length + added.length,
      bytes: sum(hunksBetween(bytesOf(removed), bytesOf(added)).map(({ bytes }) => bytes)),
    }));
  return {
    paths: changes.map(({ path }) => path),
    fix: fixOf(instance),
    fixText: diffText(changes, method === 'swe-smith'),
    testText: testChanges && diffText(testChanges),
    statement,
    failingTests,
    hunks,
  };
}
