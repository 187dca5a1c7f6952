// Turns statements, and whole modules, into facts.
import type { Definition } from '../../python/definitions.js';
import type { Grammar } from '../../python/grammar.js';
import type { ParsedModule } from '../../python/parse.js';
import { ABSENT, child, dottedName, type SyntaxNode } from '../../python/syntax.js';
import { annotated, typed } from './annotations.js';
import { assume, evaluateCondition } from './conditions.js';
import { carryOver, runIf, runLoop, runMatch, runTry, runWith } from './control.js';
import { runDefinition } from './definitions.js';
import { exportsOf } from './exports.js';
import { evaluate } from './expressions.js';
import { type FlowFacts, NOTHING, type Slot } from './facts.js';
import { FileFacts } from './file-facts.js';
import { runImport, runImportFrom } from './imports.js';
import { assign, BINARY_METHODS, impliedCall, recordReturn, runSpecial, special } from './operations.js';
import { Scope } from './scope.js';

function runAnnotated(node: SyntaxNode, scope: Scope): void {
  const [target = ABSENT, annotation = ABSENT, written] = node.children;
  const type = dottedName(annotation).endsWith('TypeAlias') ? NOTHING : annotated(annotation, scope);
  if (scope.kind === 'class' && target.type === 'identifier') {
    scope.enclosingClass?.declared.push([scope.mangled(target.text), type]);
    if (written) scope.bind(target.text, evaluate(written, scope));
  } else if (written || target.type === 'attribute' || scope.kind === 'module') {
    assign(target, typed(scope, evaluate(written ?? ABSENT, scope), type), scope, evaluate);
  }
}

function runAssignment(node: SyntaxNode, scope: Scope): Slot {
  const [target = ABSENT, right = ABSENT] = node.children;
  if (/^[\s)\\]*:/.test(scope.file.module.text.slice(target.end, right.start))) {
    runAnnotated(node, scope);
    return NOTHING;
  }
  const value = right.type === 'assignment' ? runAssignment(right, scope) : evaluate(right, scope);
  assign(target, value, scope, evaluate);
  if (target.type === 'identifier') scope.written.set(target.text, right);
  return value;
}

function runAugmented(node: SyntaxNode, scope: Scope): void {
  const target = child(node, 0);
  const before = evaluate(target, scope);
  const method = `__i${BINARY_METHODS[node.text.slice(0, -1)]}__`;
  assign(target, special(scope, before, method, evaluate(child(node, 1), scope)), scope, evaluate);
}

function runDelete(target: SyntaxNode, scope: Scope): void {
  if (target.type === 'tuple' || target.type === 'list')
    for (const part of target.children) runDelete(part, scope);
  else if (target.type === 'attribute') {
    scope.body.push({
      op: 'delete',
      from: evaluate(child(target, 0), scope),
      name: scope.mangled(child(target, 1).text),
    });
  } else if (target.type === 'subscript') {
    const [from = NOTHING, index] = target.children.map((part) => evaluate(part, scope));
    runSpecial(scope, from, '__delitem__', index);
  }
}

function runRaise(node: SyntaxNode, scope: Scope): void {
  const [raised = NOTHING] = node.children.map((part) => evaluate(part, scope));
  // `raise C` makes an instance, as `raise C()` does.
  if (raised !== NOTHING && child(node, 0).type !== 'call') impliedCall(scope, node, raised);
  scope.exits = true;
}

function run(node: SyntaxNode, scope: Scope): unknown {
  switch (node.type) {
    case 'expression_statement':
      return run(child(node, 0), scope);
    case 'assignment':
      return runAssignment(node, scope);
    case 'augmented_assignment':
      return runAugmented(node, scope);
    case 'return_statement':
      if (scope.callable) recordReturn(scope, scope.callable, evaluate(child(node, 0), scope));
      scope.exits = true;
      return;
    case 'if_statement':
      return runIf(node, scope, runBlock);
    case 'function_definition':
    case 'class_definition':
    case 'decorated_definition':
      return runDefinition(node, scope, runBlock);
    case 'for_statement':
    case 'while_statement':
      return runLoop(node, scope, runBlock);
    case 'break_statement':
    case 'continue_statement':
      carryOver(scope);
      scope.exits = true;
      return;
    case 'raise_statement':
      return runRaise(node, scope);
    case 'try_statement':
      return runTry(node, scope, runBlock);
    case 'with_statement':
      return runWith(node, scope, runBlock);
    case 'match_statement':
      return runMatch(node, scope, runBlock);
    case 'import_statement':
      return runImport(node, scope);
    case 'import_from_statement':
      return runImportFrom(node, scope);
    case 'assert_statement':
      evaluate(child(node, 1), scope);
      return assume(scope, evaluateCondition(child(node, 0), scope, evaluate).whenTrue);
    case 'delete_statement':
      return runDelete(child(node, 0), scope);
    case 'global_statement':
    case 'nonlocal_statement':
      for (const { text } of node.children)
        scope.declared.set(text, node.type === 'global_statement' ? 'global' : 'nonlocal');
      return;
    case 'type_alias_statement':
      return assign(child(node, 0), evaluate(child(node, 1), scope), scope, evaluate);
    case 'future_import_statement':
      return;
    case 'ERROR':
    case 'block':
      return runBlock(node.children, scope);
    default:
      return evaluate(node, scope);
  }
}

function runBlock(statements: readonly SyntaxNode[], scope: Scope): void {
  for (const statement of statements) run(statement, scope);
}

export function gatherFacts(
  module: ParsedModule,
  definitions: readonly Definition[],
  grammar: Grammar,
): FlowFacts {
  const file = new FileFacts(module, grammar, definitions);
  const { facts, globals } = file;
  const scope = new Scope('module', file, undefined, facts.bodies[0] ?? []);
  runBlock(module.root.children, scope);
  for (const [name, slot] of scope.current) {
    // Most names are bound once, by a statement that has its own slot. Such a name needs no second slot.
    const isOwn = file.origins[slot]?.op === 'import' || file.isLiteral(slot);
    if (isOwn && !globals.has(name) && !scope.written.has(name)) globals.set(name, slot);
    else scope.copy(file.slotIn(globals, name), slot);
  }
  for (const runBody of file.pending) runBody();
  for (const entry of globals) {
    const isDefined = scope.current.has(entry[0]) || file.assignedGlobals.has(entry[0]);
    (isDefined ? facts.defined : facts.free).push(entry);
  }
  facts.exported = exportsOf(module);
  return facts;
}
