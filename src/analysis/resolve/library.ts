// What built-ins and the standard library do with the repository's values.
import type { Role } from '../flow/facts.js';
import { bindArguments, type Call, keywordOf } from './arguments.js';
import { containerOf, listOf, mergeMapping, rowsOf, slotOf } from './elements.js';
import { callBack } from './invoke.js';
import { externalValue } from './library-names.js';
import { BREADTH, type Program, siteIn } from './program.js';
import { elementsOf, iterate, touch } from './specials.js';
import {
  type Cell,
  functionValue,
  NO_CELL,
  OPAQUE,
  objectValue,
  SCALAR_VALUE,
  type Value,
} from './values.js';

type Model = (program: Program, call: Call) => void;

/** A chain of `partial` on itself must end somewhere. */
const MAX_BOUND_ARGUMENTS = 8;

const first = ({ args }: Call): Cell => args[0] ?? NO_CELL;

const calling =
  (method: string): Model =>
  (program, { site, args, result }) => {
    for (const argument of args) touch(program, site, argument, method);
    result.add(SCALAR_VALUE);
  };

const returning =
  (position: number): Model =>
  (_program, { args, result }) =>
    args[position]?.flowTo(result);

const withRoles =
  (...roles: Role[]): Model =>
  (program, call) => {
    roles.forEach((role, position) => {
      const given = call.args[position] ?? keywordOf(call, `f${role.slice(0, 3)}`);
      given?.each((value) => {
        if (value.kind === 'function' || value.kind === 'wrapper')
          call.result.add(program.withRole(value, role));
        else if (value.kind !== 'role' && role === 'static') call.result.add(value);
      });
    });
  };

/** Iterates the first argument, and runs a `key` function on its elements. */
function consume(program: Program, call: Call): Cell {
  const elements = elementsOf(program, call.site, call.args[0]);
  callBack(program, { site: call.site, result: NO_CELL, args: [elements] }, keywordOf(call, 'key'));
  return elements;
}

const collect: Model = (program, call) => call.result.add(listOf(program, consume(program, call)));

const pick: Model = (program, call) => {
  if (call.args.length === 1) consume(program, call).flowTo(call.result);
  else for (const argument of call.args) argument.flowTo(call.result);
};

const exhaust: Model = (program, call) => {
  consume(program, call);
  call.result.add(SCALAR_VALUE);
};

