// Writes code in a form that stays the same when only its layout, comments, docstrings or annotations change.
import { docstringOf, statementsOf } from './definitions.js';
import { firstIndex } from './lines.js';
import { canonicalNumber, stringLiteral } from './literals.js';
import { parametersOf } from './parameters.js';
import type { ParsedModule } from './parse.js';
import { ABSENT, child, dottedName, type SyntaxNode } from './syntax.js';

/** The tree already says what brackets and commas group, so the text between its nodes counts only for the rest. */
const LAYOUT = /#[^\r\n]*|[\s(),;\\]+/g;
const CAST = /^(?:(?:t|typing)\.)?cast$/;

function stringForm(node: SyntaxNode, text: string): string {
  const { kind, value } = stringLiteral(node, text) ?? { kind: 'text', value: '' };
  if (kind !== 'formatted' || !/[{}]/.test(value)) return JSON.stringify([kind === 'bytes', value]);
  // Formatters also change the quotes and spaces inside the fields of an f-string.
  const inField = (field: string): string => field.replaceAll("'", '"').replaceAll(' ', '');
  return `f${JSON.stringify(value.replace(/\{[^{}:]*/g, inField))}`;
}

/** The names, kinds and defaults of a function's parameters, each as one text. */
export const parameterForms = (module: ParsedModule, definition: SyntaxNode): string[] =>
  parametersOf(definition).map(
    ({ name, kind, defaultValue }) => `${kind} ${name}=${normalForm(module, defaultValue)}`,
  );

export const isAsync = ({ text }: ParsedModule, definition: SyntaxNode): boolean =>
  text.startsWith('async', definition.start);

/** The statements of a function or class. An empty body, `pass` and `...` give the same text. */
export function bodyForm(module: ParsedModule, definition: SyntaxNode): string {
  const docstring = docstringOf(definition, module.text);
  return blockForm(
    module,
    statementsOf(definition).filter((statement) => statement !== docstring),
  );
}

const blockForm = (module: ParsedModule, statements: SyntaxNode[]): string =>
  statements
    .map((statement) => normalForm(module, statement))
    .filter(Boolean)
    .join(';');

/** The parser keeps no nodes for a line that it cannot read, such as a print statement of Python 2. */
function unparsedForm(module: ParsedModule, node: SyntaxNode): string {
  const line = module.logicalLines[firstIndex(module.logicalLines, ({ end }) => end >= node.start)];
  return `${line?.tokens.map(({ text }) => text).join(' ')}{${normalForm(module, child(node, -1))}}`;
}

export function normalForm(module: ParsedModule, node: SyntaxNode): string {
  const { text } = module;
  const { type, children } = node;
  const formOf = (at: number): string => normalForm(module, child(node, at));
  switch (type) {
    case 'identifier':
      return node.text;
    case ABSENT.type:
    case 'pass_statement':
      return '';
    case 'string':
    case 'concatenated_string':
      return stringForm(node, text);
    case 'integer':
    case 'float':
      return `${type}${canonicalNumber(text.slice(node.start, node.end))}`;
    case 'block':
      return blockForm(module, children);
    case 'ERROR':
      return unparsedForm(module, node);
    case 'function_definition':
      return `def ${isAsync(module, node)} ${formOf(0)}(${parameterForms(module, node)}){${bodyForm(module, node)}}`;
    case 'expression_statement':
      // A string on a line of its own is a comment.
      return children.length === 1 && /^(?:ellipsis|(?:concatenated_)?string)$/.test(child(node, 0).type)
        ? ''
        : children.map((_, at) => formOf(at)).join();
    case 'assignment': {
      const isBareAnnotation = children.length === 2 && !gapBefore(text, node, 1).includes('=');
      return isBareAnnotation ? '' : `${formOf(0)}=${formOf(-1)}`;
    }
    case 'argument_list':
      return children.length === 1 && child(node, 0).type === 'generator_expression'
        ? formOf(0)
        : `(${children.map((_, at) => formOf(at))})`;
    case 'call':
      if (CAST.test(dottedName(child(node, 0))) && child(node, 1).children.length === 2)
        return normalForm(module, child(child(node, 1), 1));
  }
  const parts = children.map((_, at) => gapBefore(text, node, at) + formOf(at));
  return `${type}(${parts.join()}${gapBefore(text, node, children.length)})`;
}

/** The keywords and operators before a child, or after the last child. */
const gapBefore = (text: string, { start, end, children }: SyntaxNode, at: number): string =>
  text.slice(children[at - 1]?.end ?? start, children[at]?.start ?? end).replace(LAYOUT, '');
