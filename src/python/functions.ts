// Lists and reads the functions of one file.
import { pick } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import { PromiseCache } from '../core/promise-cache.js';
import { type Definition, type FunctionLines, type FunctionRef, findDefinitions } from './definitions.js';
import { decodeSource } from './encoding.js';
import { loadGrammar } from './grammar.js';
import { reindented } from './layout.js';
import { type ParsedModule, parseModule } from './parse.js';

export type { FunctionRef };

/** A function was not found, or its replacement cannot be used. The message tells the agent what to send instead. */
export class EditError extends InputError {
  override name = 'EditError';
}

interface Parsed {
  module: ParsedModule;
  definitions: Definition[];
}

/** A small cache is enough, because callers work through one file at a time, or compare a few versions of a file. */
const recent = new PromiseCache<Parsed>(8);

export function parsed(text: string): Promise<Parsed> {
  return recent.run(text, async () => {
    const module = parseModule(text, await loadGrammar());
    return { module, definitions: findDefinitions(module) };
  });
}

export async function listFunctions(source: Buffer): Promise<FunctionLines[]> {
  const { definitions } = await parsed(decodeSource(source));
  return definitions.map((found) => pick(found, 'qualname', 'ordinal', 'startLine', 'endLine'));
}

export async function locateFunction(
  text: string,
  { qualname, ordinal }: FunctionRef,
): Promise<{ module: ParsedModule; definition: Definition }> {
  const { module, definitions } = await parsed(text);
  const namesakes = definitions.filter((found) => found.qualname === qualname);
  const definition = namesakes[ordinal];
  if (definition) return { module, definition };
  throw new EditError(
    namesakes.length
      ? `The file defines ${qualname} ${namesakes.length} time(s), so there is none with ordinal ${ordinal}.`
      : `The file has no function ${qualname}. A method is named Class.method, a nested function outer.inner.`,
  );
}

export async function isDecorated(source: Buffer, ref: FunctionRef): Promise<boolean> {
  const { definitions } = await parsed(decodeSource(source));
  return Boolean(
    definitions.filter(({ qualname }) => qualname === ref.qualname)[ref.ordinal]?.decorators.length,
  );
}

/** The function's text with its decorators, dedented. Every line ends with LF, including the last line. */
export async function readFunction(source: Buffer, ref: FunctionRef): Promise<string> {
  const { module, definition } = await locateFunction(decodeSource(source), ref);
  return `${reindented(module, definition, '').join('\n')}\n`;
}