const mapping: Model = (program, call) => {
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

const select: Model = (program, { site, args, result }) => {
  const elements = elementsOf(program, site, args[1]);
  callBack(program, { site, result: NO_CELL, args: [elements] }, args[0]);
  result.add(listOf(program, elements));
};

const zip: Model = (program, { site, args, result }) =>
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

const partial =
  (receivers: number): Model =>
  (program, call) => {
    const given = { ...call, args: call.args.slice(1) };
    first(call).each((value) => {
      if (value.kind !== 'function') {
        call.result.add(value);
        return;
      }
      const bound = value.bound + receivers;
      bindArguments(program, given, functionValue(value.callable, bound));
      if (bound < MAX_BOUND_ARGUMENTS)
        call.result.add(functionValue(value.callable, bound + given.args.length));
    });
  };

const next: Model = (program, { site, args, result }) => {
  const [iterator = NO_CELL, fallback] = args;
  fallback?.flowTo(result);
  touch(program, site, iterator, '__next__', result);
  iterator.each((value) => {
    if (value.kind !== 'container') return;
    if (value.producer) program.link(site, value.producer, 'generator');
    value.items.flowTo(result);
  });
};

const iter: Model = (program, call) => {
  touch(program, call.site, first(call), '__iter__', call.result);
  first(call).each((value) => {
    const container = containerOf(value);
    if (container) call.result.add(container);
  });
};

const MODELS: [names: string, model: Model][] = [
  ['builtins.len', calling('__len__')],
  ['builtins.str builtins.print', calling('__str__')],
  ['builtins.repr builtins.ascii', calling('__repr__')],
  ['builtins.format', calling('__format__')],
  ['builtins.hash', calling('__hash__')],
  ['builtins.bool', calling('__bool__')],
  ['builtins.int', calling('__int__')],
  ['builtins.float', calling('__float__')],
  ['builtins.bytes', calling('__bytes__')],
  ['builtins.abs', calling('__abs__')],
  ['builtins.round', calling('__round__')],
  ['builtins.dir', calling('__dir__')],
  [
    'builtins.isinstance builtins.issubclass builtins.hasattr builtins.callable builtins.id builtins.range builtins.ord builtins.chr',
    (_program, { result }) => result.add(SCALAR_VALUE),
  ],
  [
    'builtins.getattr builtins.setattr builtins.delattr builtins.vars builtins.super builtins.object',
    () => {},
  ],
  ['builtins.set builtins.frozenset', collect],
  [
    'builtins.list builtins.tuple builtins.sorted',
    (program, call) => {
      // CPython asks for the length first, to size the result.
      touch(program, call.site, first(call), '__len__');
      collect(program, call);
    },
  ],
  ['collections.deque itertools.islice itertools.cycle weakref.WeakSet', collect],
  [
    'builtins.reversed',
    (program, call) => {
      touch(program, call.site, first(call), '__reversed__', call.result);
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
        (factory) => factory.kind === 'external' && BY_NAME.get(factory.name)?.(program, made),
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
      args[0]?.each((callee) => callee.kind === 'external' && BY_NAME.get(callee.name)?.(program, made));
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
  [
    'builtins.type',
    (_program, call) => {
      if (call.args.length > 1) return;
      first(call).each(
        (value) => value.kind === 'instance' && call.result.add(objectValue('class', value.info, value.open)),
      );
    },
  ],
  ['builtins.property', withRoles('getter', 'setter', 'deleter')],
  ['functools.cached_property', withRoles('getter')],
  ['builtins.staticmethod', withRoles('static')],
  ['builtins.classmethod', withRoles('class')],
  ['functools.partial', partial(0)],
  ['functools.partialmethod', partial(1)],
  [
    'functools.update_wrapper functools.cache dataclasses.replace weakref.proxy contextlib.closing',
    returning(0),
  ],
  // Both return a decorator that gives back, in effect, the function that it is given.
  ['functools.wraps', (_program, { result }) => result.add(IDENTITY)],
  [
    'functools.lru_cache',
    (_program, call) => {
      call.result.add(IDENTITY);
      first(call).flowTo(call.result);
    },
  ],
  [
    'copy.copy',
    (program, call) => {
      touch(program, call.site, first(call), '__copy__');
      first(call).flowTo(call.result);
    },
  ],
  ['copy.deepcopy', returning(0)],
  [
    'typing.cast',
    (_program, call) => {
      call.args[1]?.flowTo(call.result);
      first(call).each(
        (type) => type.kind === 'class' && call.result.add(objectValue('instance', type.info, true)),
      );
    },
  ],
  ['typing.NewType', returning(1)],
  ['typing.TypeVar', (_program, call) => keywordOf(call, 'bound')?.flowTo(call.result)],
  [
    'dataclasses.field',
    (program, call) => {
      keywordOf(call, 'default')?.flowTo(call.result);
      callBack(
        program,
        { site: call.site, result: call.result, args: [] },
        keywordOf(call, 'default_factory'),
      );
    },
  ],
];

const IDENTITY = externalValue('functools.update_wrapper');
const BY_NAME = new Map(
  MODELS.flatMap(([names, model]) => names.split(' ').map((name) => [name, model] as const)),
);

/** `name` is the last name in the callee, as written. */
export function callLibrary(
  program: Program,
  call: Call,
  callee: Value & { kind: 'external' },
  name: string,
): void {
  const model = BY_NAME.get(callee.name);
  if (model) {
    model(program, call);
    return;
  }
  if (callee === SCALAR_VALUE) {
    if (name === 'join') exhaust(program, call);
    if (name === 'format') calling('__format__')(program, call);
    call.result.add(SCALAR_VALUE);
  } else if (name === '__new__') {
    first(call).each(
      (type) => type.kind === 'class' && call.result.add(objectValue('instance', type.info, type.open)),
    );
  } else call.result.add(OPAQUE);
  // Most functions that are handed to a library are there to be called.
  if (callee === SCALAR_VALUE && name !== 'sub') return;
  for (const argument of [...call.args, ...(call.keywords ?? []).map(([, cell]) => cell)]) {
    const site = siteIn(call.site.caller, BREADTH.incidental);
    argument.each((value) => value.kind === 'function' && program.link(site, value.callable, 'callback'));
  }
}
