// Decides what a circle stands for, and which circles are drawn together in a disc.
import { groupBy, sum } from '../../core/collections.js';
import { compareText } from '../../core/hash.js';
import type { CallGraph, GraphFunction } from '../../study/call-graph/graph.js';

/** More circles than this are too small to see. */
export const MAX_NODES = 1000;
/** A few huge modules would make a picture of a few circles, so their largest functions are drawn instead. */
const MIN_MODULES = 8;
/** In characters. */
const LONG_NAME = 18;

export type Unit = 'function' | 'module' | 'folder';

export interface GraphNode {
  /** A function's id, or the path of a module or a folder. */
  id: string;
  name: string;
  path: string;
  /** The short name that the figure shows. */
  label: string;
  /** The position of its group. */
  group: number;
  functions: number;
  size: number;
  value: number | null;
  attempts: number;
  isMarked: boolean;
}

export interface Group {
  /** The module or the folder. It is null for a class. */
  path: string | null;
  label: string;
}

/** `from` and `to` are positions in the list of nodes. `calls` counts the pairs of functions that it stands for. */
export interface Link {
  from: number;
  to: number;
  calls: number;
}

export interface Network {
  unit: Unit;
  groups: Group[];
  nodes: GraphNode[];
  links: Link[];
}

const folderOf = (path: string): string => path.split('/').slice(0, -1).join('/');
const firstParts = (path: string, depth: number): string => path.split('/').slice(0, depth).join('/');
const lastPart = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
const moduleName = (path: string): string => path.replace(/\.py$/, '').replaceAll('/', '.');

/** The finest unit of which there are few enough, with the functions of each node. */
function unitsOf(
  functions: GraphFunction[],
  isMarked: (one: GraphFunction) => boolean,
): [Unit, Map<string, GraphFunction[]>] {
  const modules = groupBy(functions, ({ path }) => path);
  if (functions.length > MAX_NODES && modules.size >= MIN_MODULES) {
    if (modules.size <= MAX_NODES) return ['module', modules];
    for (
      let depth = Math.max(...[...modules.keys()].map((path) => path.split('/').length));
      depth > 0;
      depth--
    ) {
      const folders = groupBy(functions, ({ path }) => firstParts(folderOf(path), depth) || '.');
      if (folders.size >= MIN_MODULES && folders.size <= MAX_NODES) return ['folder', folders];
    }
  }
  const largest = functions.toSorted((a, b) => Number(isMarked(b)) - Number(isMarked(a)) || b.size - a.size);
  const kept = new Set(largest.slice(0, MAX_NODES));
  return ['function', new Map(functions.filter((one) => kept.has(one)).map((one) => [one.id, [one]]))];
}

/**
 * Gives each path a start of it as its group. It divides the largest group first, for as long as there is room for
 * more groups. A part with fewer than `least` paths stays with its parent.
 */
function divide(paths: string[], least: number, maxGroups: number): string[] {
  const groups = paths.map(() => '');
  const divided = new Set<string>();
  for (;;) {
    const members = [...groupBy(paths.keys(), (at) => groups[at] as string)];
    const [next] = members.filter(([group]) => !divided.has(group)).sort((a, b) => b[1].length - a[1].length);
    if (!next) return groups;
    const [group, own] = next;
    divided.add(group);
    const depth = group === '' ? 1 : group.split('/').length + 1;
    const parts = [...groupBy(own, (at) => firstParts(paths[at] as string, depth))]
      .filter(([part, inside]) => part !== group && inside.length >= Math.min(least, own.length))
      .sort((a, b) => b[1].length - a[1].length);
    for (const [part, inside] of parts.slice(0, maxGroups - members.length))
      for (const at of inside) groups[at] = part;
  }
}

/** The end of each path, without the folders that all share. It is short, but long enough to differ from the others. */
function shortNames(paths: string[]): string[] {
  const all = paths.map((path) => moduleName(path.replace(/\/__init__\.py$/, '')).split('.'));
  const longest = all.reduce((most, next) => (next.length > most.length ? next : most));
  const firstOwn = longest.findIndex((part, at) => all.some((other) => (other[at] ?? part) !== part));
  return all.map((own, at) => {
    const endOf = (parts: string[], length: number): string => parts.slice(-length).join('.');
    const isUnique = (length: number): boolean =>
      all.every((other, where) => where === at || endOf(other, length) !== endOf(own, length));
    let length = Math.max(1, firstOwn < 0 ? 1 : own.length - firstOwn);
    while (length > 1 && endOf(own, length).length > LONG_NAME && isUnique(length - 1)) length--;
    return endOf(own, length);
  });
}

