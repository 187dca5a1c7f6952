// The built-ins and standard functions that iterate, or that make containers.
import { type Call, forEffect, keywordOf } from './arguments.js';
import { containerOf, listOf, mergeMapping, rowsOf, slotOf } from './elements.js';
import { callBack } from './invoke.js';
import { first, type LibraryModel, modelsByName, SPECIAL_METHODS } from './library-model.js';
import type { Program } from './program.js';
import { callOnEach, elementsOf, iterate } from './specials.js';
import { type Cell, NO_CELL, SCALAR_VALUE } from './values.js';

/** Iterates the first argument, and runs a `key` function on its elements. */
function consume(program: Program, call: Call): Cell {
  const elements = elementsOf(program, call.site, call.args[0]);
  callBack(program, forEffect(call.site, [elements]), keywordOf(call, 'key'));
  return elements;
}

const collect: LibraryModel = (program, call) => call.result.add(listOf(program, consume(program, call)));

const pick: LibraryModel = (program, call) => {
  if (call.args.length === 1) consume(program, call).flowTo(call.result);
  else for (const argument of call.args) argument.flowTo(call.result);
};

export const exhaust: LibraryModel = (program, call) => {
  consume(program, call);
  call.result.add(SCALAR_VALUE);
};

const mapping: LibraryModel = (program, call) => {
  const dict = program.container('dict');
  for (const argument of [...call.args, call.spreadKeywords ?? NO_CELL]) {
    mergeMapping(program, dict, argument);
    argument.each((value) => {
      if (value.kind === 'container' && value.producer) program.link(call.site, value.producer, 'generator');
    });
  }
  for (const [name, cell] of call.keywords ?? []) cell.flowTo(slotOf(program, dict, name));
  call.result.add(dict);
};

const select: LibraryModel = (program, { site, args, result }) => {
  const elements = elementsOf(program, site, args[1]);
  callBack(program, forEffect(site, [elements]), args[0]);
  result.add(listOf(program, elements));
};

const zip: LibraryModel = (program, { site, args, result }) =>
  result.add(
    rowsOf(
      program,
      args.map((argument) => elementsOf(program, site, argument)),
    ),
  );

function chain(program: Program, { site, result }: Call, iterables: readonly Cell[]): void {
  const list = program.container('list');
  for (const iterable of iterables) iterate(program, site, iterable, list.items);
  result.add(list);
}

const next: LibraryModel = (program, { site, args, result }) => {
  const [iterator = NO_CELL, fallback] = args;
  fallback?.flowTo(result);
  callOnEach(program, site, iterator, '__next__', result);
  iterator.each((value) => {
    if (value.kind !== 'container') return;
    if (value.producer) program.link(site, value.producer, 'generator');
    value.items.flowTo(result);
  });
};

const iter: LibraryModel = (program, call) => {
  callOnEach(program, call.site, first(call), '__iter__', call.result);
  first(call).each((value) => {
    const container = containerOf(value);
    if (container) call.result.add(container);
  });
};

export const ITERATION_MODELS: Map<string, LibraryModel> = modelsByName([
  ['builtins.set builtins.frozenset', collect],
  [
    'builtins.list builtins.tuple builtins.sorted',
    (program, call) => {
      // CPython asks for the length first, to size the result.
      callOnEach(program, call.site, first(call), '__len__');
      collect(program, call);
    },
  ],
  ['collections.deque itertools.islice itertools.cycle weakref.WeakSet', collect],
  [
    'builtins.reversed',
    (program, call) => {
      callOnEach(program, call.site, first(call), '__reversed__', call.result);
      collect(program, call);
    },
  ],
  ['builtins.min builtins.max', pick],
  ['builtins.any builtins.all builtins.sum', exhaust],
  ['builtins.dict collections.OrderedDict collections.ChainMap collections.Counter', mapping],
  ['weakref.WeakKeyDictionary weakref.WeakValueDictionary', mapping],
  [
    'collections.defaultdict',
    (program, call) => {
      const dict = program.container('dict');
      const made = { site: call.site, result: dict.loose, args: [] };
      callBack(program, made, call.args[0]);
      first(call).each(
        (factory) => factory.kind === 'external' && ITERATION_MODELS.get(factory.name)?.(program, made),
      );
      call.result.add(dict);
    },
  ],
  ['builtins.filter itertools.filterfalse itertools.takewhile itertools.dropwhile', select],
  [
    'builtins.map',
    (program, { site, args, result }) => {
      const list = program.container('list');
      const columns = args.slice(1).map((argument) => elementsOf(program, site, argument));
      const made = { site, result: list.items, args: columns };
      callBack(program, made, args[0]);
      args[0]?.each((callee) => {
        const method = callee.kind === 'external' ? SPECIAL_METHODS.get(callee.name) : undefined;
        if (method) callOnEach(program, site, columns[0] ?? NO_CELL, method);
      });
      result.add(list);
    },
  ],
  [
    'functools.reduce',
    (program, { site, args, result }) =>
      callBack(program, { site, result, args: [result, elementsOf(program, site, args[1])] }, args[0]),
  ],
  ['builtins.zip itertools.zip_longest', zip],
  ['builtins.enumerate', (program, call) => zip(program, { ...call, args: [NO_CELL, first(call)] })],
  [
    'itertools.chain',
    (program, call) => chain(program, call, [...call.args, elementsOf(program, call.site, call.spread)]),
  ],
  ['itertools.chain.from_iterable', (program, call) => chain(program, call, [consume(program, call)])],
  ['builtins.iter', iter],
  ['builtins.next', next],
]);
