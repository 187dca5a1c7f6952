// Turns branches, loops, `try`, `with` and `match` into facts.
import { ABSENT, child, childOfType, dottedName, type SyntaxNode } from '../../python/syntax.js';
import { assume, evaluateCondition } from './conditions.js';
import type { RunBlock } from './definitions.js';
import { evaluate } from './expressions.js';
import { NOTHING, type Slot } from './facts.js';
import { assign, iterate, load, namesIn, runSpecial, special } from './operations.js';
import type { BranchEffects, Scope } from './scope.js';

const blockOf = (node: SyntaxNode): SyntaxNode[] => childOfType(node, 'block').children;
const unchanged = (): BranchEffects => ({ changes: new Map(), exits: false });

export function runIf(node: SyntaxNode, scope: Scope, runBlock: RunBlock): void {
  const outcomes: BranchEffects[] = [];
  const otherwise = scope.branch(() => {
    for (const clause of [node, ...node.children.slice(2)]) {
      if (clause.type === 'else_clause') {
        runBlock(blockOf(clause), scope);
        return;
      }
      const { whenTrue, whenFalse } = evaluateCondition(child(clause, 0), scope, evaluate);
      const outcome = scope.branch(() => {
        assume(scope, whenTrue);
        runBlock(blockOf(clause), scope);
      });
      outcomes.push({
        exits: outcome.exits,
        changes: new Map([...scope.changesInBranch(), ...outcome.changes]),
      });
      assume(scope, whenFalse);
    }
  });
  scope.join([...outcomes, otherwise]);
}

function addAssignedNames(node: SyntaxNode, names: Set<string>): Set<string> {
  if (/^(?:assignment|augmented_assignment|for_statement)$/.test(node.type)) {
    for (const name of namesIn(child(node, 0))) names.add(name);
  }
  for (const part of node.children) {
    if (/(?:block|_statement|_clause|assignment)$/.test(part.type)) addAssignedNames(part, names);
  }
  return names;
}

/**
 * At `break`, `continue` and the end of a loop's body, values pass to the next iteration or to the code after the loop.
 */
export function carryOver(scope: Scope): void {
  for (const [name, slot] of scope.loops.at(-1) ?? []) scope.copy(slot, scope.current.get(name) ?? NOTHING);
}

export function runLoop(node: SyntaxNode, scope: Scope, runBlock: RunBlock): void {
  const isFor = node.type === 'for_statement';
  const element = isFor ? iterate(scope, evaluate(child(node, 1), scope)) : NOTHING;
  const names = [...addAssignedNames(node, new Set())].filter((name) => !scope.declared.has(name));
  const carried = new Map(names.map((name) => [name, scope.file.slot()]));
  scope.loops.push(carried);
  carryOver(scope);
  for (const [name, slot] of carried) scope.bind(name, slot);
  const findings = isFor ? [] : evaluateCondition(child(node, 0), scope, evaluate).whenTrue;
  const { changes } = scope.branch(() => {
    if (isFor) assign(child(node, 0), element, scope, evaluate);
    assume(scope, findings);
    runBlock(blockOf(node), scope);
    if (!scope.exits) carryOver(scope);
  });
  scope.loops.pop();
  for (const name of names) changes.delete(name);
  scope.join([{ changes, exits: false }, unchanged()]);
  const otherwise = blockOf(childOfType(node, 'else_clause'));
  if (otherwise.length) scope.join([scope.branch(() => runBlock(otherwise, scope)), unchanged()]);
}

function bindException(clause: SyntaxNode, scope: Scope): void {
  for (const caught of clause.children.slice(0, -1)) {
    const type = evaluate(caught.type === 'as_pattern' ? child(caught, 0) : caught, scope);
    if (caught.type !== 'as_pattern') continue;
    assign(child(caught, 1), scope.emit({ op: 'instanceOf', to: scope.file.slot(), type }), scope, evaluate);
  }
}