/** The group of each node, as a position in the list of groups. The functions of a single module are grouped by class. */
function groupsOf(
  unit: Unit,
  nodes: Pick<GraphNode, 'name' | 'path'>[],
  repo: string,
  maxGroups: number,
): { groups: Group[]; places: number[] } {
  const isOneModule = unit === 'function' && new Set(nodes.map(({ path }) => path)).size === 1;
  const keys = isOneModule
    ? divide(
        nodes.map(({ name }) => /^(_*\p{Lu}[^.]*)\./u.exec(name)?.[1] ?? ''),
        1,
        maxGroups,
      )
    : divide(
        nodes.map(({ path }) => (unit === 'module' ? folderOf(path) : path)),
        unit === 'function' ? 1 : Math.ceil(nodes.length / (3 * maxGroups)),
        maxGroups,
      );
  const names = [...new Set(keys)].sort(compareText);
  const labels = isOneModule ? names : shortNames(names);
  const rest = isOneModule ? lastPart(nodes[0]?.path ?? '') : repo;
  return {
    groups: names.map((name, at) => ({ path: isOneModule ? null : name, label: labels[at] || rest })),
    places: keys.map((key) => names.indexOf(key)),
  };
}

/** A function's own name, with its class if the name alone says too little. A module's name inside its group. */
function labelsOf(unit: Unit, nodes: Omit<GraphNode, 'label'>[], groups: Group[]): string[] {
  const ownName = (name: string): string => name.slice(name.lastIndexOf('.') + 1);
  const alike = groupBy(nodes, ({ group, name }) => `${group} ${ownName(name)}`);
  return nodes.map(({ name, path, group }) => {
    const { path: around, label } = groups[group] as Group;
    if (unit !== 'function')
      return (
        moduleName(path.slice(around ? around.length + 1 : 0).replace(/(^|\/)__init__\.py$/, '')) ||
        ownName(label)
      );
    const isClear =
      alike.get(`${group} ${ownName(name)}`)?.every((other) => other.name === name) &&
      (around === null || !name.endsWith('__'));
    const longer = name.split('.').slice(-2).join('.');
    return isClear || longer.length > LONG_NAME + 12 ? ownName(name) : longer;
  });
}

export function networkOf({ repo, functions, calls, problem }: CallGraph, maxGroups: number): Network {
  const marked = new Set(problem?.functions);
  const isMarked = ({ id }: GraphFunction): boolean => marked.has(id);
  const [unit, members] = unitsOf(functions, isMarked);
  const plain = [...members].map(([id, own]) => {
    const [first, weight] = [own[0] as GraphFunction, sum(own.map((one) => one.weight))];
    return {
      id,
      name: unit === 'function' ? first.qualname : id,
      path: unit === 'function' ? first.path : id,
      functions: own.length,
      size: sum(own.map(({ size }) => size)),
      value: weight > 0 ? sum(own.map((one) => (one.value ?? 0) * one.weight)) / weight : null,
      attempts: sum(own.map(({ attempts }) => attempts)),
      isMarked: own.some(isMarked),
    };
  });
  const { groups, places } = groupsOf(unit, plain, repo, maxGroups);
  const grouped = plain.map((node, at) => ({ ...node, group: places[at] as number }));
  const labels = labelsOf(unit, grouped, groups);

  const nodeOf = new Map([...members.values()].flatMap((own, at) => own.map(({ id }) => [id, at] as const)));
  const between = calls.flatMap(({ caller, callee }) => {
    const [from, to] = [nodeOf.get(caller), nodeOf.get(callee)];
    return from === undefined || to === undefined || from === to ? [] : { from, to };
  });
  return {
    unit,
    groups,
    nodes: grouped.map((node, at) => ({ ...node, label: labels[at] as string })),
    links: [...groupBy(between, ({ from, to }) => `${from} ${to}`).values()].map((same) => ({
      ...(same[0] as Omit<Link, 'calls'>),
      calls: same.length,
    })),
  };
}
