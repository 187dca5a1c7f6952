// Puts an earlier version of a function into today's file.
import { type Definition, docstringOf, statementsOf } from '../python/definitions.js';
import { assemble, replaceFunction } from '../python/edit.js';
import { readSource } from '../python/encoding.js';
import { EditError, locateFunction, parsed, readFunction } from '../python/functions.js';
import { logicalLineAt, reindented } from '../python/layout.js';
import { freeNames, type ModuleName, moduleNames, withAllUsed } from '../python/module-names.js';
import { isAsync, parameterForms } from '../python/normal-form.js';
import { parametersOf, returnAnnotationOf } from '../python/parameters.js';
import type { ParsedModule } from '../python/parse.js';
import { ABSENT, child, dottedName, type SyntaxNode } from '../python/syntax.js';
import { withoutVersionNotes } from '../repos/release-notes.js';
import type { Target } from '../schema/fields.js';
import type { EarlierVersion } from '../schema/history.js';
import type { Rejection } from './rejection.js';

/** These decorators change what the body gets or must return. */
const BINDING = /(?:^|\.)(\w*property|staticmethod|classmethod|\w*contextmanager)$/;

interface Version {
  module: ParsedModule;
  definition: Definition;
}

async function versionOf(code: string): Promise<Version> {
  const { module, definitions } = await parsed(code);
  return { module, definition: definitions[0] as Definition };
}

function conventionOf({ module, definition }: Version): string {
  const names = definition.decorators.flatMap((one) => BINDING.exec(dottedName(child(one, 0)))?.[1] ?? []);
  return [
    isAsync(module, definition.node),
    ...names.map((name) => name.replace(/\w*property/, 'property')),
  ].join();
}

/** The offset after the colon that ends the `def`. */
function headerEnd({ module, definition: { node } }: Version): number {
  const body = statementsOf(node)[0]?.start ?? node.end;
  const { tokens } = logicalLineAt(module, node.start);
  return tokens.findLast(({ text, end }) => text === ':' && end <= body)?.end ?? body;
}

const namesIn = (node: SyntaxNode): string[] =>
  node.type === 'identifier'
    ? [node.text]
    : (node.type === 'attribute' ? [child(node, 0)] : node.children).flatMap(namesIn);

/**
 * Today's header stays if it has every old parameter with its old default, so that today's callers still work. The old
 * body then ignores the new parameters. Undefined if the old header names something that is gone.
 */
function headerFor(today: Version, old: Version, gone: ModuleName[]): string | undefined {
  const [now, then] = [today, old].map(({ module, definition }) =>
    parameterForms(module, definition.node),
  ) as [string[], string[]];
  const { node } = old.definition;
  const start = today.module.text.slice(today.definition.node.start, child(today.definition.node, 0).end);
  const rest = (version: Version): string =>
    version.module.text.slice(child(version.definition.node, 0).end, headerEnd(version));
  if (now.filter((form) => then.includes(form)).join() === then.join()) return start + rest(today);
  const parameters = parametersOf(node);
  const needed = parameters.flatMap(({ defaultValue }) => namesIn(defaultValue));
  if (gone.some(({ name }) => needed.includes(name))) return undefined;
  const annotations = [...parameters.map(({ annotation }) => annotation), returnAnnotationOf(node)].filter(
    (one) => one !== ABSENT,
  );
  if (annotations.flatMap(namesIn).every((name) => today.module.text.includes(name)))
    return start + rest(old);
  // An old annotation may name a type that the file does not import any more. In quotes, it is never evaluated.
  let [header, done] = [start, child(node, 0).end];
  for (const { start: from, end } of annotations) {
    header += old.module.text.slice(done, from) + JSON.stringify(old.module.text.slice(from, end));
    done = end;
  }
  return header + old.module.text.slice(done, headerEnd(old));
}

/** The old statements with their comments, and the indentation that they have. */
function bodyOf(old: Version): { body: string; indent: string } {
  const { text, lines } = old.module;
  const docstring = docstringOf(old.definition.node, text);
  const statements = statementsOf(old.definition.node);
  const first = statements.find((statement) => statement !== docstring);
  const above = lines.lineAt((docstring?.end ?? headerEnd(old)) - 1);
  if (!first) return { body: '    pass\n', indent: '    ' };
  if (lines.lineAt(first.start) === above) return { body: `    ${text.slice(first.start)}`, indent: '    ' };
  return { body: text.slice(lines.startOf(above + 1)), indent: lines.indentOf(lines.lineAt(first.start)) };
}

async function indented(code: string, indent: string): Promise<string> {
  const { module } = await parsed(code);
  return reindented(module, { node: child(module.root, 0), decorators: [], startLine: 1 }, indent).join('\n');
}

/** Removes the notes that are newer than the old version from the docstrings of the function and of its class. */
async function withoutNewNotes(source: Buffer, target: Target, { notes }: EarlierVersion): Promise<Buffer> {
  const decoded = readSource(source);
  const { text } = decoded;
  const { node, owner } = (await locateFunction(text, target)).definition;
  const pieces: Parameters<typeof assemble>[2] = [];
  let done = 0;
  for (const docstring of [owner, node].flatMap((one) => docstringOf(one, text) ?? [])) {
    const [, open = '', inside = '', close = ''] =
      /^(\w*"""|\w*''')(.*?)(\s*...)$/s.exec(text.slice(docstring.start, docstring.end)) ?? [];
    const rest = withoutVersionNotes(inside, notes);
    if (rest === inside) continue;
    pieces.push([done, docstring.start], open + rest.trimEnd() + (/^\s/.test(close) ? close : ` ${close}`));
    done = docstring.end;
  }
  return assemble(source, decoded, [...pieces, [done, text.length]]);
}

/**
 * The file with the old body. Today's decorators and docstring stay. Imports and helpers that the old body needs and
 * that are gone are put inside the function, so that an agent that may change only this function can undo everything.
 */
export async function reverted(
  source: Buffer,
  target: Target,
  version: EarlierVersion,
): Promise<Buffer | Rejection> {
  const [today, old] = [await versionOf(await readFunction(source, target)), await versionOf(version.code)];
  if (old.module.errorLines.length > 0) return 'invalid';
  if (conventionOf(today) !== conventionOf(old)) return 'changed_signature';
  const present = new Set(
    moduleNames((await parsed(readSource(source).text)).module).map(({ name }) => name),
  );
  const gone = version.needs.filter(({ name }) => !present.has(name));
  const needed = withAllUsed(gone, freeNames(old.definition.node, old.module.text));
  const header = headerFor(today, old, gone);
  if (!header || needed.some(({ code }) => code === null)) return 'needs_removed_code';
  const { body, indent } = bodyOf(old);
  const docstring = docstringOf(today.definition.node, today.module.text);
  const lines = [header];
  if (docstring) lines.push(indent + today.module.text.slice(docstring.start, docstring.end));
  for (const { code } of needed) lines.push(await indented(code as string, indent));
  try {
    const content = await replaceFunction(source, target, [...lines, body].join('\n'));
    return content.equals(source) ? 'unchanged' : await withoutNewNotes(content, target, version);
  } catch (error) {
    if (error instanceof EditError) return 'invalid';
    throw error;
  }
}
