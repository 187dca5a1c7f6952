// A project's changelog describes each fix, so it would tell an agent how to repair a reverted function. We remove every
// entry, whatever it is about. Removing only the entries about one function would show which function is broken.
import type { Tree } from './tree.js';

const WORDS =
  "(?:change[-_ ]?logs?|changes|history|news|releases?|rel(?:ease)?[-_ ]?notes?|what'?s[-_ ]?new|release[-_ ]history|upgrading|migration[-_ ]guide)";
const PROSE = /(?:^|\/)[^/.]+$|\.(?:md|markdown|rst|rest|txt|text|adoc|org|html?|mdx|in|inc)$/i;
/** Such as CHANGES.rst, docs/whatsnew-2.0.md and CHANGELOG.old. */
const NOTES_FILE = new RegExp(String.raw`(?:^|/)(?:[\w.]+[-_])?${WORDS}(?:[-_.][^/]*)?$`, 'i');
/** Such as docs/releases/, changelog.d/ and newsfragments/. */
const NOTES_FOLDER = new RegExp(
  String.raw`(?:^|/)\.?(?:${WORDS}(?:\.d)?|news[-_]?fragments?|changesets?|upcoming_changes)/`,
  'i',
);
/** Fragments often end in their kind, as in 123.bugfix. */
const FRAGMENT =
  /\.(?:ya?ml|old|bug(?:fix)?|fix(?:ed)?|feature|added|changed?|removal|breaking|misc|doc|trivial|improvement|deprecation)$/i;
