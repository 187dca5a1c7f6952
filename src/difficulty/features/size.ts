// How much text a function has.
import { docstringOf } from '../../python/definitions.js';
import { parametersOf } from '../../python/parameters.js';
import type { Family, FunctionCode } from './family.js';

const columns = {
  line_count: ['INTEGER', 'The number of lines from def to the end of the function'],
  code_line_count: [
    'INTEGER',
    'The number of lines of code from def to the end of the function. Blank lines and comments are not counted, and a string of several lines counts once',
  ],
  docstring_lines: ['INTEGER', 'The number of lines in the docstring, or 0 if there is no docstring'],
  parameter_count: ['INTEGER', 'The number of parameters, including self, *args and **kwargs'],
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
