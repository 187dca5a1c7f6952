/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

/** How often each label occurs. */
export function tally(labels: Iterable<string>): Record<string, number> {
  return Object.fromEntries([...groupBy(labels, String)].map(([label, same]) => [label, same.length]));
}

export function mapValues<T extends object, V>(
  object: T,
  change: (value: T[keyof T], key: keyof T & string) => V,
): Record<keyof T, V> {
  const entries = Object.entries(object).map(([key, value]) => [key, change(value, key as keyof T & string)]);
  return Object.fromEntries(entries);
}

/** An object with only these fields, in the order in which `keys` lists them. */
export const pick = <T, K extends keyof T>(object: T, ...keys: readonly K[]): Pick<T, K> =>
  Object.fromEntries(keys.map((key) => [key, object[key]])) as Pick<T, K>;

export const omit = <T extends object, K extends keyof T>(object: T, ...keys: readonly K[]): Omit<T, K> =>
  Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key as K))) as Omit<T, K>;

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** The union type of the words in a string. A long list of names is easier to read as one string. */
export type Words<Text> = Text extends `${infer Word} ${infer Rest}` ? Word | Words<Rest> : Text;
