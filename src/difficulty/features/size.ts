// How much text a function has.
import { docstringOf } from '../../python/definitions.js';
import { parametersOf } from '../../python/parameters.js';
import type { Family, FunctionCode } from './family.js';

const columns = {
  line_count: ['INTEGER', 'Lines from def to the end'],
  code_line_count: ['INTEGER', 'Lines from def on where a token of code starts'],
  docstring_lines: ['INTEGER', 'Lines that the docstring spans, or 0'],
  parameter_count: ['INTEGER', 'Parameters, with self, *args and **kwargs'],
} as const;

function codeLineCount({ module: { lines }, tokens }: FunctionCode): number {
  let count = 0;
  let nextLineStart = 0;
  for (const { start } of tokens) {
    if (start < nextLineStart) continue;
    count++;
    nextLineStart = lines.startOf(lines.lineAt(start) + 1);
  }
  return count;
}

export const size = {
  columns,
  ofFunction(code) {
    const { text, lines } = code.module;
    const docstring = docstringOf(code.node, text);
    return {
      line_count: code.endLine - code.startLine + 1,
      code_line_count: codeLineCount(code),
      docstring_lines: docstring ? lines.lineAt(docstring.end - 1) - lines.lineAt(docstring.start) + 1 : 0,
      parameter_count: parametersOf(code.node).length,
    };
  },
} satisfies Family<typeof columns>;
