// A bug that a person or a model wrote out.
import { assemble, replaceFunction } from '../python/edit.js';
import { decodeSource, readSource, unencodableCharacter } from '../python/encoding.js';
import { EditError, isDecorated, locateFunction } from '../python/functions.js';
import { lastLineOf, lineBreakAt } from '../python/layout.js';
import type { Target } from '../schema/fields.js';

/** Either the new code of the whole function, or a piece of the function's text and its replacement. */
export type Writing = { code: string } | { old: string; new: string };

/** Returns the file with the bug in it. Throws an `EditError` if the bug cannot be applied. */
export async function withWrittenBug(source: Buffer, target: Target, writing: Writing): Promise<Buffer> {
  if ('code' in writing) {
    const content = await replaceFunction(source, target, writing.code);
    if ((await isDecorated(source, target)) || !(await isDecorated(content, target))) return content;
    throw new EditError(
      `The bug adds a decorator to ${target.qualname}, and an agent could not remove it by submitting the function. Put the bug in the function's body.`,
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
      `${target.qualname} does not hold the text of "old". Copy the text from the file, with its indentation.`,
    );
  if (own.includes(old, at + 1))
    throw new EditError(
      `${target.qualname} holds the text of "old" more than once. Add some of the surrounding text to "old", so that it matches only once.`,
    );
  const character = unencodableCharacter(next, decoded.encoding);
  if (character)
    throw new EditError(
      `The file is encoded as ${decoded.encoding}, which cannot hold "${character}". Write that character as a Python escape sequence.`,
    );
  const content = assemble(source, decoded, [[0, from + at], next, [from + at + old.length, text.length]]);
  // When the brief names the function, the agent may edit nothing else. So the whole bug must be inside the function.
  const edited = await locateFunction(decodeSource(content), target);
  const rest = edited.module.text.slice(
    edited.module.lines.startOf(lastLineOf(edited.module, edited.definition) + 1),
  );
  if (rest.trim() === text.slice(from + own.length).trim()) return content;
  throw new EditError(`The text of "new" reaches outside ${target.qualname}. Check its indentation.`);
}
