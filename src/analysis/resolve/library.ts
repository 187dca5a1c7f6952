// What built-ins and the standard library do with the repository's values.
import type { Role } from '../flow/facts.js';
import { bindArguments, type Call, keywordOf } from './arguments.js';
import { callBack } from './invoke.js';
import { exhaust, ITERATION_MODELS } from './library-iteration.js';
import { first, type LibraryModel, modelsByName, SPECIAL_METHODS } from './library-model.js';
import { externalValue } from './library-names.js';
import { BREADTH, type Program, siteIn } from './program.js';
import { callOnEach } from './specials.js';
import { functionValue, OPAQUE, objectValue, SCALAR_VALUE, type Value } from './values.js';

/** Without a limit, `f = partial(f, x)` would create new values forever. */
const MAX_BOUND_ARGUMENTS = 8;

const calling =
  (method: string): LibraryModel =>
  (program, { site, args, result }) => {
    for (const argument of args) callOnEach(program, site, argument, method);
    result.add(SCALAR_VALUE);
  };

const returning =
  (position: number): LibraryModel =>
  (_program, { args, result }) =>
    args[position]?.flowTo(result);

const withRoles =
  (...roles: Role[]): LibraryModel =>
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

const partial =
  (receivers: number): LibraryModel =>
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

const IDENTITY = externalValue('functools.update_wrapper');

const MODELS = modelsByName([
  ...[...SPECIAL_METHODS].map(([name, method]): [string, LibraryModel] => [name, calling(method)]),
  [
    'builtins.isinstance builtins.issubclass builtins.hasattr builtins.callable builtins.id builtins.range builtins.ord builtins.chr',
    (_program, { result }) => result.add(SCALAR_VALUE),
  ],
  [
    'builtins.getattr builtins.setattr builtins.delattr builtins.vars builtins.super builtins.object',
    () => {},
  ],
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
  // `wraps` and `lru_cache` return a decorator. We treat it as returning the function that it is given.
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
      callOnEach(program, call.site, first(call), '__copy__');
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
]);

/** `name` is the last name in the callee, as written. */
export function callLibrary(
  program: Program,
  call: Call,
  callee: Value & { kind: 'external' },
  name: string,
): void {
  const model = MODELS.get(callee.name) ?? ITERATION_MODELS.get(callee.name);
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
  // A function that is passed to a library is usually called by that library.
  if (callee === SCALAR_VALUE && name !== 'sub') return;
  for (const argument of [...call.args, ...(call.keywords ?? []).map(([, cell]) => cell)]) {
    const site = siteIn(call.site.caller, BREADTH.incidental);
    argument.each((value) => value.kind === 'function' && program.link(site, value.callable, 'callback'));
  }
}