export function runTry(node: SyntaxNode, scope: Scope, runBlock: RunBlock): void {
  const body = scope.branch(() => {
    runBlock(blockOf(node), scope);
    runBlock(blockOf(childOfType(node, 'else_clause')), scope);
  });
  const partlyRun = [{ changes: body.changes, exits: false }, unchanged()];
  const handlers = node.children
    .filter(({ type }) => type === 'except_clause')
    .map((clause) =>
      scope.branch(() => {
        scope.join(partlyRun);
        bindException(clause, scope);
        runBlock(blockOf(clause), scope);
      }),
    );
  scope.join([body, ...handlers]);
  runBlock(blockOf(childOfType(node, 'finally_clause')), scope);
}

export function runWith(node: SyntaxNode, scope: Scope, runBlock: RunBlock): void {
  const prefix = scope.file.module.text.startsWith('async', node.start) ? '__a' : '__';
  const items = child(node, 0).children.map((item) => child(item, 0));
  // The grammar may read `with (a as b, c):` as one tuple.
  for (const item of items.flatMap((item) => (item.type === 'tuple' ? item.children : [item]))) {
    const isNamed = item.type === 'as_pattern';
    const manager = evaluate(isNamed ? child(item, 0) : item, scope);
    const entered = special(scope, manager, `${prefix}enter__`);
    runSpecial(scope, manager, `${prefix}exit__`);
    if (isNamed) assign(child(item, 1), entered, scope, evaluate);
  }
  // A context manager may suppress an exception, so the code after `with` can run even if the block always raises.
  const { exits } = scope;
  runBlock(blockOf(node), scope);
  scope.exits = exits;
}

/** Binds the names that a pattern captures, and returns the subject as the pattern narrows it. */
function matchPattern(pattern: SyntaxNode, subject: Slot, scope: Scope): Slot {
  const [first = ABSENT, ...rest] = pattern.children;
  switch (pattern.type) {
    case 'dotted_name':
      if (rest.length === 0) scope.bind(first.text, subject);
      return subject;
    case 'as_pattern': {
      const narrowed = matchPattern(first, subject, scope);
      scope.bind(child(pattern, 1).text, narrowed);
      return narrowed;
    }
    case 'class_pattern': {
      const [name = '', ...attributes] = dottedName(first).split('.');
      const type = attributes.reduce((from, attribute) => load(scope, from, attribute), scope.read(name));
      const narrowed = scope.emit({ op: 'narrow', to: scope.file.slot(), from: subject, type, holds: true });
      for (const part of rest)
        matchPattern(part, child(part, 0).type === 'keyword_pattern' ? narrowed : NOTHING, scope);
      return narrowed;
    }
    case 'keyword_pattern':
      return matchPattern(child(pattern, 1), load(scope, subject, first.text), scope);
    case 'case_pattern':
    case 'union_pattern':
      return scope.union(pattern.children.map((part) => matchPattern(part, subject, scope))) || subject;
    default:
      for (const part of pattern.children) matchPattern(part, iterate(scope, subject), scope);
      return subject;
  }
}

export function runMatch(node: SyntaxNode, scope: Scope, runBlock: RunBlock): void {
  const subjects = node.children.slice(0, -1);
  const subject = scope.union(subjects.map((part) => evaluate(part, scope)));
  const name =
    subjects.length === 1 && child(node, 0).type === 'identifier' ? child(node, 0).text : undefined;
  const outcomes = blockOf(node).map((clause) =>
    scope.branch(() => {
      for (const part of clause.children.slice(0, -1)) {
        if (part.type === 'if_clause')
          assume(scope, evaluateCondition(child(part, 0), scope, evaluate).whenTrue);
        else {
          const narrowed = matchPattern(part, subject, scope);
          if (name && scope.current.get(name) === subject) scope.assume(name, narrowed);
        }
      }
      runBlock(blockOf(clause), scope);
    }),
  );
  scope.join([...outcomes, unchanged()]);
}
