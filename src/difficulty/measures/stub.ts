// Recognises a stub: a function that declares a signature, and has no code of its own to repair.
import { type Definition, statementsOf } from '../../python/definitions.js';
import type { ParsedModule } from '../../python/parse.js';
import { ABSENT, child, childOfType, dottedName, type SyntaxNode } from '../../python/syntax.js';

const DECLARES = /^(?:overload|abstract(?:method|classmethod|staticmethod|property))$/;
const CONSTANTS = new Set(['absent', 'none', 'true', 'false', 'integer', 'float', 'ellipsis', 'string']);
const COLLECTIONS = new Set(['list', 'tuple', 'dictionary']);

const lastName = (node: SyntaxNode): string => dottedName(node).replace(/.*\./, '');
const isText = ({ type }: SyntaxNode): boolean => type === 'string' || type === 'concatenated_string';

/** The expression of a statement that is only an expression or an assignment. */
const expressionOf = (statement: SyntaxNode): SyntaxNode =>
  statement.type === 'expression_statement' ? child(statement, 0) : ABSENT;

function doesNothing(statement: SyntaxNode): boolean {
  const value = expressionOf(statement);
  return statement.type === 'pass_statement' || value.type === 'ellipsis' || isText(value);
}

/** Such as `message = "Subclasses must define this"`. */
function namesText(statement: SyntaxNode): boolean {
  const value = expressionOf(statement);
  return value.type === 'assignment' && child(value, 0).type === 'identifier' && isText(child(value, -1));
}

function raisesNotImplemented(statement: SyntaxNode): boolean {
  if (statement.type !== 'raise_statement') return false;
  const error = child(statement, 0);
  return /^NotImplemented(?:Error)?$/.test(lastName(error.type === 'call' ? child(error, 0) : error));
}

/** Raises an error, or returns or yields a constant. */
function isPlaceholder(statement: SyntaxNode): boolean {
  if (statement.type === 'raise_statement') return true;
  const giver = statement.type === 'return_statement' ? statement : expressionOf(statement);
  if (giver.type !== 'return_statement' && giver.type !== 'yield') return false;
  const { type, text, children } = child(giver, 0);
  return (
    text === 'NotImplemented' || (children.length === 0 && (CONSTANTS.has(type) || COLLECTIONS.has(type)))
  );
}

/** The name that `node` has in its own module. After `from abc import abstractmethod as a`, `a` is `abstractmethod`. */
function importedName(node: SyntaxNode, { logicalLines }: ParsedModule): string {
  for (const { tokens } of node.type === 'identifier' ? logicalLines : []) {
    if (tokens[0].text !== 'from') continue;
    const at = tokens.findIndex(({ text }, index) => text === 'as' && tokens[index + 1]?.text === node.text);
    if (at > 0) return tokens[at - 1]?.text ?? '';
  }
  return lastName(node);
}

/** An overload, an abstract method, or a method of a protocol. */
function isDeclaration({ decorators, owner }: Definition, module: ParsedModule): boolean {
  const bases = childOfType(owner, 'argument_list').children;
  return (
    decorators.some((decorator) => DECLARES.test(importedName(child(decorator, 0), module))) ||
    bases.some(
      (base) => importedName(base.type === 'subscript' ? child(base, 0) : base, module) === 'Protocol',
    )
  );
}

export function isStub(definition: Definition, module: ParsedModule): boolean {
  const code = statementsOf(definition.node).filter((statement) => !doesNothing(statement));
  // The code after a `raise` never runs. It is often a `yield` that makes the function a generator.
  const first = code.find((statement) => !namesText(statement));
  if (first && raisesNotImplemented(first)) return true;
  return code.length === 0 || (code.every(isPlaceholder) && isDeclaration(definition, module));
}
