// The names outside the repository that resolution knows, all from Python's standard library.
import { BUILTINS } from '../../python/builtins.js';
import { LIBRARY, type Value } from './values.js';

const words = (text: string): string[] => text.trim().split(/\s+/);

const BUILTIN_EXCEPTION =
  /^(?:\w*(?:Error|Exception|Warning|ExceptionGroup)|Stop\w*Iteration|\w+Exit|KeyboardInterrupt)$/;
const MODULE_ATTRIBUTE = /^__\w+__$/;

const MODULES: Record<string, string> = {
  abc: 'ABC',
  collections: 'ChainMap Counter OrderedDict UserDict defaultdict deque',
  contextlib: 'closing',
  copy: 'copy deepcopy',
  dataclasses: 'field replace',
  functools: 'cache cached_property lru_cache partial partialmethod reduce update_wrapper wraps',
  itertools: 'chain chain.from_iterable cycle dropwhile filterfalse islice takewhile zip_longest',
  typing: 'Generic NamedTuple NewType Optional Protocol TypeVar Union cast',
  weakref: 'WeakKeyDictionary WeakSet WeakValueDictionary proxy',
};
const ALIASES: Record<string, string> = { typing_extensions: 'typing' };

const KNOWN = new Map<string, Value>(
  Object.entries({ ...MODULES, builtins: [...BUILTINS].join(' ') })
    .flatMap(([module, names]) => [module, ...words(names).map((name) => `${module}.${name}`)])
    .map((name) => [name, { kind: 'external', name }]),
);

export function externalValue(dotted: string): Value {
  return KNOWN.get(Object.hasOwn(ALIASES, dotted) ? (ALIASES[dotted] ?? dotted) : dotted) ?? LIBRARY;
}

export function builtinValue(name: string): Value | undefined {
  if (BUILTINS.has(name)) return externalValue(`builtins.${name}`);
  return BUILTIN_EXCEPTION.test(name) || MODULE_ATTRIBUTE.test(name) ? LIBRARY : undefined;
}
