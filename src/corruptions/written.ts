// A bug that a person or a model wrote out.
import { assemble, replaceFunction } from '../python/edit.js';
import { decodeSource, readSource, unencodableCharacter } from '../python/encoding.js';
import { EditError, isDecorated, locateFunction } from '../python/functions.js';
import { lastLineOf, lineBreakAt } from '../python/layout.js';
import type { Target } from '../schema/fields.js';

/** The whole function anew, or a piece of its text and what replaces it. */
export type Writing = { code: string } | { old: string; new: string };

/** The file with the bug. An `EditError` says why there is none. */
export async function withWrittenBug(source: Buffer, target: Target, writing: Writing): Promise<Buffer> {
  if ('code' in writing) {
    const content = await replaceFunction(source, target, writing.code);
    if ((await isDecorated(source, target)) || !(await isDecorated(content, target))) return content;
    throw new EditError(
      `The bug adds a decorator to ${target.qualname}, which a submitted function could not take off. Put the bug in its body.`,
    );
  }
  const decoded = readSource(source);
  const { module, definition } = await locateFunction(decoded.text, target);
  const { lines, text } = module;
  const lineBreak = lineBreakAt(module, definition.startLine);
  const [old, next] = [writing.old, writing.new].map((piece) => piece.replaceAll('\n', lineBreak)) as [
    string,
    string,
  ];
  const from = lines.startOf(definition.startLine);
  const own = text.slice(from, lines.startOf(lastLineOf(module, definition) + 1));
  const at = own.indexOf(old);
  if (at < 0)
    throw new EditError(
      `${target.qualname} does not hold the text of "old". Copy it from the file, with its indentation.`,
    );
  if (own.includes(old, at + 1))
    throw new EditError(`${target.qualname} holds the text of "old" more than once. Give more of it.`);
  const character = unencodableCharacter(next, decoded.encoding);
  if (character)
    throw new EditError(
      `The file is encoded as ${decoded.encoding}, which cannot hold "${character}". Write it as an escape.`,
    );
  const content = assemble(source, decoded, [[0, from + at], next, [from + at + old.length, text.length]]);
  // Where the function is named to an agent, nothing else may be edited, so all of the bug must be inside it.
  const edited = await locateFunction(decodeSource(content), target);
  const rest = edited.module.text.slice(
    edited.module.lines.startOf(lastLineOf(edited.module, edited.definition) + 1),
  );
  if (rest.trim() === text.slice(from + own.length).trim()) return content;
  throw new EditError(`The text of "new" reaches outside ${target.qualname}. Check its indentation.`);
}
