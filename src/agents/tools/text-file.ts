// The editing tools see a file as text with LF line breaks. The file is saved with its original encoding and line
// breaks.
import { InputError } from '../../core/errors.js';
import { encodeText, readSource, unencodableCharacter } from '../../python/encoding.js';
import type { Tree } from '../../repos/tree.js';
import type { Attempt } from '../attempt.js';
import { MAX_RESULT_LENGTH } from './tool.js';

const CONTEXT_LINES = 3;

export const withLf = (text: string): string => text.replaceAll('\r\n', '\n');

export function readText(tree: Tree, path: string): string {
  const bytes = tree.read(path);
  if (bytes.includes(0)) throw new InputError(`${path} is not text.`);
  return withLf(readSource(bytes).text);
}

export const linesOf = (text: string): string[] => (text === '' ? [] : text.replace(/\n$/, '').split('\n'));

/** Lines `first` to `last` with their line numbers, which start at 1. */
export function numbered(lines: string[], first: number, last: number): string {
  const shown: string[] = [];
  let length = 0;
  for (let line = Math.max(1, first); line <= Math.min(last, lines.length); line++) {
    const text = `${line}\t${lines[line - 1]?.slice(0, 2000)}`;
    length += text.length + 1;
    if (length > MAX_RESULT_LENGTH - 200) {
      shown.push(`[cut: the file has ${lines.length} lines, and view_range shows the rest]`);
      break;
    }
    shown.push(text);
  }
  return shown.join('\n');
}

/** Replaces a range of the file's text with `written`, and returns the lines around the change. */
export async function splice(
  attempt: Attempt,
  path: string,
  start: number,
  end: number,
  written: string,
): Promise<string> {
  const bytes = attempt.tree.read(path);
  const { text, encoding, bomLength } = readSource(bytes);
  const character = unencodableCharacter(written, encoding);
  if (character) throw new InputError(`${path} is encoded as ${encoding}, which cannot hold "${character}".`);
  const inFile = (offset: number): number => {
    let at = 0;
    for (let left = offset; left > 0; left--) at += text.startsWith('\r\n', at) ? 2 : 1;
    return at;
  };
  const [before, after] = [text.slice(0, inFile(start)), text.slice(inFile(end))];
  const edited = before + written.replaceAll('\n', /\r?\n/.exec(text)?.[0] ?? '\n') + after;
  await attempt.edit(
    attempt.tree.with(path, Buffer.concat([bytes.subarray(0, bomLength), encodeText(edited, encoding)])),
  );
  const first = before.split('\n').length;
  const last = first + linesOf(written).length - 1;
  return `${path} now has:\n${numbered(linesOf(withLf(edited)), first - CONTEXT_LINES, last + CONTEXT_LINES)}`;
}