const NOTES_TITLE = new RegExp(
  String.raw`^\W*(?:(?:recent|latest|version|project|revision) )?${WORDS}(?:\W*$| (?:in|for|since|from)\b|\W+v?\d)|^\W*new in\b`,
  'i',
);
/** A line that only names a release, with or without its date. Tests and builds may look for the current one. */
const RELEASE_TITLE =
  /^[#=*\s[]*(?:(?:version|release)\s+|v)?\d+\.\d[\w.]*\]?(?:[\s\d()/,:.*#-]|unreleased)*$/i;
const UNDERLINE = /^\s*([=~^"'`#*+_-])\1{2,}\s*$/;
const VERSION_NOTE =
  /^(\s*)(?:(?:\.\. |:::\s*\{?|```\{)version-?(?:changed|added)\b|!!! .*\b(?:changed|added|new) in\b|\W{0,2}(?:Changed|New|Added) in (?:version |v)?\d)/i;

const isBlank = (line: string): boolean => line.trim() === '';
const indentOf = (line: string): number => line.search(/\S/);

/** Each line keeps its line break. */
const linesOf = (text: string): string[] => text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];

export const versionNotesIn = (text: string): string[] => [
  ...new Set(linesOf(text).flatMap((line) => (VERSION_NOTE.test(line) ? line.trim() : []))),
];

/** The positions of the lines of each versionchanged or versionadded note, unless its first line is in `kept`. */
function versionNoteLines(lines: string[], kept: string[] = []): number[] {
  return lines.flatMap((line, start) => {
    if (!VERSION_NOTE.test(line) || kept.includes(line.trim())) return [];
    const fence = /^\s*(:::|```)/.exec(line)?.[1];
    const isDirective = /^\s*(?:\.\. |!!! )/.test(line);
    const goesOn = (next: string, at: number): boolean => {
      if (fence) return at === start + 1 || lines[at - 1]?.trim() !== fence;
      return isDirective ? isBlank(next) || indentOf(next) > indentOf(line) : !isBlank(next);
    };
    let end = start + 1;
    while (end < lines.length && goesOn(lines[end] as string, end)) end++;
    while (isBlank(lines[end - 1] as string)) end--;
    const from = start > 0 && isBlank(lines[start - 1] as string) ? start - 1 : start;
    return Array.from({ length: end - from }, (_, at) => from + at);
  });
}

/** The positions of the lines under a title such as "Changelog", up to the next title that is at least as high. */
function notesSectionLines(lines: string[]): number[] {
  const underlines: string[] = [];
  const found: number[] = [];
  let open: number | undefined;
  let isInCode = false;
  for (const [at, line] of lines.entries()) {
    if (line.trimStart().startsWith('```')) isInCode = !isInCode;
    const mark = isBlank(line) || UNDERLINE.test(line) ? undefined : UNDERLINE.exec(lines[at + 1] ?? '')?.[1];
    if (mark && mark !== '`' && !underlines.includes(mark)) underlines.push(mark);
    const hashes = /^\s*(#{1,6}) /.exec(line)?.[1]?.length;
    const level = isInCode ? 0 : (hashes ?? underlines.indexOf(mark ?? '') + 1);
    const isNotes =
      level > 0 &&
      (NOTES_TITLE.test(line.trim()) ||
        /^\W*(?:(?:version|release) |v)?\d+\.\d+\.\d|^\W*(?:version |release |v)\d+\.\d/i.test(line));
    if (level > 0 && open !== undefined && level <= open) open = undefined;
    if (isNotes && open === undefined) open = level;
    else if (open !== undefined) found.push(at);
  }
  return found;
}

/** Examples stay, because the tests may run them. */
function exampleLines(lines: string[]): Set<number> {
  const examples = new Set<number>();
  for (const [at, line] of lines.entries())
    if (line.trimStart().startsWith('>>>') || (examples.has(at - 1) && !isBlank(line))) examples.add(at);
  return examples;
}

export function withoutVersionNotes(text: string, kept: string[]): string {
  const lines = linesOf(text);
  const [removed, examples] = [new Set(versionNoteLines(lines, kept)), exampleLines(lines)];
  return lines
    .filter((_, at) => !removed.has(at) || examples.has(at) || examples.has(at + 1) || examples.has(at - 1))
    .join('');
}

/** With `isAllNotes`, only the titles of releases and the examples stay. */
export function withoutNotes(content: Buffer, isAllNotes = false): Buffer {
  // Latin-1 keeps every byte. A text in UTF-16 would match no pattern, so it is converted.
  const text =
    content[0] === 0xff && content[1] === 0xfe ? Buffer.from(content.toString('utf16le', 2)) : content;
  const lines = linesOf(text.toString('latin1'));
  const removed = new Set(
    isAllNotes ? lines.keys() : [...notesSectionLines(lines), ...versionNoteLines(lines)],
  );
  if (removed.size === 0) return content;
  const examples = exampleLines(lines);
  const isTitle = (at: number): boolean => {
    const line = lines[at]?.trim() ?? '';
    return (
      line.length < 80 &&
      (RELEASE_TITLE.test(line) ||
        (at < 3 && NOTES_TITLE.test(line) && !/ (?:in|for|since|from)\b/.test(line)))
    );
  };
  const isUnderline = (at: number): boolean =>
    UNDERLINE.test(lines[at] ?? '') && (isTitle(at - 1) || !removed.has(at - 1));
  const stays = (at: number): boolean =>
    !removed.has(at) || examples.has(at) || isTitle(at) || isUnderline(at);
  // The id of a test in a document can contain its line number, so a file with examples keeps its numbering.
  const rest = lines.map((line, at) => (stays(at) ? line : examples.size > 0 || stays(at - 1) ? '\n' : ''));
  return Buffer.from(rest.join(''), 'latin1');
}

/** The tree without its changelogs and release notes. Source files and the tests' data are not changed. */
export function withoutReleaseNotes(tree: Tree): Tree {
  let rest = tree;
  for (const path of tree.files()) {
    const isNotes = NOTES_FILE.test(path) || NOTES_FOLDER.test(path);
    const isFragment = FRAGMENT.test(path) && (NOTES_FOLDER.test(path) || /\.old$/.test(path));
    const isTestData = /(?:^|\/)(?:tests?|testing|fixtures|test_?data)\//i.test(path);
    if (isTestData || !(PROSE.test(path) || (isNotes && isFragment))) continue;
    const content = tree.read(path);
    const isProgram =
      content.subarray(0, 2).toString() === '#!' || (content.includes(0) && content[0] !== 0xff);
    const cleaned = isProgram ? content : withoutNotes(content, isNotes);
    if (!cleaned.equals(content)) rest = rest.with(path, cleaned);
  }
  return rest;
}
