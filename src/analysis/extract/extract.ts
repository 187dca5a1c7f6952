// Extraction turns one file's bytes into plain data.
// It does not use the file's path or any other file, so its result can be cached by content.
import { type FunctionFeatures, measureFunction } from '../../difficulty/features/families.js';
import type { Outline } from '../../difficulty/features/family.js';
import { outlineOf } from '../../difficulty/features/untold.js';
import {
  type Definition,
  type FunctionLines,
  findDefinitions,
  statementsOf,
} from '../../python/definitions.js';
import { docstringValue } from '../../python/docstring.js';
import { readSource } from '../../python/encoding.js';
import type { Grammar } from '../../python/grammar.js';
import { decoratorText } from '../../python/layout.js';
import { firstIndex } from '../../python/lines.js';
import { type ParsedModule, parseModule } from '../../python/parse.js';
import type { Token } from '../../python/tokens.js';
import { emptyFacts, type FlowFacts } from '../flow/facts.js';
import { gatherFacts } from '../flow/statements.js';

export const MAX_FILE_BYTES = 8 * 1024 * 1024;
export const MAX_TREE_DEPTH = 10_000;
const MAX_LISTED_ERRORS = 20;

export interface ExtractedFunction extends FunctionLines {
  /** Null if part of the function has a syntax error. */
  metrics: FunctionFeatures | null;
  outline: Outline | null;
  docstring: string | null;
  /** One on each line. */
  decorators: string | null;
}

export interface ExtractedFile {
  lineCount: number;
  functions: ExtractedFunction[];
  flow: FlowFacts;
  problems: { line: number; reason: string }[];
}

export function skippedFile(reason: string, lineCount = 0): ExtractedFile {
  return {
    lineCount,
    functions: [],
    flow: emptyFacts(),
    problems: [{ line: 0, reason: `skipped: ${reason}` }],
  };
}

function tokensOf({ logicalLines }: ParsedModule, { node }: Definition): Token[] {
  const tokens: Token[] = [];
  const first = firstIndex(logicalLines, (line) => line.end > node.start);
  const last = firstIndex(logicalLines, (line) => line.start >= node.end);
  for (const line of logicalLines.slice(first, last)) for (const token of line.tokens) tokens.push(token);
  return tokens;
}

export function extractFile(bytes: Uint8Array, grammar: Grammar): ExtractedFile {
  if (bytes.length > MAX_FILE_BYTES)
    return skippedFile(`larger than the limit of ${MAX_FILE_BYTES / 2 ** 20} MB`);
  if (bytes.includes(0)) return skippedFile('it holds null bytes, so it is not Python source');
  const { text, problem } = readSource(bytes);
  const module = parseModule(text, grammar);
  const lineCount = module.lines.count;
  if (module.depth > MAX_TREE_DEPTH)
    return skippedFile(`nested deeper than the limit of ${MAX_TREE_DEPTH} levels`, lineCount);

  const problems = module.errorLines
    .slice(0, MAX_LISTED_ERRORS)
    .map((line) => ({ line, reason: 'syntax error' }));
  const unlisted = module.errorLines.length - problems.length;
  if (unlisted > 0) problems.push({ line: 0, reason: `${unlisted} more syntax errors` });
  if (problem) problems.push({ line: 0, reason: problem });

  const definitions = findDefinitions(module);
  const functions = definitions.map((definition) => {
    const { qualname, ordinal, startLine, endLine } = definition;
    const isWhole =
      statementsOf(definition.node).length > 0 &&
      !module.errorLines.some((line) => line >= startLine && line <= endLine);
    const code = isWhole ? { ...definition, module, tokens: tokensOf(module, definition) } : null;
    const [metrics, outline] = code ? [measureFunction(code), outlineOf(code)] : [null, null];
    const docstring = docstringValue(definition.node, text);
    const decorators = definition.decorators.map((one) => decoratorText(module, one)).join('\n') || null;
    return { qualname, ordinal, startLine, endLine, metrics, outline, docstring, decorators };
  });
  return { lineCount, functions, flow: gatherFacts(module, definitions, grammar), problems };
}
