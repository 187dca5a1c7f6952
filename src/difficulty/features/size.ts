// How much text a function has.
import { docstringOf } from '../../python/definitions.js';
import { parametersOf } from '../../python/parameters.js';
import { bodySize } from '../measures/body-size.js';
import { isStub } from '../measures/stub.js';
import type { Family, FunctionCode } from './family.js';

const columns = {
  line_count: ['INTEGER', 'The number of lines from def to the end of the function'],
  code_line_count: [
    'INTEGER',
    'The number of lines of code from def to the end of the function. Blank lines and comments are not counted, and a string of several lines counts once',
  ],
  docstring_lines: ['INTEGER', 'The number of lines in the docstring, or 0 if there is no docstring'],
  parameter_count: ['INTEGER', 'The number of parameters, including self, *args and **kwargs'],
  body_statements: [
    'INTEGER',
    'The number of statements in the body, at any depth. Docstrings are not counted, and the layout of the code does not matter',
  ],
  body_tokens: [
    'INTEGER',
    'The number of tokens in the body. Docstrings, comments, semicolons, trailing commas and parentheses that only group are not counted, so the layout of the code does not matter',
  ],
  is_stub: [
    'BOOLEAN',
    'The function has no code of its own. Its body is only a docstring, pass, ... or raise NotImplementedError, or it is an overload, abstract method or protocol method that only raises an error or gives a constant',
  ],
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
  name: 'function_size',
  columns,
  notInModels: ['is_stub'],
  ofFunction(code) {
    const { text, lines } = code.module;
    const docstring = docstringOf(code.node, text);
    const body = bodySize(code.node, code.module);
    return {
      line_count: code.endLine - code.startLine + 1,
      code_line_count: codeLineCount(code),
      docstring_lines: docstring ? lines.lineAt(docstring.end - 1) - lines.lineAt(docstring.start) + 1 : 0,
      parameter_count: parametersOf(code.node).length,
      body_statements: body.statements,
      body_tokens: body.tokens,
      is_stub: isStub(code, code.module),
    };
  },
} satisfies Family<typeof columns>;
