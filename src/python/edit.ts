// Edits one function and keeps every other byte of its file.
import {
  type Definition,
  docstringOf,
  findDefinitions,
  isOverload,
  splitDecorators,
  statementsOf,
} from './definitions.js';
import { type DecodedSource, encodeText, readSource, unencodableCharacter } from './encoding.js';
import { EditError, type FunctionRef, locateFunction } from './functions.js';
import { loadGrammar } from './grammar.js';
import { firstLineOf, lastLineOf, lineBreakAt, logicalLineAt, reindented } from './layout.js';
import { type ParsedModule, parseModule } from './parse.js';
import { child } from './syntax.js';

export { EditError };

/** Text to put in, or a range of the old text whose bytes are kept. */
type Piece = string | [start: number, end: number];

export function assemble(
  source: Buffer,
  { text, encoding, bomLength }: DecodedSource,
  pieces: Piece[],
): Buffer {
  const byteAt = (offset: number): number => bomLength + encodeText(text.slice(0, offset), encoding).length;
  const parts = pieces.map((piece) =>
    typeof piece === 'string'
      ? encodeText(piece, encoding)
      : source.subarray(byteAt(piece[0]), byteAt(piece[1])),
  );
  return Buffer.concat([source.subarray(0, bomLength), ...parts]);
}

/** The range of the text that a function's removal takes out, and what it puts there. */
async function removalIn(
  text: string,
  ref: FunctionRef,
  body: string,
): Promise<{ start: number; end: number; pieces: Piece[] }> {
  const { module, definition } = await locateFunction(text, ref);
  const { lines } = module;
  const [first] = statementsOf(definition.node);
  if (!first)
    throw new EditError(`${ref.qualname} has no body. Fix the syntax at line ${definition.startLine}.`);
  const header = logicalLineAt(module, definition.node.start);
  const docstring = docstringOf(definition.node, text);
  const end = lines.endOf(lastLineOf(module, definition));
  if (first.start < header.end) {
    const kept =
      docstring?.end ?? header.tokens.findLast(({ text, end }) => text === ':' && end <= first.start)?.end;
    return { start: kept ?? first.start, end, pieces: [docstring ? `; ${body}` : ` ${body}`] };
  }
  const lineBreak = lineBreakAt(module, lines.lineAt(header.end));
  const bodyStart = logicalLineAt(module, first.start).start;
  const kept: Piece[] = docstring ? [lineBreak, [bodyStart, docstring.end]] : [];
  const pass = `${lineBreak}${lines.indentOf(lines.lineAt(bodyStart))}${body}`;
  return { start: header.end, end, pieces: [...kept, pass] };
}

/** Replaces each body, comments included, with the statement `body`. Decorators, signatures and docstrings stay. */
export async function removeBodies(source: Buffer, refs: FunctionRef[], body = 'pass'): Promise<Buffer> {
  const decoded = readSource(source);
  const removals = await Promise.all(refs.map((ref) => removalIn(decoded.text, ref, body)));
  const all: Piece[] = [];
  let done = 0;
  for (const { start, end, pieces } of removals.sort((a, b) => a.start - b.start)) {
    // A nested function was already removed with the body of its outer function.
    if (start < done) continue;
    all.push([done, start], ...pieces);
    done = end;
  }
  return assemble(source, decoded, [...all, [done, decoded.text.length]]);
}

export const removeBody = (source: Buffer, ref: FunctionRef): Promise<Buffer> => removeBodies(source, [ref]);

const parseCode = async (code: string): Promise<ParsedModule> =>
  parseModule(code.replace(/^\ufeff/, ''), await loadGrammar());

/** The top-level definitions of `name`. Overload stubs count only when there is nothing else. */
function candidatesIn(code: ParsedModule, name: string): Definition[] {
  const namesakes = findDefinitions(code).filter(({ qualname }) => qualname === name);
  const real = namesakes.filter((found) => !isOverload(found));
  const topLevel = new Set(code.root.children.flatMap((node) => [node, child(node, -1)]));
  return (real.length ? real : namesakes).filter(({ node }) => topLevel.has(node));
}

function replacementIn(code: ParsedModule, name: string): Definition {
  const [only, ...others] = candidatesIn(code, name);
  if (only && others.length === 0) return only;
  if (only) {
    throw new EditError(
      `The code defines ${name} ${others.length + 1} times. Send only the definition to replace.`,
    );
  }
  const found = findDefinitions(code).map(({ qualname }) => qualname);
  throw new EditError(
    `The code does not define ${name} at its top level${found.length ? ` (it defines ${found.join(', ')})` : ''}. ` +
      `Send the whole function, starting at its decorators or at "def ${name}(", with no class or block around it.`,
  );
}

/**
 * Replaces the function `ref` with the function that `code` defines. The code may have any indentation. If the new
 * function has no decorators, the old decorators are kept, unless `keepsDecorators` is false. Other top-level
 * statements in `code` are dropped.
 */
export async function replaceFunction(
  source: Buffer,
  ref: FunctionRef,
  code: string,
  { keepsDecorators = true } = {},
): Promise<Buffer> {
  const decoded = readSource(source);
  const { module, definition } = await locateFunction(decoded.text, ref);
  const { lines, text } = module;
  const parsedCode = await parseCode(code);
  const replacement = replacementIn(parsedCode, child(definition.node, 0).text);
  const firstLine =
    replacement.decorators.length || !keepsDecorators
      ? firstLineOf(module, definition)
      : definition.startLine;
  const indent = lines.indentOf(definition.startLine);
  const written = reindented(parsedCode, replacement, indent).join(lineBreakAt(module, firstLine));
  const character = unencodableCharacter(written, decoded.encoding);
  if (character) {
    throw new EditError(
      `The file is encoded as ${decoded.encoding}, which cannot hold "${character}". Write it as an escape, or leave it out.`,
    );
  }
  const start = lines.startOf(firstLine) + lines.textOf(firstLine).search(/[ \t]*[^ \t\f]/);
  return assemble(source, decoded, [
    [0, start],
    written,
    [lines.endOf(lastLineOf(module, definition)), text.length],
  ]);
}

/** The other top-level statements of `code`, without their indentation. `name` may be a qualname. */
export async function otherStatements(code: string, name: string): Promise<string[]> {
  const module = await parseCode(code);
  const { lines, text, root } = module;
  const own = new Set(candidatesIn(module, name.slice(name.lastIndexOf('.') + 1)).map(({ node }) => node));
  return root.children.flatMap((whole) => {
    const { node, decorators } = splitDecorators(whole);
    if (own.has(node)) return [];
    const startLine = lines.lineAt(node.start);
    if (lines.lineAt(whole.start) === lines.lineAt(whole.end - 1)) return text.slice(whole.start, whole.end);
    return reindented(module, { node, decorators, startLine }, '').join('\n');
  });
}
