// Every metric that one function's own text decides.
import type { LOCAL_METRICS } from '../../core/analysis-tables.js';
import type { RowOf } from '../../core/columns.js';
import { type Definition, docstringOf, statementsOf } from '../../python/definitions.js';
import { firstIndex } from '../../python/lines.js';
import { parametersOf } from '../../python/parameters.js';
import type { ParsedModule } from '../../python/parse.js';
import type { Token } from '../../python/tokens.js';
import { cognitive, maxNesting } from './cognitive.js';
import { cyclomatic } from './cyclomatic.js';
import { fullHalstead, radonHalstead } from './halstead.js';

export type LocalMetrics = RowOf<typeof LOCAL_METRICS>;

function tokensBetween({ logicalLines }: ParsedModule, start: number, end: number): Token[] {
  const tokens: Token[] = [];
  const last = firstIndex(logicalLines, (line) => line.start >= end);
  for (const line of logicalLines.slice(
    firstIndex(logicalLines, (line) => line.end > start),
    last,
  )) {
    for (const token of line.tokens) tokens.push(token);
  }
  return tokens;
}

function codeLineCount({ lines }: ParsedModule, tokens: readonly Token[]): number {
  let count = 0;
  let nextLineStart = 0;
  for (const { start } of tokens) {
    if (start < nextLineStart) continue;
    count++;
    nextLineStart = lines.startOf(lines.lineAt(start) + 1);
  }
  return count;
}

export function measure(module: ParsedModule, { node, startLine, endLine }: Definition): LocalMetrics {
  const { text, lines } = module;
  const tokens = tokensBetween(module, node.start, node.end);
  const docstring = docstringOf(node, text);
  const codeStart = statementsOf(node)[docstring ? 1 : 0]?.start ?? Number.POSITIVE_INFINITY;
  const radon = radonHalstead(node, text);
  const full = fullHalstead(tokens.slice(firstIndex(tokens, ({ start }) => start >= codeStart)));
  const parameters = parametersOf(node);
  const firstParameter = parameters[0]?.name;
  return {
    line_count: endLine - startLine + 1,
    code_line_count: codeLineCount(module, tokens),
    docstring_lines: docstring ? lines.lineAt(docstring.end - 1) - lines.lineAt(docstring.start) + 1 : 0,
    parameter_count: parameters.length,
    cyclomatic: cyclomatic(node, text),
    cognitive: cognitive(node, firstParameter === 'self' || firstParameter === 'cls'),
    max_nesting: maxNesting(node),
    halstead_volume: radon.volume,
    halstead_difficulty: radon.difficulty,
    halstead_full_volume: full.volume,
    halstead_full_difficulty: full.difficulty,
  };
}
