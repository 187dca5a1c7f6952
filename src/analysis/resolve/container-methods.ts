// The methods of lists, sets, dicts, deques and queues.
import { type Call, forEffect, keywordOf } from './arguments.js';
import { listOf, mergeMapping, rowsOf, slotOf, takeElement } from './elements.js';
import { callBack } from './invoke.js';
import type { Program } from './program.js';
import { iterate } from './specials.js';
import type { Container } from './values.js';

/** `key` is the first argument, when that is a constant. */
type ContainerMethod = (program: Program, call: Call, container: Container, key: string | undefined) => void;

const put: ContainerMethod = (_program, { args }, { loose }) => args.at(-1)?.flowTo(loose);

const extend: ContainerMethod = (program, call, container) => {
  for (const argument of call.args) {
    if (container.type === 'dict') mergeMapping(program, container, argument);
    else iterate(program, call.site, argument, container.loose);
  }
  for (const [name, cell] of call.keywords ?? []) cell.flowTo(slotOf(program, container, name));
};

const take: ContainerMethod = (program, { args, result }, container, key) => {
  takeElement(program, container, result, key);
  args[1]?.flowTo(result);
};

const assign: ContainerMethod = (program, { args }, container, key) => {
  args[0]?.flowTo(container.keys);
  args[1]?.flowTo(slotOf(program, container, key));
};

const same: ContainerMethod = (_program, { result }, container) => result.add(container);

const resume: ContainerMethod = (program, { site, result }, { producer, items }) => {
  if (producer) program.link(site, producer, 'generator');
  items.flowTo(result);
};

const pairsOf = (program: Program, container: Container): Container =>
  program.derive(container, 'items', () => rowsOf(program, [container.keys, container.items]));

export const CONTAINER_METHODS = new Map<string, ContainerMethod>(
  Object.entries<ContainerMethod>({
    append: put,
    appendleft: put,
    add: put,
    insert: put,
    extend,
    extendleft: extend,
    update: extend,
    get: take,
    pop: take,
    popleft: take,
    __getitem__: take,
    __setitem__: assign,
    setdefault: (...parts) => {
      assign(...parts);
      take(...parts);
    },
    copy: same,
    union: same,
    difference: same,
    intersection: same,
    __iter__: same,
    send: resume,
    __next__: resume,
    keys: (program, { result }, container) =>
      result.add(program.derive(container, 'keys', () => listOf(program, container.keys))),
    values: (program, { result }, container) =>
      result.add(program.derive(container, 'values', () => listOf(program, container.items))),
    items: (program, { result }, container) => result.add(pairsOf(program, container)),
    popitem: (program, { result }, container) => pairsOf(program, container).items.flowTo(result),
    sort: (program, call, { items }) =>
      callBack(program, forEffect(call.site, [items]), keywordOf(call, 'key')),
  }),
);
