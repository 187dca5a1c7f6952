// The names that a module binds at its top level, and the names that a statement takes from there.
import { HOLDS_STATEMENTS, splitDecorators } from './definitions.js';
import { reindented } from './layout.js';
import { parametersOf } from './parameters.js';
import type { ParsedModule } from './parse.js';
import { child, dottedName, type SyntaxNode } from './syntax.js';

export interface ModuleName {
  name: string;
  /** A statement that gives the name the same meaning inside a function, or null if there is none. */
  code: string | null;
  /** The other names that the statement reads. */
  uses: string[];
}

const TARGET_PARTS = /^(?:tuple|list|list_splat|list_splat_pattern)$/;
const BINDS_FIRST_CHILD = /^(?:(?:augmented_)?assignment|for_statement|for_in_clause|named_expression)$/;
/** A value like this holds no state, so it does no harm to make it again in each call. */
const CONSTANT_PARTS =
  /^(?:(?:concatenated_)?string|integer|float|true|false|none|identifier|attribute|tuple|(?:unary|binary)_operator|argument_list|keyword_argument)$/;

const namesInTarget = (node: SyntaxNode): string[] =>
  node.type === 'identifier'
    ? [node.text]
    : TARGET_PARTS.test(node.type)
      ? node.children.flatMap(namesInTarget)
      : [];

/** Each name of an import statement, with a statement that imports only that name. */
function importsOf({ type, start, children }: SyntaxNode, text: string): [name: string, code: string][] {
  const isFrom = type === 'import_from_statement';
  const lead = isFrom ? `${text.slice(start, children[0]?.end)} import` : 'import';
  return children.slice(Number(isFrom)).map((part) => {
    const name = part.type === 'aliased_import' ? child(part, 1) : child(part, 0);
    return [name.text, `${lead} ${text.slice(part.start, part.end)}`];
  });
}

const isImport = ({ type }: SyntaxNode): boolean => /^import(?:_from)?_statement$/.test(type);

/** The names that the code reads and never binds itself. A function's own name is not bound inside it. */
export function freeNames(root: SyntaxNode, text: string): string[] {
  const [read, bound] = [new Set<string>(), new Set<string>()];
  const visit = (node: SyntaxNode): void => {
    const { type, children } = node;
    const isDefinition = type === 'function_definition' || type === 'class_definition';
    if (isImport(node)) return void importsOf(node, text).map(([name]) => bound.add(name));
    if (type === 'identifier') read.add(node.text);
    if (isDefinition && node !== root) bound.add(child(node, 0).text);
    if (BINDS_FIRST_CHILD.test(type) || type === 'as_pattern')
      for (const name of namesInTarget(child(node, type === 'as_pattern' ? 1 : 0))) bound.add(name);
    if (type === 'global_statement') for (const name of children) global.add(name.text);
    if (type === 'function_definition' || type === 'lambda') {
      // Annotations are left out, because they do not change what the code does.
      for (const { name, defaultValue } of parametersOf(node)) {
        bound.add(name);
        visit(defaultValue);
      }
      visit(child(node, -1));
    } else if (type === 'attribute') visit(child(node, 0));
    else if (type === 'assignment') [child(node, 0), child(node, -1)].forEach(visit);
    else children.slice(Number(type === 'keyword_argument' || isDefinition)).forEach(visit);
  };
  const global = new Set<string>();
  visit(root);
  return [...read].filter((name) => !bound.has(name) || global.has(name));
}

const isConstant = (node: SyntaxNode): boolean =>
  node.type === 'call'
    ? /^(?:re\.compile|frozenset)$/.test(dottedName(child(node, 0)))
    : CONSTANT_PARTS.test(node.type) && node.children.every(isConstant);

function namesBoundBy(module: ParsedModule, statement: SyntaxNode): ModuleName[] {
  const { text, lines } = module;
  const { node, decorators } = splitDecorators(statement);
  const whole = (): string =>
    reindented(module, { node, decorators, startLine: lines.lineAt(node.start) }, '').join('\n');
  if (isImport(node)) return importsOf(node, text).map(([name, code]) => ({ name, code, uses: [] }));
  if (node.type.endsWith('_definition')) {
    const isPlain = node.type === 'function_definition' && decorators.length === 0;
    return [{ name: child(node, 0).text, code: isPlain ? whole() : null, uses: freeNames(node, text) }];
  }
  // Which branch of an `if` or a `try` gives the name its value is known only when the module runs.
  if (HOLDS_STATEMENTS.has(node.type))
    return node.children
      .flatMap((part) => namesBoundBy(module, part))
      .map((name) => ({ ...name, code: null }));
  const found: ModuleName[] = [];
  for (let part = child(node, 0); part.type === 'assignment'; part = child(part, -1)) {
    const value = child(part, -1);
    const isPlain = child(part, 0).type === 'identifier' && isConstant(value);
    for (const name of namesInTarget(child(part, 0)))
      found.push({
        name,
        code: isPlain ? text.slice(part.start, node.end) : null,
        uses: freeNames(value, text),
      });
  }
  return found;
}

const known = new WeakMap<ParsedModule, ModuleName[]>();

/** In source order. A name appears once for each statement that binds it. */
export function moduleNames(module: ParsedModule): ModuleName[] {
  const names = known.get(module) ?? module.root.children.flatMap((node) => namesBoundBy(module, node));
  known.set(module, names);
  return names;
}

/** The entries for the names in `wanted`, and for the names that those entries use in turn. */
export function withAllUsed(names: ModuleName[], wanted: string[]): ModuleName[] {
  const reached = new Set(wanted);
  for (const name of reached)
    for (const one of names) if (one.name === name) for (const used of one.uses) reached.add(used);
  return names.filter(({ name }) => reached.has(name));
}
