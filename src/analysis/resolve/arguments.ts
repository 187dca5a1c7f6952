// Handles a call of one known function at one call site.
// It adds the edge, and passes in the arguments and returns the result.
import { containerOf, slotOf, takeElement } from './elements.js';
import type { CallSite, Program } from './program.js';
import {
  ANY,
  type Callable,
  type Cell,
  type FunctionValue,
  NO_CELL,
  objectValue,
  type Resolution,
} from './values.js';

export interface Call {
  site: CallSite;
  result: Cell;
  args: readonly Cell[];
  keywords?: readonly (readonly [name: string, cell: Cell])[];
  spread?: Cell;
  spreadKeywords?: Cell;
  receiver?: Cell;
}

/** The same call with another receiver. The fields are listed because spreading objects of many shapes is slow. */
export function callOf(
  { site, args, keywords, spread, spreadKeywords }: Call,
  receiver: Cell | undefined,
  result: Cell,
): Call {
  return { site, result, args, keywords, spread, spreadKeywords, receiver };
}

/** A call whose result is not used. */
export const forEffect = (site: CallSite, args: Cell[] = []): Call => ({ site, result: NO_CELL, args });

export function keywordOf({ keywords }: Call, name: string): Cell | undefined {
  return keywords?.find(([keyword]) => keyword === name)?.[1];
}

/** `self` and `cls` already represent their class and its subclasses, so calls add no values to them. */
function takesReceiver({ facts }: Callable): boolean {
  return facts.method !== undefined && facts.method.receives !== 'nothing';
}

function bindSpread(program: Program, spread: Cell, callable: Callable, from: number): void {
  const { parameters, positionalCount, extraArgs, facts } = callable;
  const first = Math.max(from, takesReceiver(callable) ? 1 : 0);
  // Passing `*args` straight on to another `*args` keeps the positions.
  if (extraArgs && from === positionalCount) spread.flowTo(parameters[positionalCount] ?? NO_CELL);
  if (first >= positionalCount && (!extraArgs || from === positionalCount)) return;
  spread.each((value) => {
    if (value.kind !== 'container') return;
    for (let index = first; index < positionalCount; index++) {
      takeElement(program, value, parameters[index] ?? NO_CELL, String(index - from));
    }
    if (extraArgs && from !== positionalCount && facts.row >= 0) value.items.flowTo(extraArgs.loose);
  });
}

function bindSpreadKeywords(program: Program, spread: Cell, callable: Callable, from: number): void {
  const { parameters, facts, extraKeywords } = callable;
  if (extraKeywords) spread.flowTo(parameters.at(-1) ?? NO_CELL);
  if (parameters.length <= from + Number(extraKeywords !== undefined)) return;
  spread.each((value) => {
    const mapping = containerOf(value);
    if (mapping?.type !== 'dict') return;
    facts.parameters.forEach(([name, kind], index) => {
      const isOpen = kind === 'keyword' || (kind === 'positional' && index >= from);
      if (isOpen) slotOf(program, mapping, name).flowTo(parameters[index] ?? NO_CELL);
    });
  });
}

/** `namedOnly` leaves `*args` and `**kwargs` empty. */
export function bindArguments(
  program: Program,
  call: Call,
  { callable, bound }: FunctionValue,
  namedOnly = false,
): void {
  const { parameters, positionalCount, facts } = callable;
  const extraArgs = namedOnly ? undefined : callable.extraArgs;
  const extraKeywords = namedOnly ? undefined : callable.extraKeywords;
  const hasReceiver = takesReceiver(callable);
  if (bound === 1 && !hasReceiver && positionalCount > 0) call.receiver?.flowTo(parameters[0] ?? NO_CELL);
  call.args.forEach((argument, position) => {
    const index = position + bound;
    if (argument === NO_CELL || (index === 0 && hasReceiver)) return;
    if (index < positionalCount) argument.flowTo(parameters[index] ?? NO_CELL);
    else if (extraArgs) argument.flowTo(slotOf(program, extraArgs, String(index - positionalCount)));
  });
  for (const [name, argument] of call.keywords ?? []) {
    const index = facts.parameters.findIndex(
      ([own, kind]) => own === name && kind !== 'args' && kind !== 'kwargs',
    );
    if (index >= 0) argument.flowTo(parameters[index] ?? NO_CELL);
    else if (extraKeywords) argument.flowTo(slotOf(program, extraKeywords, name));
  }
  if (namedOnly) return;
  const given = bound + call.args.length;
  if (call.spread) bindSpread(program, call.spread, callable, given);
  if (call.spreadKeywords) bindSpreadKeywords(program, call.spreadKeywords, callable, given);
}

function returnArgument(call: Call, { callable, bound }: FunctionValue, index: number): void {
  const { result, receiver } = call;
  const parameter = callable.parameters[index] ?? NO_CELL;
  const { owner, returnType } = callable;
  if (index === 0 && bound === 1 && receiver && owner && callable.facts.method?.receives === 'instance') {
    receiver.each((value) => {
      if (value.kind !== 'instance' && value.kind !== 'super') return;
      const info = value.info.mro.includes(owner) ? value.info : owner;
      if (info === value.info || value.open) result.add(objectValue('instance', info, value.open));
    });
    return;
  }
  if (returnType.values.length > 0 && !returnType.has(ANY)) return;
  const argument = call.args[index - bound] ?? keywordOf(call, callable.facts.parameters[index]?.[0] ?? '');
  (argument ?? (index < bound || call.spread || call.spreadKeywords ? parameter : NO_CELL)).flowTo(result);
}

/** Python would raise a TypeError, so this cannot be the function that is meant. */
function cannotAccept({ args, keywords }: Call, { callable, bound }: FunctionValue): boolean {
  if (!callable.extraArgs && bound + args.length > callable.positionalCount) return true;
  const { parameters } = callable.facts;
  return (
    !callable.extraKeywords &&
    (keywords?.some(([name]) => !parameters.some(([own]) => own === name)) ?? false)
  );
}

/**
 * These kinds of call name their target directly.
 * We keep the edge even if the arguments do not fit, because a decorator may have changed the signature.
 */
const CERTAIN = new Set<Resolution>(['name', 'method', 'super', 'constructor', 'property', 'decorator']);

export function enter(program: Program, call: Call, target: FunctionValue, how: Resolution): void {
  const { callable } = target;
  if ((program.guessing || !CERTAIN.has(how)) && !callable.facts.decorated && cannotAccept(call, target))
    return;
  program.link(call.site, callable, how);
  // If `f` was passed in as a value, `f(*args)` would also pass it the arguments meant for every other possible `f`.
  bindArguments(program, call, target, how === 'value' && (call.spread ?? call.spreadKeywords) !== undefined);
  if (call.result === NO_CELL) return;
  callable.returns.flowTo(call.result);
  for (const index of callable.facts.returnsParameters) returnArgument(call, target, index);
}

/**
 * One decorator's wrapper is shared by all the functions that it wraps.
 * We ignore the wrapper's `*args`, `**kwargs` and result, because they would mix the values of those functions.
 */
export function enterWrapper(program: Program, call: Call, wrapper: FunctionValue): void {
  program.link(call.site, wrapper.callable, 'decorator');
  bindArguments(program, call, wrapper, true);
}
